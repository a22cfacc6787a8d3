"""Reads comma-, semicolon- and tab-separated text as cells of text, altering none of them."""

import csv
import io
import itertools
from collections import Counter
from pathlib import Path

import chardet
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from learners.errors import InputError

_SEPARATORS = ",;\t|"
_SNIFFED_CHARACTERS = 200_000
_SNIFFED_ROWS = 200


def read_cells(path: Path) -> pd.DataFrame:
    """The rows under the header, named by it. Titles above it are skipped."""
    with path.open("rb") as file:
        content = pa.input_stream(file, compression="gzip" if path.suffix == ".gz" else None).read()
    encoding = chardet.detect(content, max_bytes=len(content) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB)[
        "encoding"
    ]
    if encoding is None:
        raise InputError("This is not a text file. Save the table as CSV.")
    text = content.decode(encoding)
    separator = max(_SEPARATORS, key=lambda separator: _regularity(_first_rows(text, separator)))
    rows = _first_rows(text, separator)
    if not any(rows):
        raise InputError("The file is empty.")
    width = _usual_width(rows)
    header = next(number for number, row in enumerate(rows) if len(row) >= width and any(row))
    names = [str(column) for column in range(len(rows[header]))]
    try:
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(text.encode() + b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, skip_rows_after_names=header + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values='"' in text),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        raise InputError(f"A row does not fit the header. {str(error).splitlines()[0]}") from None
    frame: pd.DataFrame = cells.to_pandas()
    return frame.set_axis(_distinct([name.strip() for name in rows[header]]), axis=1)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    head = text[: text.find("\n", _SNIFFED_CHARACTERS) + 1 or None]
    try:
        return list(itertools.islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), _SNIFFED_ROWS))
    except csv.Error as error:
        raise InputError(f"This cannot be read as a table: {error}.") from None


def _usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if row)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _regularity(rows: list[list[str]]) -> tuple[bool, int, int]:
    width = _usual_width(rows)
    return width > 1, sum(len(row) == width for row in rows), width


def _distinct(names: list[str]) -> list[str]:
    distinct: dict[str, None] = {}
    for position, name in enumerate(names, start=1):
        base = name or f"column {position}"
        options = itertools.chain([base], (f"{base} ({copy})" for copy in itertools.count(2)))
        distinct[next(option for option in options if option not in distinct)] = None
    return list(distinct)
