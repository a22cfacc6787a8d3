"""Tidies cells of text, and knows which of them mean "no value"."""

import unicodedata
from collections.abc import Callable, Iterable

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

lazy from pbc_app.files.readers.grid import TEXT, Cells

_SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#wert!")
MISSING_AMONG_WORDS = frozenset({"", "?", *_SPREADSHEET_ERRORS})
MISSING_AMONG_NUMBERS = MISSING_AMONG_WORDS | {"na", "n/a", "n.a.", "nan", "nat", "null", "none", "-", "--", "–", "."}
PADDING = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"
_TEXTS_AT_ONCE = 20_000


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(PADDING))


def trimmed(cells: Cells) -> Cells:
    return pc.utf8_trim(cells, PADDING)


def tidied(cells: Cells) -> Cells:
    """Without stray spaces, and with accents stored in one way."""
    cells = trimmed(cells)
    return cells if is_ascii(cells) else mapped(cells, tidy)


def is_ascii(cells: Cells) -> bool:
    return every(pc.string_is_ascii(cells))


def every(flags: Cells) -> bool:
    return bool(pc.all(flags, min_count=0).as_py())


def mapped(cells: Cells, change: Callable[[str], str | None]) -> Cells:
    """Calls `change` once for each distinct text."""
    return by_distinct(cells, lambda texts: pa.array(map(change, texts.to_pylist()), TEXT), TEXT)


def by_distinct(cells: Cells, convert: Callable[[Cells], Cells], kind: pa.DataType) -> Cells:
    """Converts each distinct text once, and only so many at a time that other threads are not held up."""
    distinct = pc.unique(cells).drop_null()
    parts = [convert(distinct[start : start + _TEXTS_AT_ONCE]) for start in range(0, len(distinct), _TEXTS_AT_ONCE)]
    return pa.chunked_array(parts, kind).combine_chunks().take(pc.index_in(cells, distinct))


def only_where(flags: Cells, cells: Cells) -> Cells:
    return pc.if_else(flags, cells, pa.scalar(None, cells.type))


def without(cells: Cells, markers: Iterable[str], any_case: bool = True) -> Cells:
    is_marker = pc.is_in(pc.ascii_lower(cells) if any_case else cells, pa.array(markers, cells.type))
    return only_where(pc.invert(is_marker), cells) if pc.any(is_marker).as_py() else cells


def count_present(cells: Cells) -> int:
    return int(len(cells) - cells.null_count)
