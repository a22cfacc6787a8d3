"""Turns pandas columns into table columns, for learning and for scoring alike."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from learners.arrays import Flags, Floats, Ints, Records
from learners.bulk import ROWS_AT_A_TIME
from learners.crew import Crew, finish
from learners.errors import InputError
from learners.spelling import spell
from learners.table import UNKNOWN_CLASS, Attribute, Kind, Table
from learners.tree import Split, Tree

type Column = pd.Series[Any]

_CELLS_IN_CACHE = 20_000
_DAY_KINDS = ("datetime64", "datetime", "date")
_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def kind_of(column: Column) -> Kind:
    """Text, category and boolean columns are nominal."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "ordered" if column.dtype.ordered else "nominal"
    content = pd.api.types.infer_dtype(column)
    return "numeric" if content in _NUMBER_KINDS else "date" if content in _DAY_KINDS else "nominal"


def natural_order(names: Iterable[str]) -> list[str]:
    """Numbers by value, then words."""

    def key(name: str) -> tuple[float, str, str]:
        is_number = name.removeprefix("-").replace(".", "", 1).isdecimal()
        return float(name) if is_number else np.inf, name.casefold(), name

    return sorted(names, key=key)


def read_column(column: Column, attribute: Attribute, known: Collection[str] = ()) -> tuple[Attribute, Floats]:
    """The column's values as `attribute` describes them, and the attribute with any new levels added.

    A category that is spelled like one in `known` takes that one's name.
    """
    if attribute.has_categories:
        return _read_categories(column, attribute, known)
    markers = {spell(marker) for marker in attribute.missing_values}
    if markers and column.dtype == np.float64:
        column = column.mask(column.isin([_number(marker) for marker in markers]))
    elif markers:
        column = column.mask(column.isin([value for value in column.dropna().unique() if spell(value) in markers]))
    if attribute.kind == "date":
        moments = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
        values = (moments - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds().to_numpy(np.float64)
    elif pd.api.types.is_numeric_dtype(column):
        return attribute, column.to_numpy(np.float64, na_value=np.nan)
    else:
        # pandas.to_numeric would be off by one float here and there, which matters at a cut.
        values = np.array([_number(value) for value in column], np.float64)
    unread = np.flatnonzero(np.isnan(values) & column.notna().to_numpy())
    if len(unread):
        expected = "an ISO 8601 date" if attribute.kind == "date" else "a number"
        raise InputError(
            f"Column {attribute.name!r}, row {unread[0] + 1}: {column.iloc[unread[0]]!r} is not {expected}."
        )
    return attribute, values


def _number(value: Any) -> float:
    try:
        return float(value)
    except TypeError, ValueError:
        return np.nan


def _read_categories(column: Column, attribute: Attribute, known: Collection[str]) -> tuple[Attribute, Floats]:
    codes, distinct = pd.factorize(column)
    renames = {spell(name): name for name in (*known, *attribute.levels)}
    renames |= {spell(old): new for old, new in attribute.aliases.items()}
    absent = {"", *map(spell, attribute.missing_values)}
    names = [
        None if name in absent else renames.get(name, name)
        for name in map(spell, distinct.tolist() if distinct.dtype == "str" else distinct)
    ]
    new_levels = natural_order({name for name in names if name is not None} - set(attribute.levels))
    attribute = replace(attribute, levels=(*attribute.levels, *new_levels))
    lookup = [np.nan if name is None else attribute.level_codes[name] for name in (*names, None)]
    return attribute, np.array(lookup, np.float64)[codes]


def plain_numbers(frame: pd.DataFrame) -> Records | None:
    """The frame as an array, without a copy where possible, if each of its columns has a NumPy number type."""
    types = set(frame.dtypes.to_numpy().tolist())
    if not all(isinstance(one, np.dtype) and one.kind in "fiu" for one in types):
        return None
    return frame.to_numpy(None if len(types) == 1 else np.float64)


def by_column(numbers: Records) -> Floats:
    """`numbers[row, column]` as a table's values."""
    if numbers.flags.f_contiguous:
        return np.asarray(numbers.T, np.float64)
    values, step = np.empty(numbers.shape[::-1]), max(_CELLS_IN_CACHE // max(numbers.shape[1], 1), 32)
    for start in range(0, len(numbers), step):
        values[:, start : start + step] = numbers[start : start + step].T
    return values


def read_frame(frame: pd.DataFrame) -> tuple[tuple[Attribute, ...], Floats]:
    """Every column of `frame`, with the kind that its type suggests."""
    if (numbers := plain_numbers(frame)) is not None:
        attributes, values = [Attribute(str(name)) for name in frame.columns.tolist()], by_column(numbers)
    else:
        attributes, values = [], np.empty(frame.shape[::-1])
        for index, (name, column) in enumerate(frame.items()):
            kind = kind_of(column)
            levels = tuple(dict.fromkeys(map(spell, column.cat.categories))) if kind == "ordered" else ()
            attribute, values[index] = read_column(column, Attribute(str(name), kind, levels))
            attributes.append(attribute)
    if len({attribute.name for attribute in attributes}) < len(attributes):
        raise InputError("Two columns have the same name.")
    return tuple(attributes), values


def read_matching(
    frame: pd.DataFrame, attributes: Sequence[Attribute], splits: Iterable[Split] = ()
) -> tuple[tuple[Attribute, ...], Floats]:
    """The columns of `frame` that `attributes` name, with categories named as in `splits`."""
    places = {str(name): place for place, name in enumerate(frame.columns.tolist())}
    if absent := [repr(attribute.name) for attribute in attributes if attribute.name not in places]:
        raise InputError(f"The data lacks {'a needed column' if len(absent) == 1 else 'columns'}: {', '.join(absent)}.")
    known: dict[str, set[str]] = {attribute.name: set() for attribute in attributes}
    for split in splits:
        if split.groups:
            known[split.attribute].update(*split.groups)
    values = np.empty((len(attributes), len(frame)))
    columns = [frame.iloc[:, places[attribute.name]] for attribute in attributes]

    def read(index: int, *_: object) -> Attribute:
        attribute, values[index] = read_column(columns[index], attributes[index], known[attributes[index].name])
        return attribute

    with Crew(-1) as crew:
        return tuple(finish(crew.map(read, range(len(attributes)), values.size < ROWS_AT_A_TIME))), values


def unlabelled_table(tree: Tree, attributes: tuple[Attribute, ...], values: Floats) -> Table:
    return Table(attributes, values, np.full(values.shape[1], UNKNOWN_CLASS, np.int32), tree.classes, tree.target)


def read_labels(column: Column, tree: Tree | None = None) -> tuple[tuple[str, ...], Ints, Flags]:
    """The classes (those of `tree` first), each row's class, and which rows have one."""
    name = str(column.name)
    if tree is not None and tree.target_bins:
        numbers = read_column(column, Attribute(name))[1]
        return tree.classes, np.searchsorted(tree.target_bins, numbers).astype(np.int32), ~np.isnan(numbers)
    target = Attribute(name, "nominal")
    if tree is not None:
        target = replace(target, levels=tree.classes, aliases=tree.target_aliases)
    target, codes = read_column(column, target)
    return target.levels, np.nan_to_num(codes, nan=UNKNOWN_CLASS).astype(np.int32), ~np.isnan(codes)
