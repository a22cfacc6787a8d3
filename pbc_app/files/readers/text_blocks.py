"""Reads delimited text block by block, altering no cell."""

import codecs
import io
import itertools
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers import delimited
from pbc_app.files.readers.data_file import BYTES_AT_ONCE, START_BYTES, DataFile
from pbc_app.files.readers.encodings import decoding, encoding_of
from pbc_app.files.readers.grid import Cells, Grid
from pbc_app.files.threads import in_threads

_LONGEST_USUAL_CELL = 24
_LONGEST_BOM = 4


@dataclass
class _Tally:
    """`n_lines` is never too low."""

    n_lines: int = 1
    n_quotes: int = 0

    def add(self, chunk: bytes) -> None:
        codes = np.frombuffer(chunk, np.uint8)  # Several times faster than `bytes.count`.
        is_end = codes == ord("\n")
        if b"\r" in chunk:
            is_return = codes == ord("\r")
            is_end[1:] &= ~is_return[:-1]
            is_end |= is_return
        self.n_lines += int(np.count_nonzero(is_end))
        if b'"' in chunk:
            self.n_quotes += int(np.count_nonzero(codes == ord('"')))


class TextBlocks:
    def __init__(self, file: DataFile, layout: Layout) -> None:
        self._file, self._layout, self._tally = file, layout, _Tally()
        self._n_bytes = self._width = 0

    def _decoded(self, bytes_at_once: int) -> Generator[str]:
        """Several times faster than a text stream, which looks at each character for a line's end."""
        encoding = self._layout.encoding
        assert encoding is not None
        with self._file.opened() as stream, decoding(encoding):
            decoder = codecs.getincrementaldecoder(encoding)()
            yield decoder.decode(stream.read(max(bytes_at_once, _LONGEST_BOM))).removeprefix("\ufeff")
            while chunk := stream.read(bytes_at_once):
                yield decoder.decode(chunk)
            yield decoder.decode(b"", final=True)

    def survey(self) -> Iterator[int]:
        """Finds what only the whole file shows. The only accented letter may be in the last row."""
        accented = last = b""
        with self._file.opened() as stream:
            while chunk := stream.read(BYTES_AT_ONCE) + stream.readline(BYTES_AT_ONCE):
                self._tally.add(last := chunk)
                if not accented and not chunk.isascii():
                    accented = chunk
                self._n_bytes += len(chunk)
                yield self._n_bytes
        self._tally.n_lines -= last.endswith((b"\n", b"\r"))
        encoding = encoding_of(accented or self._file.start, self._layout.encoding)
        self._layout = replace(self._layout, encoding=encoding)
        with decoding(encoding):
            bytes_show_lines = '\r\n"'.encode(encoding).endswith(b'\r\n"')
        if not bytes_show_lines:  # Such as UTF-16.
            self._tally = _Tally()
            for text in self._decoded(BYTES_AT_ONCE):
                self._tally.add(text.encode())
                yield self._n_bytes
        start = next(self._decoded(START_BYTES))
        if not start:
            raise InputError("The file is empty.")
        separator = delimited.separator_of(start, self._layout)
        self._width = delimited.usual_width(delimited.first_rows(start, separator))
        self._layout = replace(self._layout, separator=separator)

    def read(self, rows_at_once: Callable[[int], int]) -> Iterator[Grid]:
        separator, width, n_rows = self._layout.separator, self._width, rows_at_once(self._width)
        assert separator is not None
        line_bytes = min(self._n_bytes // max(self._tally.n_lines, 1) + 1, _LONGEST_USUAL_CELL * max(width, 1))
        pieces, n_read = _head_apart(_whole_lines(self._decoded(n_rows * line_bytes))), 0
        # The first rows hold titles and the like, so they always go to the tolerant parser.
        for grid in self._irregular(pieces, max(n_rows, delimited.HEAD_ROWS), n_read):
            n_read += len(grid)
            yield grid
        with closing(in_threads(lambda p: (p, delimited.regular_columns(p, separator, width)), pieces)) as parsed:
            for piece, columns in parsed:
                onward = itertools.chain([piece], (later for later, _ in parsed))
                for grid in [self._regular(columns)] if columns else self._irregular(onward, n_rows, n_read):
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


def _whole_lines(chunks: Iterator[str]) -> Iterator[str]:
    """Pieces that end where a line does, and outside quotation marks unless stray ones hide that."""
    rest = ""
    for chunk in chunks:
        text = rest + chunk
        end = _line_start(text, len(text))
        if '"' in text and text.count('"', 0, end) % 2:
            end = _line_start(text, text.rfind('"', 0, end) + 1) or end
        rest = text[end:]
        if end:
            yield text[:end]
        else:
            limits.LINE.check(len(rest), "A line")
    if rest:
        yield rest


def _line_start(text: str, end: int) -> int:
    """Of the last line before `end`. A carriage return just there may be half of a line's end."""
    return max(text.rfind("\n", 0, end), text.rfind("\r", 0, max(end - 1, 0))) + 1


def _head_apart(pieces: Iterator[str]) -> Iterator[str]:
    first = next(pieces, "")
    end = sum(map(len, itertools.islice(io.StringIO(first, newline=""), delimited.HEAD_ROWS)))
    return itertools.chain(filter(None, (first[:end], first[end:])), pieces)
