"""Reads a file of any length as blocks of rows."""

import gzip
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from pbc_app.files.options import Layout
from pbc_app.files.readers.database import database_blocks
from pbc_app.files.readers.formats import GZIP_START, Family, family_of, read_grid, unpacking
from pbc_app.files.readers.grid import Grid
from pbc_app.files.readers.parquet import parquet_blocks
from pbc_app.files.readers.text_blocks import TextBlocks

CELLS_AT_ONCE = 400_000
_SNIFFED_BYTES = 1 << 20


class Blocks:
    """Can be gone through several times. Workbooks, ARFF, pipes and short texts are read whole, as one block."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self._path, self._layout = path, layout
        self._is_packed, self.share_read = False, 0.0
        self._family: Family | None = None
        if path.is_file():
            with path.open("rb") as file:
                self._is_packed = file.read(len(GZIP_START)) == GZIP_START
            with unpacking(), self._opened() as stream:
                start = stream.read(_SNIFFED_BYTES)
            family = family_of(start)
            is_long_text = family == "text" and len(start) > CELLS_AT_ONCE
            if is_long_text or (family in ("database", "parquet") and not self._is_packed):
                self._family = family
        self._whole = None if self._family else read_grid(path, layout)[0]
        self._text = TextBlocks(self._opened, layout)

    def _opened(self) -> BinaryIO:
        stream = cast(BinaryIO, gzip.open(self._path) if self._is_packed else self._path.open("rb"))  # noqa: SIM115
        self._descriptor = stream.fileno()
        return stream

    def survey(self) -> Iterator[None]:
        if self._family == "text":
            with unpacking():
                yield from self._text.survey()

    def __iter__(self) -> Iterator[Grid]:
        for grid, share in self._with_shares():
            self.share_read = share
            yield grid

    def _with_shares(self) -> Iterator[tuple[Grid, float]]:
        if self._whole is not None:
            yield self._whole, 1
        elif self._family == "database":
            yield from database_blocks(self._path, self._layout, CELLS_AT_ONCE)
        elif self._family == "parquet":
            yield from parquet_blocks(self._path, CELLS_AT_ONCE)
        else:
            for grid in self._text.read(CELLS_AT_ONCE):
                yield grid, os.lseek(self._descriptor, 0, os.SEEK_CUR) / self._path.stat().st_size
