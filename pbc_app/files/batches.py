"""A data file as a series of sheets, which together hold the rows and columns that `read_sheet` gives."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from learners.arrays import Ints
from learners.errors import InputError
from pbc_app.files.body import OUTLINE_ROWS, Body, filled_rows
from pbc_app.files.options import Layout
from pbc_app.files.readers.blocks import Blocks
from pbc_app.files.readers.grid import TEXT, Grid
from pbc_app.files.sheets import NO_ROWS, Sheet, sheet_of, taken


class Batches:
    """`survey` has to run first. `notes` are complete once the sheets have been gone through."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self._path, self._header_row = path, layout.header_row
        self.blocks = Blocks(path, layout)
        self._kept: list[int] = []
        self._body: Body | None = None
        self._own_notes: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        return (*(self._body.notes if self._body else ()), *self._own_notes)

    def survey(self) -> Iterator[None]:
        """A column without a name is kept only if some row fills it."""
        yield from self.blocks.survey()
        kept: set[int] = set()
        for grid, _ in self._data():
            names = grid.names or []
            kept |= {place for place, name in enumerate(names) if name or filled_rows([grid.columns[place]]).any()}
            if len(kept) == len(names):
                break
            yield
        self._kept = sorted(kept)

    def __iter__(self) -> Iterator[Sheet]:
        for grid, rows in self._data():
            sheet = sheet_of(self._path, "", grid, rows, self._kept)
            self._own_notes = sheet.notes
            yield sheet

    def _data(self) -> Iterator[tuple[Grid, Ints]]:
        """Named blocks of data rows alone, with those rows' positions in the file."""
        has_rows = False
        for grid, rows, offset in self._placed():
            if len(rows):
                has_rows = True
                yield taken(grid, rows), rows + offset
        if not has_rows:
            raise InputError(NO_ROWS)

    def _placed(self) -> Iterator[tuple[Grid, Ints, int]]:
        body, held, offset = None, None, 0
        blocks = iter(self.blocks)
        grid = next(blocks, None)
        while grid is not None:
            following = next(blocks, None)
            if grid.names is not None:
                end = len(grid.columns[0]) if grid.columns else 0
                yield grid, np.arange(end), offset
            else:
                grid = grid if held is None else _joined(held, grid)
                filled, end = np.flatnonzero(filled_rows(grid.columns)), 0
                if following is None or (len(filled) > 2 * OUTLINE_ROWS):
                    body = self._body = body or Body(grid, filled, self._header_row)
                    # The last rows so far wait for the next block, since they may be a footer.
                    end = body.footer_start(grid, filled, offset) if following is None else filled[-1] - OUTLINE_ROWS
                    yield replace(grid, names=body.names), body.data_rows(grid, filled, end, offset), offset
                held = replace(grid, columns=[cells[end:] for cells in grid.columns], widths=grid.widths[end:])
            grid, offset = following, offset + int(end)


def _joined(above: Grid, below: Grid) -> Grid:
    width = max(len(above.columns), len(below.columns))
    padded = [[*g.columns, *[pa.nulls(len(g.widths), TEXT)] * (width - len(g.columns))] for g in (above, below)]
    columns = [pa.chunked_array(parts).combine_chunks() for parts in zip(*padded, strict=True)]
    return replace(below, columns=columns, widths=[*above.widths, *below.widths])
