"""Reads Weka's ARFF."""

import re
from datetime import datetime

import arff
import pyarrow as pa

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import ColumnChoice, Layout
from pbc_app.files.readers.encodings import decoding, encoding_of
from pbc_app.files.readers.grid import TEXT, Cells, Grid, cell_text, text_columns

_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+('.*?'|".*?"|[^\s{]+)[ \t]*(\w*)(.*)$""", re.IGNORECASE | re.MULTILINE
)
_JAVA_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d",
    "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "a": "%p", "mm": "%M", "ss": "%S", "SSS": "%f",
    "Z": "%z", "z": "%z", "X": "%z", "XXX": "%z",
}  # fmt: skip


def read_arff(content: bytes, layout: Layout) -> Grid:
    encoding = encoding_of(content, layout.encoding)
    with decoding(encoding):
        text = content.decode(encoding).removeprefix("\ufeff")
    date_patterns: list[str | None] = []

    def simplified(line: re.Match[str]) -> str:
        """The library knows no dates and no comment after a type, and cuts the fractions off an integer attribute."""
        name, kind, rest = line[1], line[2].lower(), re.sub(r"\s+%[^'\"}]*$", "", line[3]).strip()
        if kind == "relational":
            raise InputError(f"The attribute {name} is relational: it holds a table in each row. Flatten it first.")
        date_patterns.append(rest.strip("\"'") if kind == "date" else None)
        return f"@attribute {name} {'string' if kind in ('date', 'string') else 'real' if kind else rest}"

    text = _ATTRIBUTE.sub(simplified, text.replace("\r\n", "\n"))
    limits.check_shape(text.count("\n") - len(date_patterns), len(date_patterns))
    try:
        relation = arff.loads(text)
    except (arff.ArffException, ValueError, IndexError) as error:
        raise InputError(f"This is not valid ARFF: {error}") from None
    names = [name for name, _ in relation["attributes"]]
    kinds = [kind for _, kind in relation["attributes"]]
    columns, stored_numbers = text_columns(relation["data"], len(names))
    declared = {place: ColumnChoice("nominal") for place, kind in enumerate(kinds) if isinstance(kind, list)}
    for place, pattern in enumerate(date_patterns):
        if pattern:
            columns[place] = _iso_dates(columns[place], pattern, names[place])
    return Grid(columns, names, Layout(encoding=encoding), declared=declared, stored_numbers=stored_numbers)


def _iso_dates(cells: Cells, java_pattern: str, name: str) -> Cells:
    pattern = re.sub(
        r"'([^']*)'|([A-Za-z])\2*", lambda part: part[1] or _JAVA_FIELDS.get(part[0], part[0]), java_pattern
    )
    try:
        moments = [text and datetime.strptime(re.sub("UTC|GMT", "Z", text), pattern) for text in cells.to_pylist()]
    except (ValueError, re.PatternError) as error:
        raise InputError(f"The dates of {name!r} do not follow their pattern {java_pattern!r}: {error}.") from None
    return pa.array(map(cell_text, moments), TEXT)
