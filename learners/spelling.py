"""How values are written: labels, numbers, dates and cuts."""

import math
import re
from datetime import UTC, date, datetime, time, timedelta

import numpy as np

SECONDS_PER_DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_WHOLE_WITH_POINT = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")


def spell(value: object) -> str:
    """A label or category as text that is the same from every source: "1", never "1.0"; "true"."""
    if isinstance(value, float | np.floating):
        return number_text(float(str(value)))
    if isinstance(value, datetime):
        return date_text(date_seconds(value))
    text = str(value).strip()
    if text.lower() in ("true", "false"):
        return text.lower()
    whole = _WHOLE_WITH_POINT.fullmatch(text)
    return whole[1] if whole else text


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def date_seconds(moment: date) -> float:
    """Dates are stored as seconds since 1970; one with a time zone is first turned into UTC."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo is not None:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return (moment - _EPOCH).total_seconds()


def date_text(seconds: float) -> str:
    moment = _EPOCH + timedelta(seconds=seconds)
    return moment.date().isoformat() if seconds % SECONDS_PER_DAY == 0 else moment.isoformat()


def short_cut(low: float, high: float) -> float:
    """The shortest decimal in the middle half of the gap between two neighbouring values."""
    if math.isinf(high):
        return low if math.isfinite(low) else 0.0
    if math.isinf(low):
        return math.nextafter(high, low) if high - 1 == high else high - 1
    middle, tolerance = low / 2 + high / 2, high / 4 - low / 4
    if low < 0 < high and abs(middle) <= tolerance:
        return 0.0
    # Fewer digits than these step over the whole gap, so they could only give the same number.
    fewest = int(math.log10(abs(middle)) // 1 - math.log10(2 * tolerance) // 1) - 1 if middle and tolerance else 0
    for digits in range(max(fewest, 0), 17):
        cut = float(f"{middle:.{digits}e}")
        if abs(cut - middle) <= tolerance and low < cut < high:
            return cut
    return low


def short_date_cut(low: float, high: float) -> float:
    """A cut between two dates: a whole day if there is one, else a whole minute or second."""
    for unit in (SECONDS_PER_DAY, 60, 1):
        cut = float((low + high) / 2 // unit * unit)
        if low <= cut < high:
            return cut
    return low


def percent_text(part: float, whole: float) -> str:
    """A share that reads 100% or 0% only when it is exactly that."""
    if whole == 0:
        return "–"
    if part in (0, whole):
        return "100%" if part else "0%"
    share = 100 * part / whole
    if share > 99.99:
        return ">99.99%"
    if share < 0.01:
        return "<0.01%"
    return f"{share:.1f}%" if 1 <= share <= 99 else f"{share:.2f}%"


def count_text(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def size_text(n_leaves: int, n_nodes: int) -> str:
    return f"{count_text(n_leaves, 'leaf', 'leaves')}, {count_text(n_nodes, 'node')}"
