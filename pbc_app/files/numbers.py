"""Reads numbers as people and spreadsheets write them."""

import re
import unicodedata
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from pbc_app.files.cells import MISSING_AMONG_NUMBERS, every, is_ascii, mapped, only_where, trimmed, without
from pbc_app.files.options import DecimalMark
from pbc_app.files.readers.grid import Cells

_CURRENCY = "[$€£¥₹]"
CODES_SHOW_WITHIN = 5000
_EITHER_WAY = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


def _pattern(decimal: DecimalMark) -> str:
    point, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    grouped = rf"[1-9]\d{{0,2}}((({group}\d\d)*({group}\d{{3}})+)|( \d{{3}})+|('\d{{3}})+)"
    return rf"^[+-]?((({grouped}|\d+)({point}\d*)?|{point}\d+)([eE][+-]?\d+)?|(?i:inf|infinity))$"


def plain_numbers(cells: Cells) -> Cells | None:
    """The quick way, for a column that holds only what a program would write."""
    try:
        pc.cast(cells[:100], pa.float64())  # A failing cast still goes through every chunk.
        return pc.cast(cells, pa.float64())
    except pa.ArrowInvalid:
        return None


def plain_or_missing(cells: Cells) -> Cells | None:
    """Also takes padding, and markers such as NA."""
    plain = plain_numbers(cells)
    return plain_numbers(without(trimmed(cells), MISSING_AMONG_NUMBERS)) if plain is None else plain


@dataclass(frozen=True)
class Affixes:
    """The currency signs that some cells show, and whether all their numbers are in per cent."""

    currencies: frozenset[str] = frozenset()
    is_percent: bool = True

    @classmethod
    def of(cls, cells: Cells) -> Affixes:
        cells = _plain(cells)
        signs = () if is_ascii(cells) and not pc.any(pc.match_substring(cells, "$")).as_py() else _currencies(cells)
        is_percent = all(every(pc.match_substring_regex(part, r"%$|^\D*$")) for part in (cells[:100], cells))
        return cls(frozenset(signs), is_percent)

    def __or__(self, other: Affixes) -> Affixes:
        return Affixes(self.currencies | other.currencies, self.is_percent and other.is_percent)


def _currencies(cells: Cells) -> list[str]:
    signs = pc.struct_field(pc.extract_regex(cells, f"(?P<sign>{_CURRENCY})"), "sign")
    return list(pc.unique(signs).drop_null().to_pylist())


def _plain(cells: Cells) -> Cells:
    return cells if is_ascii(cells) else mapped(cells, _plain_characters)


def bare(cells: Cells, affixes: Affixes | None = None) -> Cells:
    """Without a currency or per cent sign that the whole column shares, and with a plain minus in front.

    `affixes` are the whole column's, if the cells are a part of it.
    """
    cells = _plain(cells)
    if not pc.any(pc.match_substring_regex(cells, rf"{_CURRENCY}|[%)-]$")).as_py():
        return cells
    affixes = affixes or Affixes.of(cells)
    if len(affixes.currencies) == 1:
        cells = pc.replace_substring_regex(cells, f" ?{_CURRENCY} ?", "")
    if affixes.is_percent:
        cells = pc.replace_substring_regex(cells, r" ?%$", "e-2")
    return pc.replace_substring_regex(cells, r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2")


def _plain_characters(text: str) -> str:
    # Only digits and punctuation are folded: a full folding would turn 10² into 102.
    folded = re.sub(r"[\uff01-\uff5e\s]", lambda character: unicodedata.normalize("NFKC", character[0]), text)
    return folded.replace("−", "-").replace("–", "-").replace("\u2019", "'")


def read_numbers(cells: Cells, decimal: DecimalMark) -> Cells:
    """Floats, with null for whatever is no number under this decimal mark."""
    cells = only_where(pc.match_substring_regex(cells, _pattern(decimal)), cells)
    for grouping in (" ", "'", "," if decimal == "." else "."):
        cells = pc.replace_substring(cells, grouping, "")
    return pc.cast(pc.replace_substring(cells, ",", "."), pa.float64())


def decimal_shown(cells: Cells) -> DecimalMark | None:
    """The decimal mark under which more of the cells are numbers."""
    return decimal_voted(point_votes(cells))


def point_votes(cells: Cells) -> int:
    """How many more of the cells are numbers with a decimal point than with a decimal comma."""
    by_point, by_comma = (pc.sum(pc.match_substring_regex(cells, _pattern(mark))).as_py() or 0 for mark in (".", ","))
    return int(by_point - by_comma)


def decimal_voted(votes: int) -> DecimalMark | None:
    return None if votes == 0 else "." if votes > 0 else ","


def first_ambiguous(cells: Cells) -> int | None:
    """The position of the first number that the two decimal marks read differently, such as 1,234."""
    position = pc.index(pc.match_substring_regex(cells, _EITHER_WAY), True).as_py()
    return None if position < 0 else int(position)


def has_clear_points(plain: Cells) -> bool:
    """Whether a point in these plain numbers cannot be a thousands mark. The cheaper tests come first."""
    if first_ambiguous(plain) is None or pc.any(pc.match_substring_regex(plain, r"\.(\d\d?|\d{4,})$")).as_py():
        return True
    return decimal_shown(plain) is not None


def has_fractions(cells: Cells) -> bool:
    return bool(pc.any(pc.match_substring(cells, ".")).as_py())


def are_codes(cells: Cells) -> bool:
    """A column that starts with fractions holds measurements, unless it shows otherwise early."""
    start = cells[:CODES_SHOW_WITHIN]
    return has_codes(start if has_fractions(start) else cells)


def has_codes(cells: Cells) -> bool:
    """Whether some cell has digits that a number would lose: a leading zero, or more than a float holds."""
    digits = trimmed(cells)
    digits = digits.filter(pc.ascii_is_decimal(digits))
    lengths = pc.binary_length(digits)
    is_code = pc.or_(pc.and_(pc.starts_with(digits, "0"), pc.greater(lengths, 1)), pc.greater(lengths, 16))
    return bool(pc.any(is_code).as_py())
