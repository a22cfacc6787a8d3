"""A file's blocks, with names and without whatever is not data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from learners.arrays import Ints
from learners.errors import InputError
from pbc_app.files.body import OUTLINE_ROWS, Body, filled_rows
from pbc_app.files.readers.blocks import Blocks
from pbc_app.files.readers.grid import TEXT, Grid, joined_cells

_FIRST_ROWS = 1500
"""Enough for all that is told from the start of a table."""


class DataRows:
    """Yields each block with its rows' positions in the file. `notes` are complete after the last."""

    def __init__(self, blocks: Blocks, header_row: int | None) -> None:
        self._blocks, self._header_row = blocks, header_row
        self._body: Body | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        return self._body.notes if self._body else ()

    def __iter__(self) -> Iterator[tuple[Grid, Ints]]:
        has_rows = False
        for grid, rows, offset in self._placed():
            if len(rows):
                has_rows = True
                yield _taken(grid, rows), rows + offset
        if not has_rows:
            raise InputError("The file has a header but no rows.")

    def _placed(self) -> Iterator[tuple[Grid, Ints, int]]:
        body, held, offset = None, None, 0
        blocks = iter(self._blocks)
        grid = next(blocks, None)
        while grid is not None:
            following = next(blocks, None)
            if grid.names is not None:
                end = len(grid)
                yield grid, np.arange(end), offset
            else:
                grid = grid if held is None else _joined(held, grid)
                filled, end = np.flatnonzero(filled_rows(grid.columns)), 0
                enough = 2 * OUTLINE_ROWS if body else _FIRST_ROWS + (self._header_row or 0)
                if following is None or len(filled) > enough:
                    body = self._body = body or Body(grid, filled, self._header_row)
                    # The last rows so far wait for the next block, since they may be a footer.
                    end = body.footer_start(grid, filled, offset) if following is None else filled[-1] - OUTLINE_ROWS
                    named = replace(grid, names=body.names, layout=replace(grid.layout, header_row=body.header_row))
                    yield named, body.data_rows(grid, filled, end, offset), offset
                held = replace(grid, columns=[cells[end:] for cells in grid.columns], widths=grid.widths[end:])
            grid, offset = following, offset + int(end)


def used_places(grid: Grid, known: set[int]) -> set[int]:
    """`known` and the places of the columns that have a name or, in this block, a value."""
    names = enumerate(grid.names or ())
    return {place for place, name in names if name or place in known or filled_rows([grid.columns[place]]).any()}


def _taken(grid: Grid, rows: Ints) -> Grid:
    is_run, columns = rows[-1] - rows[0] + 1 == len(rows), grid.columns[: len(grid.names or ())]
    return replace(grid, columns=[c[rows[0] : rows[-1] + 1] if is_run else c.take(rows) for c in columns])


def _joined(above: Grid, below: Grid) -> Grid:
    width = max(len(above.columns), len(below.columns))
    padded = [[*g.columns, *[pa.nulls(len(g), TEXT)] * (width - len(g.columns))] for g in (above, below)]
    columns = [joined_cells(parts) for parts in zip(*padded, strict=True)]
    return replace(below, columns=columns, widths=np.concatenate((above.widths, below.widths)))
