"""From a data file of any format to named columns of text."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from learners.arrays import Ints
from learners.errors import InputError
from pbc_app.files.cells import tidy, trimmed
from pbc_app.files.dates import order_shown
from pbc_app.files.faults import reading
from pbc_app.files.numbers import bare, decimal_shown
from pbc_app.files.options import ColumnChoice, DateOrder, DecimalMark, Layout
from pbc_app.files.readers.grid import Cells, Grid
from pbc_app.files.stored_columns import Reread, StoredColumn, StoredColumns
from pbc_app.files.whole_file import WholeFile


@dataclass(frozen=True)
class Sheet:
    """`file_rows` numbers each row as a spreadsheet would. `layout` is how the file was in fact read."""

    path: Path
    sha256: str
    columns: StoredColumns
    file_rows: Ints
    layout: Layout
    sheets: tuple[str, ...]
    declared: dict[str, ColumnChoice]
    stored_numbers: frozenset[str]
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.file_rows)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def find(self, name: str) -> str | None:
        """The column of this name or, failing that, the only one that differs from it in case or spacing."""
        if name in self.columns:
            return name
        alike = [own for own in self.columns if _tidy_name(own).casefold() == _tidy_name(name).casefold()]
        return alike[0] if len(alike) == 1 else None

    def require(self, names: Iterable[str]) -> list[str]:
        found = {name: self.find(name) for name in names}
        if absent := [repr(name) for name, own in found.items() if own is None]:
            present = ", ".join(map(repr, self.names[:8])) + (", …" if len(self.columns) > 8 else "")
            raise InputError(f"There is no column {', '.join(absent)}. The columns are {present}.")
        return [own for own in found.values() if own is not None]

    def place(self, name: str, position: int) -> str:
        text = self.columns[name][position].as_py().strip()
        return f"Column {name!r}, row {self.file_rows[position]}: {text[:60]!r}"

    def _samples(self) -> Iterable[Cells]:
        return (trimmed(self.columns.head(name)) for name in self.columns if name not in self.stored_numbers)

    @cached_property
    def decimal(self) -> DecimalMark | None:
        """The decimal mark, if the columns that show one agree."""
        marks = {decimal_shown(bare(cells)) for cells in self._samples()} - {None}
        return marks.pop() if len(marks) == 1 else None

    @cached_property
    def date_order(self) -> DateOrder | None:
        orders = set(map(order_shown, self._samples())) - {None}
        return orders.pop() if len(orders) == 1 else None


def read_sheet(path: Path, layout: Layout | None = None) -> Sheet:
    with reading(path):
        file = WholeFile(path, layout or Layout())
        return sheet_of(path, file.sha256, *file.read(), file.reread)


def sheet_of(
    path: Path, digest: str, grid: Grid, rows: Ints, stored: dict[int, StoredColumn], reread: Reread | None = None
) -> Sheet:
    """`grid` describes the columns that are `stored` by their places. The data is at `rows` in the file."""
    assert grid.names is not None
    names, notes = _distinct_names([grid.names[place] for place in stored])
    named = dict(zip(stored, names, strict=True))
    return Sheet(
        path,
        digest,
        StoredColumns({name: (place, stored[place]) for place, name in named.items()}, reread),
        rows + 1,
        grid.layout,
        grid.sheets,
        {named[place]: choice for place, choice in grid.declared.items() if place in named},
        frozenset(named[place] for place in grid.stored_numbers if place in named),
        grid.notes + notes,
    )


def _tidy_name(name: str) -> str:
    return " ".join(tidy(name).split())


def _distinct_names(given: list[str]) -> tuple[list[str], tuple[str, ...]]:
    wanted = [_tidy_name(name) or f"column {position}" for position, name in enumerate(given, start=1)]
    reserved, notes = set(wanted), []
    names: dict[str, None] = {}
    for name in wanted:
        if name in names:
            copies = (f"{name} ({copy})" for copy in itertools.count(2))
            free = next(copy for copy in copies if copy not in reserved and copy not in names)
            notes.append(f"Two columns are named {name!r}. The later one is now {free!r}.")
            name = free
        names[name] = None
    return list(names), tuple(notes)
