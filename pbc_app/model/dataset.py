"""A table, parted once into training, validation and test rows."""

from dataclasses import dataclass, replace

import numpy as np

from learners.arrays import Ints
from learners.errors import InputError
from learners.frames import read_column
from learners.holdout import hold_out, hold_out_groups, hold_out_latest
from learners.spelling import count_text
from learners.table import Attribute, Table
from learners.tree import Tree
from pbc_app.files.adoption import with_target_of
from pbc_app.files.columns import type_column
from pbc_app.files.faults import reading
from pbc_app.files.options import Layout
from pbc_app.files.source import ROW_SPLITS, Source
from pbc_app.files.tables import Loaded, Sheet, labelled_table, read_sheet, training_table

__all__ = ["Dataset", "Source", "load_dataset"]

FEWEST_ROWS_TO_HOLD_OUT = 100


@dataclass(frozen=True)
class Dataset:
    """`row_numbers` gives each training row's place among the file's data rows.

    `header` is a bare tree with the target's bins and aliases. The hashes are those of the files as they were read.
    """

    source: Source
    training: Table
    row_numbers: Ints
    validation: Table | None
    test: Table | None
    notes: tuple[str, ...]
    header: Tree | None = None
    sha256: str = ""
    test_sha256: str = ""

    @property
    def summary(self) -> str:
        parts = {"training": self.training, "validation": self.validation, "test": self.test}
        rows = ", ".join(f"{len(table):,} {name}" for name, table in parts.items() if table is not None)
        return f"Target: {self.training.target}. Rows: {rows}."


def load_dataset(source: Source, sheet: Sheet | None = None, tree: Tree | None = None) -> Dataset:
    """`sheet` is the file, if it has been read already. With `tree`, columns are read as that tree needs them."""
    sheet = sheet or read_sheet(source.path, source.options.layout)
    # A sheet that is added later must not take this one's place.
    layout = replace(source.options.layout, sheet=sheet.layout.sheet)
    source = replace(source, options=replace(source.options, layout=layout))
    loaded = training_table(sheet, source.target, source.options, tree)
    with reading(sheet.path):
        rows, notes = _part_rows(source, sheet, loaded)
    training = loaded.table.take(rows[0])
    validation, test = (loaded.table.take(part) if len(part) else None for part in rows[1:])
    header, test_sha256 = with_target_of(Tree.start(training), loaded.header), ""
    if source.test_path is not None:
        is_headless = sheet.layout.header_row == 0
        test_sheet = read_sheet(source.test_path, Layout(header_row=0 if is_headless else None))
        separate = labelled_table(test_sheet, header, source.options, every_attribute=True)
        test, test_sha256 = separate.table, test_sheet.sha256
        notes += [f"Test file: {note}" for note in separate.notes]
    row_numbers, all_notes = loaded.row_numbers[rows[0]], (*loaded.notes, *notes)
    return Dataset(source, training, row_numbers, validation, test, all_notes, header, sheet.sha256, test_sha256)


def _part_rows(source: Source, sheet: Sheet, loaded: Loaded) -> tuple[list[Ints], list[str]]:
    labels, shares = loaded.table.labels, ROW_SPLITS[source.row_split]
    if len(labels) < FEWEST_ROWS_TO_HOLD_OUT and source.row_split != "none":
        note = f"{len(labels)} rows are too few to hold any out, so all are used for training."
        return hold_out(labels, ROW_SPLITS["none"], source.seed), [note]
    column = source.group_column or source.date_column
    if column is None or source.row_split == "none":
        return hold_out(labels, shares, source.seed), []
    [name] = sheet.require([column])
    typed = type_column(sheet, name, source.options, Attribute(name, "nominal") if source.group_column else None)
    if source.date_column and typed.attribute.has_categories:
        raise InputError(f"Column {name!r} holds neither dates nor numbers, so it cannot say which rows are latest.")
    keys = read_column(typed.values, typed.attribute)[1][loaded.row_numbers - 1]
    rows = hold_out_groups(keys, shares, source.seed) if source.group_column else hold_out_latest(keys, shares)
    if any(share and not len(part) for share, part in zip(shares, rows, strict=True)):
        raise InputError(f"Column {name!r} has too few different values to hold rows out by it.")
    n_without = int(np.isnan(keys).sum())
    note = f"{count_text(n_without, 'row')} without a value for {name!r} went to the training rows."
    return rows, [note] if n_without else []
