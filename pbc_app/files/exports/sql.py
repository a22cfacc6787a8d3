"""A tree or rule list as one SQL expression. It is a flat CASE, since databases limit nesting."""

import math
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime
from functools import lru_cache

from learners.errors import InputError
from learners.models import Model, header_of
from learners.spelling import date_text, number_text
from learners.table import Attribute
from pbc_app.files.exports.regions import Region, merged_rules
from pbc_app.files.exports.spellings import Meanings, listed_texts, meanings_of, parted_markers
from pbc_app.files.limits import Limit

_CONDITIONS = Limit(450, "columns in one rule, which is what databases can nest")
_EXACT_DIGITS = 15
_LARGEST_SHIFT = 62


def sql_text(model: Model) -> str:
    header, meanings = header_of(model), meanings_of(model)
    if len({name.lower() for name in meanings}) < len(meanings):
        raise InputError("SQL cannot tell apart two columns whose names differ only in case. Rename one.")
    *rules, last = merged_rules(model)
    lines = []
    for regions, leaf in rules or [last]:
        _CONDITIONS.check(len(regions), "The tree")
        tests = [_condition(region, header.attribute(name), meanings[name]) for name, region in regions.items()]
        lines.append(f"  WHEN {'\n   AND '.join(tests) or '1 = 1'}\n  THEN {_text(header.classes[leaf.label])}")
    sql = "\n".join(["CASE", *lines, f"  ELSE {_text(header.classes[last.leaf.label])}", "END\n"])
    if "\0" in sql:
        raise InputError("A name holds a NUL character, which SQL cannot express.")
    return sql


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _among(texts: Iterable[str]) -> str:
    return f"IN ({', '.join(map(_text, texts))})"


def _condition(region: Region, attribute: Attribute, meanings: Meanings) -> str:
    column = '"' + attribute.name.replace('"', '""') + '"'
    as_text = f"TRIM(CAST({column} AS VARCHAR))"
    if attribute.has_categories:
        if texts := listed_texts(region, meanings):
            return f"COALESCE({as_text}, '') {'NOT ' * (region.only is None)}{_among(texts)}"
        return "1 = 1" if region.only is None else "1 = 0"
    value = _value(attribute, column, as_text)
    if not region.has_values:
        return f"{value} IS NULL" if region.missing else "1 = 0"
    tests = [
        f"{value} {sign} {_date(cut, sign) if attribute.kind == 'date' else _number(cut)}"
        for sign, cut in region.comparisons
    ]
    passing = " AND ".join(tests) or f"{value} IS NOT NULL"
    return f"({passing} OR {value} IS NULL)" if region.missing else passing


def _value(attribute: Attribute, column: str, as_text: str) -> str:
    """The column, with NULL for its missing markers."""
    numbers, words = parted_markers(attribute)
    if attribute.kind == "date":
        # SQLite has no type for dates, so they are compared as ISO 8601 text.
        typed = f"RTRIM(REPLACE({as_text}, 'T', ' '), 'Z')"
        value = f"NULLIF({typed}, '')"
    else:
        value, typed = column, f"CAST({column} AS DOUBLE PRECISION)"
    if words:
        value = f"CASE WHEN {as_text} NOT {_among(['', *words])} THEN {typed} END"
    for number in numbers:
        value = f"NULLIF({value}, {_number(number)})"
    return value


def _date(seconds: float, sign: str) -> str:
    """A moment's shortest spelling sorts before all its others, and its longest after them."""
    longest = datetime.fromisoformat(date_text(seconds)).isoformat(" ", "microseconds")
    shortest = longest.rstrip("0").removesuffix(":00.").removesuffix(".").removesuffix(" 00:00")
    return _text(longest if sign in ("<=", ">") else shortest)


@lru_cache(maxsize=4096)
def _number(value: float) -> str:
    """Spelled so that a database reads exactly this float."""
    text = number_text(value)
    if "e" not in text and len(text) > _EXACT_DIGITS:
        text += "e0"  # DuckDB would read a DECIMAL, and round it twice.
    with closing(sqlite3.connect(":memory:")) as database:
        if database.execute(f"SELECT {text}").fetchone()[0] == value:
            return text
    # SQLite misreads a few decimals by one float. Scaling a whole number by powers of two is exact.
    fraction, exponent = math.frexp(value)
    exponent -= 53
    n_full, rest = divmod(abs(exponent), _LARGEST_SHIFT)
    steps = "".join(f" {'/' if exponent < 0 else '*'} {2**shift}" for shift in [rest, *[_LARGEST_SHIFT] * n_full])
    return f"(CAST({int(fraction * 2**53)} AS DOUBLE PRECISION){steps} /* {text} */)"
