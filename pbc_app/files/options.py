"""What the user may say about a data file. Whatever is None is worked out from the file."""

import csv
import math
import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from learners.errors import InputError
lazy from learners.table import Kind

type Role = Kind | Literal["ignored"]
type DecimalMark = Literal[".", ","]
type DateOrder = Literal["dmy", "mdy"]

ROLES: tuple[Role, ...] = ("numeric", "nominal", "ordered", "date", "ignored")
DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")
DATE_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")
NO_HEADER = 0


@dataclass(frozen=True)
class Layout:
    """Where the table is in its file. `sheet` also names a database's table; `header_row` counts from 1."""

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = None


@dataclass(frozen=True)
class ColumnChoice:
    """`levels` are those of an ordered column, lowest first."""

    role: Role | None = None
    levels: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()


@dataclass(frozen=True)
class ImportOptions:
    """A numeric target is cut into classes at `bins`, or else into `n_bins` classes of equal size."""

    layout: Layout = Layout()
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    missing: tuple[str, ...] = ()
    columns: frozendict[str, ColumnChoice] = frozendict()
    merge_labels: bool = False
    bins: tuple[float, ...] = ()
    n_bins: int | None = None

    def column(self, name: str) -> ColumnChoice:
        return self.columns.get(name, ColumnChoice())

    def with_column(self, name: str, **changes: Any) -> Self:
        columns = {**self.columns, name: replace(self.column(name), **changes)}
        return replace(self, columns=frozendict({n: c for n, c in columns.items() if c != ColumnChoice()}))


AUTOMATIC = ImportOptions()


def without_option_names(message: str) -> str:
    """For the window, whose controls stand for the options that messages name."""
    return re.sub(r" \(--[a-z][^)]*\)|(?<= )--(?=[a-z]{4})", "", message)


def split_list(text: str) -> tuple[str, ...]:
    """Items parted by commas. One that holds a comma stands in quotation marks."""
    items = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(filter(None, map(str.strip, items)))


def read_borders(text: str) -> tuple[float, ...]:
    try:
        borders = tuple(sorted(set(map(float, split_list(text)))))
    except ValueError:
        borders = (math.nan,)
    if not all(map(math.isfinite, borders)):
        raise InputError("The borders between classes must be numbers, such as 18.5, 25, 30.")
    return borders


def join_list(items: tuple[str, ...]) -> str:
    return ", ".join('"' + item.replace('"', '""') + '"' if {",", '"'} & set(item) else item for item in items)
