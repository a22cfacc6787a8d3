"""A table, parted once into training, validation and test rows."""

from dataclasses import dataclass
from pathlib import Path

from learners.arrays import Ints
from learners.holdout import hold_out
from learners.table import Table
from learners.tree import Tree
from pbc_app.files.tables import Sheet, labelled_table, read_sheet, training_table

FEWEST_ROWS_TO_HOLD_OUT = 100

ROW_SPLITS = {"60/20/20": (3, 1, 1), "thirds": (1, 1, 1), "none": (1, 0, 0), "test file": (3, 1, 0)}
"""The shares of training, validation and test rows."""


@dataclass(frozen=True)
class Source:
    """A data file and the user's choices about it."""

    path: Path
    target: str | None = None
    row_split: str = "60/20/20"
    test_path: Path | None = None
    seed: int = 0
    nominal: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Dataset:
    """`row_numbers` gives each training row's place among the file's data rows."""

    source: Source
    training: Table
    row_numbers: Ints
    validation: Table | None
    test: Table | None
    notes: tuple[str, ...]

    @property
    def summary(self) -> str:
        parts = {"training": self.training, "validation": self.validation, "test": self.test}
        rows = ", ".join(f"{len(table):,} {name}" for name, table in parts.items() if table is not None)
        return f"Target: {self.training.target}. Rows: {rows}."


def load_dataset(source: Source, sheet: Sheet | None = None, tree: Tree | None = None) -> Dataset:
    """`sheet` is the file, if it has been read already. With `tree`, columns are read as that tree needs them."""
    loaded = training_table(sheet or read_sheet(source.path), source.target, source.nominal, tree)
    table, notes, shares = loaded.table, loaded.notes, ROW_SPLITS[source.row_split]
    if len(table) < FEWEST_ROWS_TO_HOLD_OUT and source.row_split != "none":
        shares = ROW_SPLITS["none"]
        notes += (f"{len(table)} rows are too few to hold any out, so all are used for training.",)
    rows = hold_out(table.labels, shares, source.seed)
    training = table.take(rows[0])
    validation, test = (table.take(part) if len(part) else None for part in rows[1:])
    if source.test_path is not None:
        separate = labelled_table(read_sheet(source.test_path), Tree.start(training), every_attribute=True)
        test, notes = separate.table, notes + tuple(f"Test file: {note}" for note in separate.notes)
    return Dataset(source, training, loaded.row_numbers[rows[0]], validation, test, notes)
