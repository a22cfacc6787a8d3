"""Parses delimited text: quickly where it is regular, and tolerantly where it is not."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.grid import TEXT, Cells, Grid

# Of two that fit equally well the earlier wins, because commas also stand inside numbers.
_SEPARATORS = "\t;|,"
HEAD_ROWS = 200
_HEAD_CHARACTERS = 500_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]')

csv.field_size_limit(limits.LINE.most)


def grid_of(rows: list[list[str]], layout: Layout) -> Grid:
    widths = np.array(list(map(len, rows)), np.int64)
    limits.check_shape(len(rows) - 1, int(widths.max(initial=0)))
    columns = [pa.array([cell or None for cell in cells], TEXT) for cells in itertools.zip_longest(*rows)]
    return Grid(columns, layout=layout, widths=widths)


def separator_of(start: str, layout: Layout) -> str:
    stated = _SEPARATOR_LINE.match(start)
    separator = layout.separator or (stated[1] if stated else _find_separator(start))
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"{separator!r} cannot be a separator. Give one character, 'tab' or 'space'.")
    return separator


def lines_of(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(limits.LINE.most + 1):
        limits.LINE.check(len(line), "A line")
        yield line


def rows_of(lines: Iterator[str], separator: str, is_strict: bool, n_read: int = 0) -> Iterator[list[str]]:
    source = map(str.strip, lines) if separator == " " else lines
    try:
        for row in csv.reader(source, delimiter=separator, skipinitialspace=True, strict=is_strict):
            n_read += 1
            yield row
    except csv.Error as error:
        raise InputError(f"Row {n_read + 1} has a quotation mark that is not closed ({error}).") from None


def regular_columns(lines: str, separator: str, width: int) -> list[Cells]:
    """The cells, read many times faster, or nothing if the lines need the tolerant parser."""
    has_quotes = '"' in lines
    if not width or separator == " " or not separator.isascii() or lines.startswith("\ufeff"):
        return []
    if has_quotes:
        if lines.count('"') % 2 or f'{separator} "' in lines:
            return []
        # If the lines end inside quotation marks, this empty row becomes part of a cell.
        lines += "\n" * (not lines.endswith(("\n", "\r"))) + separator * (width - 1) + "\r"
    names, content = list(map(str, range(width))), lines.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, TEXT), null_values=[""], strings_can_be_null=True, check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return []
    if has_quotes and table.column(width - 1)[-1].is_valid:
        return []
    return list(table.slice(0, len(table) - has_quotes).columns)


def first_rows(start: str, separator: str) -> list[list[str]]:
    rows = rows_of(io.StringIO(start, newline=""), separator, is_strict=False)
    return [row for row in itertools.islice(rows, HEAD_ROWS) if any(row)]


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _find_separator(start: str) -> str:
    head = start[: start.find("\n", _HEAD_CHARACTERS) + 1 or None]

    def regularity(separator: str) -> float:
        rows = first_rows(head, separator)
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
    has_spaced_numbers = re.search(r"[0-9] +-?[0-9]", head) and regularity(" ") == 1
    return " " if has_spaced_numbers else ";" if re.search(r"[0-9],[0-9]", head) and '"' not in head else ","
