"""Reads dates in their usual spellings."""

import re
from datetime import datetime, timedelta

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pbc_app.files.cells import by_distinct, every
from pbc_app.files.options import DateOrder
from pbc_app.files.readers.grid import TEXT, Cells

_FIRST_SHORT_YEAR = 1930
"""Two-digit years are read as spreadsheets read them."""

_MOMENT = pa.timestamp("us", "UTC")
_SERIAL_EPOCH = datetime(1899, 12, 30)
_SERIAL = re.compile(r"[1-7]\d{4}([.,]\d+)?", re.ASCII)
_COMPACT = re.compile(r"(19|20)\d{6}", re.ASCII)
RECENT_SERIALS = (40_179, 49_310)
"""The years 2010 to 2034 as a spreadsheet's day numbers."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[ap]m)?"
    r" ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?"
)
_SPELLINGS = [
    re.compile(day + _TIME, re.IGNORECASE | re.ASCII)
    for day in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)-(?P<month>0\d|1[0-2])",
        rf"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]{_YEAR}",
        r"(?P<first>\d\d?)\. ?(?P<second>\d\d?)\. ?(?P<year>\d{4}|(?<=\d\d\.\d\d\.)\d\d)",
        rf"{_DAY}\.?[- /]?{_MONTH},?[- /]?{_YEAR}",
        rf"{_MONTH}[- ]{_DAY},?[- ]{_YEAR}",
        rf"{_MONTH}[- ](?P<year>\d{{4}})",
    )
]
_ISO = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?$"
_YEAR_LAST = r"^(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?\d\d"


def _match(text: str) -> re.Match[str] | None:
    return next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)


def looks_like_date(text: str) -> bool:
    return _match(text) is not None


def is_iso(text: str) -> bool:
    return re.match(_ISO, text) is not None


def _iso(text: str, order: DateOrder) -> str | None:
    # These two pass for numbers, so they count only in a column that is known to hold dates.
    if _SERIAL.fullmatch(text):
        return f"{_SERIAL_EPOCH + timedelta(seconds=round(float(text.replace(',', '.')) * 86_400)):%Y-%m-%dT%H:%M:%SZ}"
    if _COMPACT.fullmatch(text):
        return f"{text[:4]}-{text[4:6]}-{text[6:]}T00:00Z"
    if (match := _match(text)) is None:
        return None
    parts = match.groupdict()
    month, day = parts.get("month"), parts.get("day", 1)
    if "name" in parts:
        month = _MONTHS.index(parts["name"].lower()) + 1
    elif "first" in parts:
        day, month = (parts["first"], parts["second"])[:: 1 if order == "dmy" else -1]
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    zone = parts["zone"] if parts["zone"] and parts["zone"][0] in "+-" else "Z"
    return f"{year:04}-{month:0>2}-{day:0>2}T{hour:02}{parts['rest'] or ':00'}{zone}"


def are_iso(cells: Cells) -> bool:
    return every(pc.match_substring_regex(pc.unique(cells), _ISO))


def read_dates(cells: Cells, order: DateOrder) -> Cells:
    """Timestamps in UTC, with null for whatever is no date."""

    def moments(texts: Cells) -> Cells:
        if not are_iso(texts):
            texts = pa.array((_iso(text, order) for text in texts.to_pylist()), TEXT)
        read = pa.array(pd.to_datetime(texts.to_pandas(), format="ISO8601", errors="coerce", utc=True, cache=False))
        return read.cast(_MOMENT, safe=False)

    return by_distinct(cells, moments, _MOMENT)


def _day_and_month(cells: Cells) -> tuple[Cells, Cells]:
    parts = pc.extract_regex(cells, _YEAR_LAST)
    return pc.cast(pc.struct_field(parts, "first"), pa.int8()), pc.cast(pc.struct_field(parts, "second"), pa.int8())


def order_shown(cells: Cells) -> DateOrder | None:
    """Whether the day comes first, where a day past the twelfth or a spelling with full stops shows it."""
    return order_voted(day_first_votes(cells), has_dotted_date(cells))


def day_first_votes(cells: Cells) -> int:
    day_first, month_first = (pc.sum(pc.greater(part, 12)).as_py() or 0 for part in _day_and_month(cells))
    return int(day_first - month_first)


def has_dotted_date(cells: Cells) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, r"^\d\d?\. ?\d\d?\. ?\d\d")).as_py())


def order_voted(votes: int, is_dotted: bool) -> DateOrder | None:
    return "mdy" if votes < 0 else "dmy" if votes or is_dotted else None


def first_ambiguous_date(cells: Cells) -> int | None:
    position = pc.index(pc.not_equal(*_day_and_month(cells)), True).as_py()
    return None if position < 0 else int(position)
