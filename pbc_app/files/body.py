"""Tells a table's data rows from its header, footer and empty rows, in one piece or block by block."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from learners.arrays import Flags, Ints
from learners.errors import InputError
from learners.spelling import count_text
from pbc_app.files.cells import tidy, trimmed
from pbc_app.files.header import Outline, Row
from pbc_app.files.options import NO_HEADER
from pbc_app.files.readers.grid import Cells, Grid

OUTLINE_ROWS = 120


@dataclass
class _Finds:
    count: int = 0
    first_row: int = 0

    def add(self, positions: Ints) -> None:
        self.count += len(positions)
        if len(positions) and not self.first_row:
            self.first_row = int(positions[0]) + 1


def filled_rows(columns: list[Cells]) -> Flags:
    is_filled = np.zeros(len(columns[0]) if columns else 0, bool)
    for cells in columns:
        if cells.null_count < len(cells) and not is_filled.all():
            is_filled |= np.asarray(pc.not_equal(trimmed(cells), "").fill_null(False))
    return is_filled


def _rows(columns: list[Cells], start: int, end: int) -> list[Row]:
    return list(zip(*([tidy(text or "") for text in cells[start:end].to_pylist()] for cells in columns), strict=True))


class Body:
    """Made from a file's first block. `filled` are always the positions of a block's rows that are not empty."""

    def __init__(self, grid: Grid, filled: Ints, header_row: int | None) -> None:
        if not len(filled):
            raise InputError("The file is empty.")
        if header_row and header_row > filled[-1] + 1:
            raise InputError(f"There is no row {header_row} to take the names from.")
        top = header_row - 1 if header_row else int(filled[0])
        head = _rows(grid.columns, top, max(top + OUTLINE_ROWS, int(filled[filled >= top][0]) + 1))
        self._outline = outline = Outline(head)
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
        self.names = list(head[first]) if has_names else [""] * len(grid.columns)
        self.header_row = top + first + 1 if has_names else NO_HEADER
        self._width = int(grid.widths[top + first]) if top + first < len(grid.widths) else None
        self._start, self._notes = start, notes
        self._filled, self._repeats, self._short = _Finds(), _Finds(), _Finds()
        self._n_empty = 0

    def footer_start(self, grid: Grid, filled: Ints, offset: int = 0) -> int:
        """Where the data ends in the last block, which has `offset` rows of the file above it."""
        end = int(filled[-1]) + 1
        last_rows = _rows(grid.columns, max(self._start - offset, end - OUTLINE_ROWS, 0), end)
        if n_footer := self._outline.count_footer(last_rows):
            end -= n_footer
            row = offset + filled[filled >= end][0] + 1
            self._notes.append(f"Left out totals or notes below the table, from row {row}: {_quoted(last_rows[-1])}.")
        return end

    def data_rows(self, grid: Grid, filled: Ints, end: int, offset: int = 0) -> Ints:
        """The positions of a block's data rows above `end`."""
        rows = filled[(filled >= self._start - offset) & (filled < end)]
        self._filled.add(rows + offset)
        if self._filled.count:
            span = np.arange(max(self._filled.first_row - 1 - offset, 0), end)
            if len(self.names) == 1:  # Here an empty row is how a missing value looks.
                rows = span
            self._n_empty += len(span) - len(rows)
        if len(repeats := _repeats(grid.columns, self.names, rows)):
            self._repeats.add(repeats + offset)
            rows = np.setdiff1d(rows, repeats)
        if self._width is not None:
            self._check_widths(grid, rows, self._width, offset)
        return rows

    def _check_widths(self, grid: Grid, rows: Ints, width: int, offset: int) -> None:
        if len(grid.columns) > width and len(overlong := rows[filled_rows(grid.columns[width:])[rows]]):
            raise InputError(
                f"Row {offset + overlong[0] + 1} has more than the {count_text(width, 'field')} of the table's first "
                f"row. Put quotation marks around text that holds {grid.layout.separator!r}, "
                "or choose another --separator."
            )
        rows = rows[rows < len(grid.widths)]
        self._short.add(rows[grid.widths[rows] < width] + offset)

    @property
    def notes(self) -> tuple[str, ...]:
        """On the blocks so far."""
        notes, repeats, short = list(self._notes), self._repeats, self._short
        if self._n_empty:
            notes.append(f"Left out {count_text(self._n_empty, 'empty row')}.")
        if repeats.count:
            count = count_text(repeats.count, "repeat")
            notes.append(f"Left out {count} of the header, first in row {repeats.first_row}.")
        if short.count:
            count = count_text(short.count, "row has", "rows have")
            notes.append(f"{count} too few fields, first row {short.first_row}. Their last columns count as missing.")
        return tuple(notes)


def _quoted(row: Row) -> str:
    return repr(", ".join(filter(None, row))[:60])


def _repeats(columns: list[Cells], names: list[str], rows: Ints) -> Ints:
    """Files that were joined end to end have their header again in the middle."""
    for cells, name in zip(columns, names, strict=False):
        if name and len(rows):
            rows = rows[np.asarray(pc.equal(cells, name).fill_null(False))[rows]]
    return rows if sum(map(bool, names)) > 1 else rows[:0]
