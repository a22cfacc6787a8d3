"""Reads delimited text block by block, altering no cell."""

import io
import itertools
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import TextIO

import numpy as np

from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers import delimited
from pbc_app.files.readers.data_file import BYTES_AT_ONCE, DataFile
from pbc_app.files.readers.encodings import decoding, encoding_of
from pbc_app.files.readers.grid import Cells, Grid
from pbc_app.files.threads import in_threads

_SAMPLED_PIECES = 4
_LONGEST_USUAL_CELL = 24
_MOST_LINES_IN_A_CELL = 200


@dataclass
class _Tally:
    """`n_lines` is never too low."""

    n_lines: int = 1
    n_quotes: int = 0

    def add(self, piece: bytes) -> None:
        codes = np.frombuffer(piece, np.uint8)  # Several times faster than `bytes.count`.
        is_end = codes == ord("\n")
        if b"\r" in piece:
            is_return = codes == ord("\r")
            is_end[1:] &= ~is_return[:-1]
            is_end |= is_return
        self.n_lines += int(np.count_nonzero(is_end))
        if b'"' in piece:
            self.n_quotes += int(np.count_nonzero(codes == ord('"')))


class TextBlocks:
    def __init__(self, file: DataFile, layout: Layout) -> None:
        self._file, self._layout, self._tally = file, layout, _Tally()

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        encoding = self._layout.encoding
        assert encoding is not None
        with self._file.opened() as stream, decoding(encoding), io.TextIOWrapper(stream, encoding, newline="") as text:
            yield text

    def survey(self) -> Iterator[int]:
        """Finds what only the whole file shows. The only accented letter may be in the last row."""
        accented, n_bytes, last = list[bytes](), 0, b""
        with self._file.opened() as stream:
            while piece := stream.read(BYTES_AT_ONCE) + stream.readline(BYTES_AT_ONCE):
                self._tally.add(piece)
                if len(accented) < _SAMPLED_PIECES and not piece.isascii():
                    accented.append(piece)
                n_bytes, last = n_bytes + len(piece), piece
                yield n_bytes
        encoding = encoding_of(b"".join(accented) or self._file.start, self._layout.encoding)
        self._layout = replace(self._layout, encoding=encoding)
        with self._text() as text:
            head = piece_of_text = text.read(BYTES_AT_ONCE)
            if '\r\n"'.encode(encoding).endswith(b'\r\n"'):
                self._tally.n_lines -= last.endswith((b"\n", b"\r"))
            else:  # Such as UTF-16, whose bytes say nothing about lines.
                self._tally = _Tally()
                while piece_of_text:
                    self._tally.add(piece_of_text.encode())
                    piece_of_text = text.read(BYTES_AT_ONCE)
                    yield n_bytes
        separator = delimited.separator_of(head.removeprefix("\ufeff"), self._layout)
        self._layout = replace(self._layout, separator=separator)

    def read(self, rows_at_once: Callable[[int], int]) -> Iterator[Grid]:
        """The first rows hold titles and the like, so they always go to the tolerant parser."""
        separator = self._layout.separator
        assert separator is not None
        with self._text() as text:
            lines = delimited.lines_of(text)
            head = [next(lines, "").removeprefix("\ufeff"), *itertools.islice(lines, delimited.HEAD_ROWS - 1)]
            rows = list(itertools.islice(self._rows(itertools.chain(head, lines), 0), len(head)))
            yield self._grid(rows)
            width, n_read = delimited.usual_width(rows), len(rows)
            line_length = min(sum(map(len, head)) // len(head) + 1, _LONGEST_USUAL_CELL * max(width, 1))
            pieces = iter(lambda: _piece(text, rows_at_once(width) * line_length), "")
            with closing(in_threads(lambda p: (p, delimited.regular_columns(p, separator, width)), pieces)) as parsed:
                for piece, columns in parsed:
                    following = (later for later, _ in parsed)
                    for grid in (
                        [self._regular(columns)]
                        if columns
                        else self._irregular(itertools.chain([piece], following), rows_at_once(width), n_read)
                    ):
                        n_read += len(grid)
                        yield grid

    def _regular(self, columns: list[Cells]) -> Grid:
        widths = np.full(len(columns[0]), len(columns))
        return Grid(columns, layout=self._layout, widths=widths, n_file_rows=self._tally.n_lines)

    def _irregular(self, pieces: Iterator[str], n_rows: int, n_read: int) -> Iterator[Grid]:
        """Takes pieces until one of them ends where a row does."""
        is_at_end = False

        def lines() -> Iterator[str]:
            nonlocal is_at_end
            for piece in pieces:
                stream = io.StringIO(piece, newline="")
                for line in delimited.lines_of(stream):
                    is_at_end = stream.tell() == len(piece)
                    yield line

        def rows() -> Iterator[list[str]]:
            for row in self._rows(lines(), n_read):
                yield row
                if is_at_end:
                    return

        return (self._grid(list(batch)) for batch in itertools.batched(rows(), n_rows, strict=False))

    def _rows(self, lines: Iterator[str], n_read: int) -> Iterator[list[str]]:
        assert self._layout.separator is not None
        return delimited.rows_of(lines, self._layout.separator, self._tally.n_quotes % 2 == 1, n_read)

    def _grid(self, rows: list[list[str]]) -> Grid:
        return replace(delimited.grid_of(rows, self._layout), n_file_rows=self._tally.n_lines)


def _piece(text: TextIO, size: int) -> str:
    """Whole lines. They end outside quotation marks, unless stray ones hide that."""
    parts = [text.read(size), text.readline(limits.LINE.most + 1)]
    limits.LINE.check(len(parts[1]), "A line")
    n_quotes = sum(part.count('"') for part in parts if '"' in part)
    for line in itertools.islice(delimited.lines_of(text), _MOST_LINES_IN_A_CELL * (n_quotes % 2)):
        parts.append(line)
        if line.count('"') % 2:
            break
    return "".join(parts)
