"""A set of rows that trees are measured on, and what may truthfully be said of it."""

from dataclasses import dataclass, field, replace
from typing import Literal

from learners.arrays import Ints
from learners.table import Table
from learners.tree import Tree
from pbc_app.files.readers.grid import Cells
from pbc_app.files.tables import Loaded, Sheet

type Role = Literal["training", "validation", "test", "other"]

_MOST_EXTRAS = 3


@dataclass(frozen=True, eq=False)
class Part:
    """`row_numbers` count the file's data rows from 1. `extras` are whole columns of the file, such as an ID.

    `apart_from` is the fingerprint of the training rows from which these were kept apart, if they were.
    """

    role: Role
    title: str
    table: Table
    row_numbers: Ints
    extras: dict[str, Cells] = field(repr=False)
    apart_from: str | None = None

    @classmethod
    def of(cls, role: Role, title: str, loaded: Loaded, sheet: Sheet, weight_column: str | None) -> Part:
        table = loaded.table
        shown = {
            sheet.find(name) for name in (table.target, weight_column, *(a.name for a in table.attributes)) if name
        }
        extras = [name for name in sheet.names if name not in shown][:_MOST_EXTRAS]
        return cls(role, title, table, loaded.row_numbers, {name: sheet.columns[name] for name in extras})

    def take(self, role: Role, rows: Ints, apart_from: str | None = None) -> Part:
        return Part(role, role, self.table.take(rows), self.row_numbers[rows], self.extras, apart_from)

    def measured(self, is_weighted: bool) -> Table:
        return self.table if is_weighted else replace(self.table, weights=None)

    def weighted_for(self, tree: Tree) -> Table:
        """With the tree's class weights on top of the row weights."""
        unknown = (1.0,) * (len(self.table.classes) - len(tree.classes))  # Another file may have further classes.
        return self.table.weighted_by_class(tree.class_weights and tree.class_weights + unknown)

    def is_held_out_from(self, tree: Tree) -> bool:
        is_apart = self.apart_from is not None and tree.trained_on == self.apart_from
        return is_apart and not (self.role == "validation" and tree.validation_used)

    def remark(self, tree: Tree) -> str:
        if self.is_held_out_from(tree):
            return "Held out: no split or label was learned from these rows."
        if self.role == "training":
            return "Not held out: these are the training rows. New rows usually fare worse."
        if self.apart_from is None:
            return "Not known to be held out: if the tree was built on any of these rows, the figures are too good."
        if tree.trained_on == self.apart_from:
            return "No longer held out: these rows helped to shape the tree."
        return "Not held out: the tree came from a file or from other rows, and may have been trained on these rows."
