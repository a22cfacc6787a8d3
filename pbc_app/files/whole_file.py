"""Reads all of a file's blocks into columns."""

import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from learners.arrays import Ints
from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.data_rows import DataRows, used_places
from pbc_app.files.gathering import gatherer_for
from pbc_app.files.options import Layout
from pbc_app.files.progress import READ, SURVEYED, report
from pbc_app.files.readers.blocks import Blocks
from pbc_app.files.readers.data_file import CHANGED, DataFile
from pbc_app.files.readers.grid import Cells, Grid, joined_cells
from pbc_app.files.stored_columns import StoredColumn
from pbc_app.files.threads import in_threads


class WholeFile:
    def __init__(self, path: Path, layout: Layout) -> None:
        file, size = DataFile(path), path.stat().st_size
        limits.STREAMED_BYTES.check(size, "The file")
        self._text, self._blocks = f"Reading {path.name}", Blocks(file, layout)
        self._data = DataRows(self._blocks, layout.header_row)
        report(self._text, 0)
        with ThreadPoolExecutor(1, "pbc-reader") as pool:
            digest = pool.submit(file.sha256)
            for n_bytes in self._blocks.survey():
                limits.STREAMED_BYTES.check(n_bytes, "The file")
                report(self._text, SURVEYED * n_bytes / max(size, n_bytes))
        self.sha256 = digest.result()

    def _reported(self) -> Iterator[tuple[Grid, Ints]]:
        for block in self._data:
            report(self._text, SURVEYED + (READ - SURVEYED) * self._blocks.share_read)
            yield block

    def read(self) -> tuple[Grid, Ints, dict[int, StoredColumn]]:
        """A description of the columns, the data rows' positions in the file, and the columns in use by place."""
        blocks = self._reported()
        grid, rows = next(blocks)
        limits.check_shape(grid.n_file_rows - 1, len(grid.columns))
        grid, rows, stored = _gathered(grid, rows, blocks)
        self._n_rows = len(rows)
        return replace(grid, notes=(*grid.notes, *self._data.notes)), rows, stored

    def reread(self, places: list[int]) -> list[Cells]:
        parts = [[grid.columns[place] for place in places] for grid, _ in self._reported()]
        columns = [joined_cells(column) for column in zip(*parts, strict=True)]
        if len(columns[0]) != self._n_rows:  # A database keeps its latest changes in another file.
            raise InputError(CHANGED)
        return columns


def _gathered(
    grid: Grid, first_rows: Ints, rest: Iterator[tuple[Grid, Ints]]
) -> tuple[Grid, Ints, dict[int, StoredColumn]]:
    gatherers = [gatherer_for(cells, grid.n_file_rows) for cells in grid.columns]
    positions: list[Ints] = []
    places: set[int] = set()
    n_rows = n_bytes = 0

    def placed() -> Iterator[tuple[int, list[Cells]]]:
        nonlocal grid, places, n_rows
        for block, rows in itertools.chain([(grid, first_rows)], rest):
            grid, places = _described_by_both(grid, block), used_places(block, places)
            positions.append(rows)
            n_rows += len(rows)
            yield n_rows - len(rows), block.columns

    def add(block: tuple[int, list[Cells]]) -> int:
        start, columns = block
        for gatherer, cells in zip(gatherers, columns, strict=True):
            gatherer.add(start, cells)
        return 0 if grid.layout.separator else sum(cells.nbytes for cells in columns)  # Text was measured first.

    for size in in_threads(add, placed()):
        n_bytes += size
        limits.STREAMED_BYTES.check(n_bytes)
    stored = dict(in_threads(lambda place: (place, gatherers[place].stored(n_rows)), sorted(places)))
    pa.default_memory_pool().release_unused()
    return grid, np.concatenate(positions), stored


def _described_by_both(earlier: Grid, block: Grid) -> Grid:
    """A later block may be the first to show a level, or a fraction."""
    declared = {
        place: replace(choice, levels=tuple(dict.fromkeys((*choice.levels, *block.declared[place].levels))))
        for place, choice in earlier.declared.items()
    }
    return replace(earlier, columns=[], declared=declared, stored_numbers=earlier.stored_numbers | block.stored_numbers)
