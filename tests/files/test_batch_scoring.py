import gzip
import io
import random
import sqlite3
import tracemalloc
from contextlib import closing

import pandas as pd
import pyarrow as pa
import pytest

from learners.errors import InputError
from learners.models import apply
from learners.table import Attribute
from learners.tree import Node, Split, Tree
from pbc_app.files.batch_scoring import score_file
from pbc_app.files.options import ImportOptions
from pbc_app.files.predictions import ScoredRows, guess_notes
from pbc_app.files.readers import blocks
from pbc_app.files.tables import read_sheet, scoring_table

N_ROWS = 2600
SPLITS = (
    Split("dose", (2.0, 100.0), missing=3),
    Split("seen", (19_783 * 86_400.0,), missing=2),
    Split("smokes", groups=(("yes",), ("no",), ()), missing=3, other=2),
)


def grown(splits):
    if not splits:
        return Node(0, (2, 1))
    return Node(0, (2, 1), splits[0], tuple(grown(splits[1:]) for _ in range(splits[0].n_branches)))


TREE = Tree(
    grown(SPLITS).rebuilt(lambda place, node, below: Node(place % 2, node.counts, node.split, below, id=place)),
    "y",
    ("a", "b"),
    (Attribute("dose"), Attribute("seen", "date"), Attribute("smokes", "nominal")),
)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "CELLS_AT_ONCE", 1000)
    monkeypatch.setattr(blocks, "FEWEST_ROWS_AT_ONCE", 1)


def whole(path, options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "CELLS_AT_ONCE", 10**6)
        sheet = read_sheet(path, options.layout)
    table, notes = scoring_table(sheet, TREE, options)
    prediction = apply(TREE, table)
    rows = ScoredRows(sheet.names, TREE.classes, prediction)
    content = rows.header + rows.lines(list(sheet.columns.values()), prediction)
    return content, sorted([*notes, *guess_notes(int(prediction.guessed.sum()))])


def in_batches(path, options):
    stream = io.BytesIO()
    steps = list(score_file(TREE, path, options, stream))
    shares = [step.share for step in steps]
    assert shares == sorted(shares) and shares[-1] == 1 and len({step.n_rows for step in steps}) > 3
    return stream.getvalue(), sorted(steps[-1].notes)


def outcome(score, path, options):
    try:
        return score(path, options)
    except InputError:
        return "refused"


def column(draw, usual, late):
    """Cells that may read otherwise once a few late ones have been seen."""
    pool = draw.choice(usual)
    cells = [draw.choice(pool) for _ in range(N_ROWS)]
    start = draw.randrange(1700, N_ROWS - 60)
    cells[start : start + 50] = [draw.choice(late) or cells[0]] * 50
    return cells


def messy_frame(seed):
    draw = random.Random(seed)
    doses = [["1", "50", ""], ["1,234", "7"], ["1.234", "7"], ["$1", "$500"], ["50%", "900%"], ["1,5", "200,5"]]
    days = [["02/04/2024", "04/02/2024"], ["2024-01-05", "2024-03-01", ""], ["13/01/2024", "05/02/2024"]]
    return pd.DataFrame(
        {
            "dose": column(draw, doses, ["2,5", "2.5", "€3", "word", "4", None]),
            "remark": column(draw, [["a", "b"], ["a", "two\nlines", "=1+1"]], ["Zoë, 年龄", 'say "x"', None]),
            "seen": column(draw, days, ["01/25/2024", "25/01/2024", "1.3.2024", "never", None]),
            "smokes": column(draw, [["yes", "no", "YES", ""]], ["sometimes", "No", None]),
        }
    )


@pytest.mark.parametrize("seed", range(30))
def test_text_in_batches_gives_the_rows_notes_and_refusals_of_the_whole(saved, seed):
    draw, frame = random.Random(seed), messy_frame(seed)
    separator = draw.choice(",;\t")
    names = separator.join(frame.columns) + "\n"
    early, late = (part.to_csv(sep=separator, index=False, header=False) for part in (frame[:1900], frame[1900:]))
    middle = draw.choice(["", "", "\n\n", names, "7\n", f"7{separator * 5}x\n"])
    text = draw.choice(["", "Visits\n\n"]) + names + early + middle + late + draw.choice(["", "\nSource: ward 3\n"])
    content = text.replace("\n", draw.choice(["\n", "\r\n"])).encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"]))
    path = saved(gzip.compress(content) if seed % 3 == 0 else content)
    options = ImportOptions(merge_labels=seed % 5 == 0)
    assert outcome(in_batches, path, options) == outcome(whole, path, options)


@pytest.mark.parametrize("seed", range(4))
def test_parquet_and_sqlite_in_batches_give_the_same_as_whole(tmp_path, seed):
    frame, options = messy_frame(seed), ImportOptions(date_order="dmy")
    frame["dose"] = [1.0] * (N_ROWS - 2) + [1.234, None]
    frame.to_parquet(tmp_path / "t.parquet")
    with closing(sqlite3.connect(tmp_path / "t.db")) as database:
        frame.to_sql("visits", database, index=False)
    for path in tmp_path.iterdir():
        assert in_batches(path, options) == whole(path, options)


@pytest.mark.parametrize(
    ("late", "cause"),
    [
        ("1,2024-01-01,no,x\n", "Row 2602 has more"),
        ("1,01/02/2024,no\n", "row 2602: '01/02/2024' may have"),
        ('"1,234",2024-01-01,no\n', "row 2602: '1,234' may hold"),
        ("x,2024-01-01,no\n" * 400, "row 2602: 'x' is not a number, nor are 399 more"),
        ('1,2024-01-01,"no\n', "Row 2602 has a quotation mark"),
    ],
    ids=range(5),
)
def test_a_late_fault_is_named_with_its_row(saved, late, cause):
    path = saved("dose,seen,smokes\n" + "1,2024-01-01,no\n" * N_ROWS + late)
    for score in (in_batches, whole):
        with pytest.raises(InputError, match=cause):
            score(path, ImportOptions())


def test_a_column_without_a_name_is_kept_if_a_late_row_fills_it(saved):
    path = saved("dose,,,seen,smokes\n" + "1,,,2024-01-01,no\n" * N_ROWS + "3,,x,2024-01-01,no\n")
    assert in_batches(path, ImportOptions()) == whole(path, ImportOptions())


def test_memory_does_not_grow_with_the_file(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "CELLS_AT_ONCE", 3000)

    def held(n_rows):
        path = saved("dose,seen,smokes\n" + "1.5,2024-01-01,no\n" * n_rows)
        tracemalloc.start()
        with (tmp_path / "out.csv").open("wb") as stream:
            steps = score_file(TREE, path, ImportOptions(), stream)
            most = max(tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() for s in steps if s.n_rows)
        tracemalloc.stop()
        return most

    assert held(120_000) < 1.5 * held(40_000)
