"""Tidies cells of text, and knows which of them mean "no value"."""

import unicodedata
from collections.abc import Callable, Iterable

import pyarrow as pa
import pyarrow.compute as pc

from pbc_app.files.readers.grid import TEXT, Cells

_SPREADSHEET_ERRORS = ("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv", "#wert!")
MISSING_AMONG_WORDS = frozenset({"", "?", *_SPREADSHEET_ERRORS})
MISSING_AMONG_NUMBERS = MISSING_AMONG_WORDS | {"na", "n/a", "n.a.", "nan", "nat", "null", "none", "-", "--", "–", "."}
PADDING = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"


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
    distinct = pc.unique(cells).drop_null()
    return pa.array(map(change, distinct.to_pylist()), TEXT).take(pc.index_in(cells, distinct))


def only_where(flags: Cells, cells: Cells) -> Cells:
    return pc.if_else(flags, cells, pa.scalar(None, cells.type))


def without(cells: Cells, markers: Iterable[str], any_case: bool = True) -> Cells:
    is_marker = pc.is_in(pc.ascii_lower(cells) if any_case else cells, pa.array(markers, cells.type))
    return only_where(pc.invert(is_marker), cells) if pc.any(is_marker).as_py() else cells


def count_present(cells: Cells) -> int:
    return int(len(cells) - cells.null_count)
