import csv
import io
import os
import random
import sqlite3
import threading
import tracemalloc
from contextlib import closing

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from learners.errors import InputError
from pbc_app.files import gathering, whole_file
from pbc_app.files.inspection import inspect_sheet
from pbc_app.files.options import AUTOMATIC, ImportOptions, Layout
from pbc_app.files.progress import Cancelled, Watch
from pbc_app.files.readers import blocks
from pbc_app.files.readers.data_file import START_BYTES, DataFile
from pbc_app.files.tables import read_sheet, training_table
from pbc_app.model.head_start import reading_ahead, sheet_at

N_ROWS = 6500
USUAL = (
    lambda draw: f"{draw.gauss():.4f}",
    lambda draw: f"{draw.uniform(1, 999):.3f}",
    lambda draw: f"{draw.uniform(1, 999):.2f}".replace(".", ","),
    lambda draw: str(draw.randrange(10**6)),
    lambda draw: str(draw.randrange(-500, 500)),
    lambda draw: str(draw.randrange(4)),
    lambda draw: draw.choice(["NA", "", f" {draw.random()}"]),
    lambda draw: draw.choice(["yes", "no", "YES", "?"]),
    lambda draw: f"name {draw.randrange(2000)}",
    lambda draw: f"2024-01-{draw.randint(10, 20)}",
    lambda _: "",
)
LATE = ("007", " 007", "word", "n/a", "-999", "1.50", "+3", "1,5", "9007199254740993", "1" * 17, "inf", "", None, None)
CHOICES = (
    AUTOMATIC,
    ImportOptions(missing=("-999", "word")),
    ImportOptions(decimal=","),
    AUTOMATIC.with_column("c0", role="nominal").with_column("c1", role="numeric"),
)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "CELLS_AT_ONCE", 4000)
    monkeypatch.setattr(blocks, "FEWEST_ROWS_AT_ONCE", 1)


def surprising_frame(seed):
    """Columns whose first rows mislead."""
    draw, columns = random.Random(seed), {}
    for place, usual in enumerate(draw.choices(USUAL, k=6)):
        cells = columns[f"c{place}"] = [usual(draw) for _ in range(N_ROWS)]
        if (late := draw.choice(LATE)) is not None:
            cells[draw.choice([2000, N_ROWS - 300])] = late
    return pd.DataFrame(columns | {"y": draw.choices(["0", "1", "1.0", ""], k=N_ROWS)})


def outcome(path, options):
    sheet = read_sheet(path)
    found = inspect_sheet(sheet, None, options)
    try:
        loaded = training_table(sheet, None, options)
    except InputError as error:
        return found, str(error)
    texts = {name: cells.to_pylist() for name, cells in sheet.columns.items()}
    return found, loaded.table.attributes, loaded.table.fingerprint, loaded.notes, texts


