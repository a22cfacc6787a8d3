"""Decides what kind of values a column of text holds. Every reader's cells pass through here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from learners.errors import InputError
from learners.frames import Column
from learners.table import Kind

_MISSING_AMONG_WORDS = ["", "?"]
_MISSING_AMONG_NUMBERS = [*_MISSING_AMONG_WORDS, "na", "n/a", "nan", "null", "none", "-", ".", "#n/a", "#div/0!"]
_POINT_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|inf)$"
_COMMA_NUMBER = r"^[+-]?\d+(,\d+)?([eE][+-]?\d+)?$"
_ISO_DATE = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?$"
_MOSTLY = 0.9
_FEWEST_ROWS_FOR_IDS = 20


@dataclass(frozen=True)
class TypedColumn:
    """`values` are floats, timestamps or text. `ignored` says why it is not offered for splitting, if so."""

    kind: Kind
    values: Column
    ignored: str = ""
    note: str = ""


def type_column(cells: Column, kind: Kind | None = None) -> TypedColumn:
    """Reads the cells as `kind` or, if none is given, as what they show."""
    text = pc.utf8_trim_whitespace(pa.array(cells))
    name = str(cells.name)
    if kind in ("nominal", "ordered"):
        return TypedColumn(kind, _without(text, _MISSING_AMONG_WORDS).to_pandas().rename(name))
    present = _without(text, _MISSING_AMONG_NUMBERS)
    if kind == "date" or (kind is None and _holds(present, _ISO_DATE)):
        return TypedColumn("date", present.to_pandas().rename(name))
    is_code = kind is None and pc.any(pc.match_substring_regex(present, r"^0\d+$")).as_py()
    if not is_code and (numbers := _numbers(present, name)) is not None:
        return TypedColumn("numeric", numbers)
    is_number = pc.match_substring_regex(present, _POINT_NUMBER)
    if kind == "numeric" or (not is_code and (pc.mean(is_number).as_py() or 0) >= _MOSTLY):
        row = pc.index(is_number, False).as_py()
        stray = f"Column {name!r}, row {row + 1}: {present[row].as_py()!r} is not a number."
        if kind == "numeric":
            raise InputError(stray)
        return TypedColumn("nominal", type_column(cells, "nominal").values, note=f"{stray} Read as categories.")
    words = type_column(cells, "nominal").values
    is_id = words.count() >= _FEWEST_ROWS_FOR_IDS and words.nunique() > 0.5 * words.count()
    return TypedColumn("nominal", words, "nearly every row has a value of its own" if is_id else "")


def _without(text: pa.Array, markers: list[str]) -> pa.Array:
    return pc.if_else(pc.is_in(pc.ascii_lower(text), pa.array(markers, text.type)), pa.scalar(None, text.type), text)


def _holds(present: pa.Array, pattern: str) -> bool:
    # The first cells settle most columns at a thousandth of the cost.
    return all(
        pc.all(pc.match_substring_regex(cells, pattern), min_count=count).as_py()
        for cells, count in ((present[:100], 0), (present, 1))
    )


def _numbers(present: pa.Array, name: str) -> Column | None:
    try:
        numbers = pc.cast(present, pa.float64())
    except pa.ArrowInvalid:
        if not _holds(present, _COMMA_NUMBER):
            return None
        if _holds(present, r"^[+-]?[1-9]\d{0,2}(,\d{3})?$|^0$"):
            raise InputError(
                f"In column {name!r} a comma may mark decimals or thousands. Save it with neither."
            ) from None
        numbers = pc.cast(pc.replace_substring(present, ",", "."), pa.float64())
    return pd.Series(np.asarray(numbers), name=name)
