"""Reads a file of any format and length as blocks of rows."""

import io
from collections.abc import Iterable, Iterator

from pbc_app.files.options import Layout
from pbc_app.files.readers.data_file import DataFile
from pbc_app.files.readers.grid import Grid
from pbc_app.files.readers.text_blocks import TextBlocks
lazy from pbc_app.files.readers.database import database_blocks
lazy from pbc_app.files.readers.parquet import parquet_blocks
lazy from pbc_app.files.readers.weka import read_arff
lazy from pbc_app.files.readers.workbooks import read_workbook

CELLS_AT_ONCE = 400_000
FEWEST_ROWS_AT_ONCE = 1000
"""Each column of a block costs some time, however short it is."""


def _rows_at_once(width: int) -> int:
    return max(CELLS_AT_ONCE // max(width, 1), FEWEST_ROWS_AT_ONCE)


class Blocks:
    """After `survey`, can be gone through several times. A workbook or ARFF file is one block."""

    def __init__(self, file: DataFile, layout: Layout) -> None:
        self._file, self._layout, self.share_read = file, layout, 0.0
        self._text = TextBlocks(file, layout)
        self._whole: Grid | None = None

    def survey(self) -> Iterator[int]:
        """Yields the number of bytes seen so far."""
        file = self._file
        if file.family in ("workbook", "arff"):
            self._whole = (read_workbook if file.family == "workbook" else read_arff)(file.content(), self._layout)
        elif file.family == "text":
            yield from self._text.survey()

    def __iter__(self) -> Iterator[Grid]:
        n_read = 0
        for grid in self._grids():
            self._file.require_unchanged()
            n_read += len(grid)
            self.share_read = n_read / max(grid.n_file_rows, n_read, 1)
            yield grid

    def _grids(self) -> Iterable[Grid]:
        file = self._file
        if self._whole is not None:
            return [self._whole]
        if file.family == "database":
            return database_blocks(file, self._layout, _rows_at_once)
        if file.family == "parquet":
            return parquet_blocks(file.path if file.is_plain_file else io.BytesIO(file.content()), _rows_at_once)
        return self._text.read(_rows_at_once)
