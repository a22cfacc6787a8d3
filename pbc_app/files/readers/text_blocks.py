"""Reads delimited text block by block, with the cells that `read_delimited` gives for the whole."""

import io
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import BinaryIO

from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers import delimited
from pbc_app.files.readers.grid import Grid

_SAMPLE_BYTES = 1 << 22
_FIRST_ROWS = 1500
"""Enough for all that is told from the start of a table."""


class TextBlocks:
    """`opened` gives the unpacked bytes, from the start each time."""

    def __init__(self, opened: Callable[[], BinaryIO], layout: Layout) -> None:
        self._opened, self._layout, self._n_quotes = opened, layout, 0

    def survey(self) -> Iterator[None]:
        """Finds what only the whole file shows. It has to run first."""
        with self._opened() as stream:
            start = sample = stream.read(_SAMPLE_BYTES)
            while not self._layout.encoding and sample.isascii() and (block := stream.read(_SAMPLE_BYTES)):
                sample = block
                yield
            sample = start if sample.isascii() else sample + stream.readline(limits.LINE.most)
        encoding = delimited.encoding_of(sample, self._layout.encoding)
        with delimited.decoding(encoding), io.TextIOWrapper(self._opened(), encoding, newline="") as text:
            head = chunk = text.read(_SAMPLE_BYTES)
            while chunk:
                self._n_quotes += chunk.count('"')
                chunk = text.read(_SAMPLE_BYTES)
                yield
        separator = delimited.separator_of(head.removeprefix("\ufeff").encode(), self._layout)
        self._layout = replace(self._layout, separator=separator, encoding=encoding)

    def read(self, cells_at_once: int) -> Iterator[Grid]:
        layout = self._layout
        assert layout.separator is not None
        with io.TextIOWrapper(self._opened(), layout.encoding, newline="") as text:
            rest = delimited.lines_of(text)
            lines = [next(rest, "").removeprefix("\ufeff")]
            lines += itertools.islice(rest, _FIRST_ROWS + (layout.header_row or 0))
            rows = self._parsed(lines, rest, layout.separator, 0)
            grid, width, n_read = delimited.grid_of(rows, layout), delimited.usual_width(rows), 0
            # Long cells count as several.
            at_once = max(cells_at_once // max(width, sum(map(len, lines)) // len(lines) // 16, 1), 1)
            while True:
                yield grid
                n_read += len(grid.widths)
                if not (lines := list(itertools.islice(rest, at_once))):
                    return
                columns = delimited.regular_columns("".join(lines).encode(), layout.separator, width, n_skipped=0)
                if columns and len(columns[0]) == len(lines) and lines[-1].count('"') % 2 == 0:
                    grid = Grid(columns, layout=layout, widths=[width] * len(lines))
                else:
                    grid = delimited.grid_of(self._parsed(lines, rest, layout.separator, n_read), layout)

    def _parsed(self, lines: list[str], rest: Iterator[str], separator: str, n_read: int) -> list[list[str]]:
        """As many rows as there are lines. Those with a line break inside quotation marks draw on `rest`."""
        rows = delimited.rows_of(itertools.chain(lines, rest), separator, self._n_quotes % 2 == 1, n_read)
        return list(itertools.islice(rows, len(lines)))
