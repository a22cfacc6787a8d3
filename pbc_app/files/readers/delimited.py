"""Reads delimited text as cells, altering none of them."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TextIO

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.grid import TEXT, Cells, Grid

# Of two that fit equally well the earlier wins, because commas also stand inside numbers.
_SEPARATORS = "\t;|,"
_HEAD_ROWS = 200
_HEAD_BYTES = 500_000
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[\r\n]')

csv.field_size_limit(limits.LINE.most)


def encoding_of(content: bytes, stated: str | None) -> str:
    # The only accented letter may be in the last row. Where there is none, the start says it all.
    reach = _HEAD_BYTES if content.isascii() else len(content) + 1
    found = stated or chardet.detect(content, max_bytes=reach, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    if found is None:
        raise InputError("This is not a table in a format that PBC reads. If it is text, name its --encoding.")
    return found


@contextmanager
def decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}.") from None
    except UnicodeError as error:
        raise InputError(f"This is not {encoding} text ({error}). Choose another --encoding.") from None


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the name of its own encoding."""
    encoding = encoding_of(content, encoding)
    if encoding == "ascii" and content.isascii():
        return content, encoding
    with decoding(encoding):
        return content.decode(encoding).removeprefix("\ufeff").encode(), encoding


def _count(content: bytes, character: str) -> int:
    """Several times faster than `bytes.count`."""
    codes, step = np.frombuffer(content, np.uint8), 1 << 18
    return sum(int(np.count_nonzero(codes[at : at + step] == ord(character))) for at in range(0, len(codes), step))


def read_delimited(content: bytes, layout: Layout) -> Grid:
    content, encoding = as_utf8(content, layout.encoding)
    n_lines = _count(content, "\n") or _count(content, "\r")
    limits.ROWS.check(n_lines - 1)
    separator = separator_of(content, layout)
    head = list(itertools.islice(_rows(content, separator), _HEAD_ROWS + 1))
    widest = max(map(len, head), default=0)
    limits.check_shape(n_lines - 1, widest)
    found = replace(layout, separator=separator, encoding=encoding)
    if len(head) > _HEAD_ROWS and (rest := regular_columns(content, separator, usual_width(head))):
        head = head[:_HEAD_ROWS]
        rest += [pa.chunked_array([pa.nulls(len(rest[0]), TEXT)])] * (widest - len(rest))
        columns = [pa.chunked_array([a, *b.chunks]) for a, b in zip(_columns(head, widest), rest, strict=True)]
        return Grid(columns, layout=found, widths=list(map(len, head)))
    rows = list(_rows(content, separator, is_strict=_count(content, '"') % 2 == 1))
    return grid_of(rows, found)


def grid_of(rows: list[list[str]], layout: Layout) -> Grid:
    widths = list(map(len, rows))
    limits.check_shape(len(rows) - 1, max(widths, default=0))
    return Grid(_columns(rows, max(widths, default=0)), layout=layout, widths=widths)


def separator_of(content: bytes, layout: Layout) -> str:
    stated = _SEPARATOR_LINE.match(content)
    separator = layout.separator or (stated[1].decode() if stated else _find_separator(content))
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"{separator!r} cannot be a separator. Give one character, 'tab' or 'space'.")
    return separator


def lines_of(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(limits.LINE.most + 1):
        limits.LINE.check(len(line), "A line")
        yield line


def _rows(content: bytes, separator: str, is_strict: bool = False) -> Iterator[list[str]]:
    return rows_of(lines_of(io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")), separator, is_strict)


def rows_of(lines: Iterator[str], separator: str, is_strict: bool, n_read: int = 0) -> Iterator[list[str]]:
    source = map(str.strip, lines) if separator == " " else lines
    try:
        for row in csv.reader(source, delimiter=separator, skipinitialspace=True, strict=is_strict):
            n_read += 1
            yield row
    except csv.Error as error:
        raise InputError(f"Row {n_read + 1} has a quotation mark that is not closed ({error}).") from None


def _columns(rows: list[list[str]], width: int) -> list[Cells]:
    return [
        pa.array([row[place] or None if place < len(row) else None for row in rows], TEXT) for place in range(width)
    ]


def regular_columns(content: bytes, separator: str, width: int, n_skipped: int = _HEAD_ROWS) -> list[Cells]:
    """The rows below those skipped, read many times faster, or nothing if they need the tolerant parser."""
    has_quotes = content.rfind(b'"') > (content.find(b"\n") if n_skipped else -1)
    if not width or separator == " " or not separator.isascii():
        return []
    if has_quotes and (_count(content, '"') % 2 or f'{separator} "'.encode() in content):
        return []
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(content),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows_after_names=n_skipped, block_size=1 << 23),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, TEXT), null_values=[""], strings_can_be_null=True, check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return []
    return list(table.columns)


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _find_separator(content: bytes) -> str:
    head = content[: content.find(b"\n", _HEAD_BYTES) + 1 or None]

    def regularity(separator: str) -> float:
        rows = [row for row in itertools.islice(_rows(head, separator), _HEAD_ROWS) if any(row)]
        width = usual_width(rows)
        if width < 2:
            return 0
        if separator == "," and len(rows[0]) == 1 and width == 2:
            # One column of numbers with decimal commas, under its name.
            return float(not all(len(row) < 3 and "".join(row).lstrip("-").isdigit() for row in rows[1:]))
        if separator == " " and len(rows[0]) != width:
            return 0
        return sum(len(row) == width for row in rows) / len(rows)

    scores = {separator: regularity(separator) for separator in _SEPARATORS}
    best = max(scores.values())
    if best:
        return next(separator for separator, score in scores.items() if score >= 0.9 * best)
    has_spaced_numbers = re.search(rb"\d +-?\d", head) and regularity(" ") == 1
    return " " if has_spaced_numbers else ";" if re.search(rb"\d,\d", head) and b'"' not in head else ","
