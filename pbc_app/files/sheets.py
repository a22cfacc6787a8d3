"""From a data file of any format to named columns of text."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from learners.arrays import Flags, Ints
from learners.errors import InputError
from learners.spelling import count_text
from pbc_app.files.cells import tidy, trimmed
from pbc_app.files.dates import order_shown
from pbc_app.files.faults import reading
from pbc_app.files.header import Outline, Row
from pbc_app.files.numbers import bare, decimal_shown
from pbc_app.files.options import NO_HEADER, ColumnChoice, DateOrder, DecimalMark, Layout
from pbc_app.files.readers.formats import read_grid
from pbc_app.files.readers.grid import Cells, Grid

_OUTLINE_ROWS = 120
_SAMPLED_ROWS = 1000


@dataclass(frozen=True)
class Sheet:
    """`file_rows` numbers each row as a spreadsheet would. `layout` is how the file was in fact read."""

    path: Path
    sha256: str
    columns: dict[str, Cells]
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

    @property
    def cells(self) -> pd.DataFrame:
        frame: pd.DataFrame = pa.table(self.columns).to_pandas()
        return frame.fillna("")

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
        return (trimmed(c[:_SAMPLED_ROWS]) for name, c in self.columns.items() if name not in self.stored_numbers)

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
    layout = layout or Layout()
    with reading(path):
        grid, digest = read_grid(path, layout)
        is_filled = _filled_rows(grid.columns)
        if grid.names is None:
            grid, rows = _under_header(grid, is_filled, layout.header_row)
        else:
            rows = np.arange(len(is_filled))
        if not len(rows):
            raise InputError("The file has a header but no rows.")
        assert grid.names is not None
        is_run = rows[-1] - rows[0] + 1 == len(rows)
        columns = [cells[rows[0] : rows[-1] + 1] if is_run else cells.take(rows) for cells in grid.columns]
        kept = [place for place, name in enumerate(grid.names) if name or _filled_rows([columns[place]]).any()]
        names, notes = _distinct_names([grid.names[place] for place in kept])
    named = dict(zip(kept, names, strict=True))
    return Sheet(
        path,
        digest,
        {name: columns[place] for place, name in named.items()},
        rows + 1,
        grid.layout,
        grid.sheets,
        {named[place]: choice for place, choice in grid.declared.items() if place in named},
        frozenset(named[place] for place in grid.stored_numbers if place in named),
        grid.notes + notes,
    )


def _filled_rows(columns: list[Cells]) -> Flags:
    is_filled = np.zeros(len(columns[0]) if columns else 0, bool)
    for cells in columns:
        if cells.null_count < len(cells) and not is_filled.all():
            is_filled |= np.asarray(pc.not_equal(trimmed(cells), "").fill_null(False))
    return is_filled


def _rows(columns: list[Cells], start: int, end: int) -> list[Row]:
    return list(zip(*([tidy(text or "") for text in cells[start:end].to_pylist()] for cells in columns), strict=True))


def _under_header(grid: Grid, is_filled: Flags, header_row: int | None) -> tuple[Grid, Ints]:
    """The grid with its names, and the positions of its data rows."""
    filled = np.flatnonzero(is_filled)
    if not len(filled):
        raise InputError("The file is empty.")
    if header_row and header_row > filled[-1] + 1:
        raise InputError(f"There is no row {header_row} to take the names from.")
    top = header_row - 1 if header_row else int(filled[0])
    head = _rows(grid.columns, top, max(top + _OUTLINE_ROWS, int(filled[filled >= top][0]) + 1))
    outline = Outline(head)
    first, has_names = (0, True) if header_row else outline.find_header()
    has_names &= header_row != NO_HEADER
    start, notes = top + first + has_names, []
    if first:
        notes.append(f"Skipped {count_text(first, 'row')} above the table (--header-row).")
    if not has_names and header_row is None:
        notes.append("The first row looks like data, so the columns are numbered (--header-row).")
    elif header_row is None and outline.is_data(head[first]):
        notes.append(f"Row {start} is taken for the header, although it holds numbers (--header-row).")
    if has_names and outline.is_units(first + 1):
        notes.append(f"Left out row {start + 1}, which looks like units: {_quoted(head[first + 1])}.")
        start += 1
    end = int(filled[-1]) + 1
    last_rows = _rows(grid.columns, max(start, end - _OUTLINE_ROWS), end)
    if n_footer := outline.count_footer(last_rows):
        end -= n_footer
        first_left_out = filled[filled >= end][0] + 1
        notes.append(f"Left out totals or notes below the table, from row {first_left_out}: {_quoted(last_rows[-1])}.")
    rows = filled[(filled >= start) & (filled < end)]
    if n_empty := len(rows) and int(rows[-1] - rows[0]) + 1 - len(rows):
        if len(grid.columns) == 1:  # Here an empty row is how a missing value looks.
            rows = np.arange(rows[0], rows[-1] + 1)
        else:
            notes.append(f"Left out {count_text(n_empty, 'empty row')}.")
    names = list(head[first]) if has_names else [""] * len(grid.columns)
    if has_names and len(repeats := _repeats(grid.columns, names, rows)):
        notes.append(f"Left out {count_text(len(repeats), 'repeat')} of the header, first in row {repeats[0] + 1}.")
        rows = np.setdiff1d(rows, repeats)
    if grid.widths and top + first < len(grid.widths):
        notes += _check_widths(grid, rows, grid.widths[top + first])
    layout = replace(grid.layout, header_row=top + first + 1 if has_names else NO_HEADER)
    return replace(grid, names=names, layout=layout, notes=(*grid.notes, *notes)), rows


def _quoted(row: Row) -> str:
    return repr(", ".join(filter(None, row))[:60])


def _repeats(columns: list[Cells], names: list[str], rows: Ints) -> Ints:
    """Files that were joined end to end have their header again in the middle."""
    for cells, name in zip(columns, names, strict=True):
        if name and len(rows):
            rows = rows[np.asarray(pc.equal(cells, name).fill_null(False))[rows]]
    return rows if sum(map(bool, names)) > 1 else rows[:0]


def _check_widths(grid: Grid, rows: Ints, width: int) -> list[str]:
    if len(overlong := rows[_filled_rows(grid.columns[width:])[rows]] if len(grid.columns) > width else rows[:0]):
        raise InputError(
            f"Row {overlong[0] + 1} has more than the {count_text(width, 'field')} of the table's first row. "
            f"Put quotation marks around text that holds {grid.layout.separator!r}, or choose another --separator."
        )
    rows = rows[rows < len(grid.widths)]
    short = rows[np.array(grid.widths)[rows] < width]
    if not len(short):
        return []
    count = count_text(len(short), "row has", "rows have")
    return [f"{count} too few fields, first row {short[0] + 1}. Their last columns count as missing."]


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