@pytest.mark.parametrize("seed", range(24))
def test_how_columns_are_stored_changes_no_result(saved, monkeypatch, seed):
    path, options = saved(surprising_frame(seed).to_csv(index=False, sep=",;"[seed % 2])), CHOICES[seed // 2 % 4]
    condensed = outcome(path, options)
    monkeypatch.setattr(whole_file, "gatherer_for", lambda cells, _: gathering.Gatherer(cells[:1000]))
    assert condensed == outcome(path, options)


@pytest.mark.parametrize("seed", range(20))
def test_blocks_have_the_cells_that_the_csv_module_reads(saved, seed):
    draw = random.Random(seed)
    odd = draw.sample(['"a,b"', '"two\nlines"', '5"', '"say ""x"""', '"\r\n,"', "\ufeffx", "1,2", "é"], 3)
    rows = (",".join(draw.choices([*odd, "", "7"], [1, 1, 0.02, 50, 200], k=3)) for _ in range(3000))
    end = draw.choice(["\n", "\r\n", "\r"])
    text = end.join(["a,b,c", *rows])
    text += '7"' * (text.count('"') % 2) + draw.choice(["", end])
    reader = blocks.Blocks(DataFile(saved(text)), Layout(separator=",", encoding="utf-8"))
    list(reader.survey())
    read = [
        [cell or "" for cell in row[:width]]
        for grid in reader
        for width, *row in zip(grid.widths, *(cells.to_pylist() for cells in grid.columns), strict=True)
    ]
    assert read == list(csv.reader(io.StringIO(text, newline="")))


def test_later_blocks_add_levels_and_fractions(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as database:
        pd.DataFrame({"x": [1.0] * N_ROWS + [1.234]}).to_sql("visits", database, index=False)
    assert read_sheet(tmp_path / "t.db").stored_numbers == {"x"}
    pain = pd.Categorical(["low"] * N_ROWS + ["high"], ["low", "high"], ordered=True)
    pd.DataFrame({"pain": pain}).to_parquet(tmp_path / "t.parquet", row_group_size=2000)
    assert read_sheet(tmp_path / "t.parquet").declared["pain"].levels == ("low", "high")


@pytest.fixture
def measurements(saved):
    values = np.random.default_rng(0).normal(size=(20_000, 8))
    return saved(pd.DataFrame(values).add_prefix("x").assign(y=values[:, 0] > values[:, 1]).to_csv(index=False))


def test_numbers_are_held_once_and_without_their_text(measurements):
    training_table(read_sheet(measurements))
    tracemalloc.start()
    before, sheet = pa.total_allocated_bytes(), read_sheet(measurements)
    table = training_table(sheet).table
    held = tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() - before
    tracemalloc.stop()
    assert held - START_BYTES < 1.7 * table.values.nbytes


def test_text_is_not_fetched_from_a_file_that_has_changed(measurements):
    sheet = read_sheet(measurements)
    measurements.write_text(measurements.read_text().replace("True", "Yes"))
    with pytest.raises(InputError, match="has changed since"):
        training_table(sheet, None, AUTOMATIC.with_column("x0", role="nominal"))


@pytest.mark.parametrize("fault", ["1," * 12, '"open'])
def test_an_error_that_is_kept_does_not_keep_the_reading_alive(measurements, fault):
    lines = measurements.read_text().splitlines()
    measurements.write_text("\n".join([*lines[:9000], fault, *lines[9000:]]))
    with pytest.raises(InputError) as kept:
        read_sheet(measurements)
    assert "Row 9001" in str(kept.value)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("pbc-reader")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no named pipes")
def test_a_pipe_is_read_like_a_file(measurements, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[measurements.read_bytes()], name="pbc-test").start()
    piped, stored = read_sheet(tmp_path / "pipe"), read_sheet(measurements)
    assert piped.sha256 == stored.sha256 and piped.columns["x3"].equals(stored.columns["x3"])


class Recorder(Watch):
    """Cancels once the work is past `limit`."""

    def __init__(self, limit):
        self.shares, self._limit = [], limit
        super().__init__()

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "share":
            self.shares.append(value)
            self.is_cancelled = value > self._limit


def test_reading_shows_its_progress_and_ends_when_cancelled(measurements):
    whole, cancelled = Recorder(1), Recorder(0.3)
    whole.run(lambda: training_table(read_sheet(measurements)))
    assert np.diff(whole.shares).max() <= 0.11 and whole.shares[-1] > 0.7
    with pytest.raises(Cancelled):
        cancelled.run(lambda: read_sheet(measurements))
    assert cancelled.shares[-1] < 0.35


def test_a_head_start_is_used_once(measurements, monkeypatch):
    opened, real = [], whole_file.DataFile
    monkeypatch.setattr(whole_file, "DataFile", lambda path: opened.append(path) or real(path))
    with reading_ahead(measurements, Layout()):
        assert (len(sheet_at(measurements, Layout())), len(opened)) == (20_000, 1)
        assert (len(sheet_at(measurements, Layout())), len(opened)) == (20_000, 2)
