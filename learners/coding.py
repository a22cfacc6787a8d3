"""Turns a node's rows into the small integer codes that the kernels work on."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from learners.arrays import Floats, Ints
from learners.bulk import ROWS_AT_A_TIME, ROWS_PACED_FROM
from learners.crew import Working, finish
from learners.kernels.recoding import close_gaps, interleave
from learners.kernels.structures import BY_CATEGORY, BY_CUT, BY_TWO_GROUPS, CODED_ATTRIBUTE, MOST_MASKED_CODES, Coded
from learners.table import Attribute, Table

_LARGEST_LOG_TABLE = 2**24


@dataclass(frozen=True)
class Sample:
    """`data` holds `table.values[columns][:, rows]`, without the columns that are constant on those rows."""

    table: Table
    rows: Ints
    columns: list[int]
    data: Coded

    @property
    def n_cells(self) -> int:
        return self.data.codes.size


def encode(
    table: Table,
    rows: Ints,
    attributes: Collection[str] | None = None,
    binary: bool = False,
    most_codes: int | None = None,
) -> Sample:
    """`attributes` limits the columns; with `binary`, categories are split into two groups.

    With `most_codes`, neighbouring values share codes where there are more, and so do the rarest of more than 64
    categories.
    """
    return finish(encoding(table, rows, attributes, binary, most_codes))


def encoding(
    table: Table,
    rows: Ints,
    attributes: Collection[str] | None = None,
    binary: bool = False,
    most_codes: int | None = None,
) -> Working[Sample]:
    """`encode`, in a way that can be stopped."""
    allowed = list(range(len(table.attributes))) if attributes is None else sorted(map(table.column_of, attributes))
    by_column = yield from _codes_by_column(table, rows, allowed, most_codes)
    last_rows = by_column.argmax(axis=1) if len(allowed) else np.empty(0, np.int64)
    n_codes = (by_column[np.arange(len(allowed)), last_rows] + 1).tolist()
    has_missing = np.isnan(table.values[allowed, rows[last_rows]]).tolist()
    places = sorted((place for place in range(len(allowed)) if n_codes[place] > 1), key=n_codes.__getitem__)
    described = [
        (n_codes[p], n_codes[p] - 1 if has_missing[p] else -1, _form(table.attributes[allowed[p]], n_codes[p], binary))
        for p in places
    ]
    first_codes = np.array([0, *accumulate(n_codes[place] for place in places)], np.uint32)
    codes, step = np.empty((len(rows), len(places)), np.uint32), max(1, ROWS_AT_A_TIME // max(1, len(places)))
    for start in range(0, len(rows), step):
        yield
        interleave(by_column, np.array(places, np.int64), first_codes, start, min(start + step, len(rows)), codes)

    weights = np.ones(len(rows)) if table.weights is None else table.weights[rows]
    data = Coded(
        codes,
        table.labels[rows].astype(np.uint32),
        weights,
        len(table.classes),
        np.array(described, CODED_ATTRIBUTE),
        n_codes.count(2),
        first_codes,
        _x_log_x(len(rows) if table.weights is None else _whole_total(weights)),
        table.weights is None,
    )
    return Sample(table, rows, [allowed[place] for place in places], data)


def _codes_by_column(table: Table, rows: Ints, columns: list[int], most_codes: int | None) -> Working[Ints]:
    is_whole = (len(columns), len(rows)) == table.values.shape and (rows[:-1] < rows[1:]).all()
    if is_whole and most_codes is None:
        return table.ranks
    codes, words = np.empty((len(columns), len(rows)), np.uint32), np.empty((2, len(table) // 64 + 1), np.int64)
    rows = np.ascontiguousarray(rows, np.uint32)
    for column, own in zip(columns, codes, strict=True):
        close_gaps(table.ranks[column], rows, own, words)
        if most_codes is not None:
            _coarsen(table, rows, column, own, most_codes)
        if len(rows) > ROWS_PACED_FROM:
            yield
    return codes


def _form(attribute: Attribute, n_codes: int, binary: bool) -> int:
    if n_codes == 2:  # There is one way to part them, and this form scores it fastest.
        return BY_CATEGORY
    if attribute.kind != "nominal":
        return BY_CUT
    return BY_TWO_GROUPS if binary else BY_CATEGORY


def _coarsen(table: Table, rows: Ints, column: int, codes: Ints, most: int) -> None:
    is_nominal, n_codes = table.attributes[column].kind == "nominal", int(codes.max()) + 1
    if n_codes <= (MOST_MASKED_CODES if is_nominal else most):
        return
    n_present = n_codes - int(np.isnan(table.values[column, rows[codes.argmax()]]))
    sizes = np.bincount(codes)[:n_present]
    if is_nominal:
        bins = np.minimum(np.argsort(np.argsort(-sizes, kind="stable")), MOST_MASKED_CODES - 2)
    else:
        # Half by rows and half by distinct values, so that a thin tail keeps cuts of its own.
        places = (np.cumsum(sizes) - sizes / 2) / sizes.sum() + (np.arange(n_present) + 0.5) / n_present
        bins = (places / 2 * most).astype(np.int64)
    bins = np.append(bins, bins.max() + 1)[:n_codes]
    codes[:] = (np.cumsum(np.bincount(bins) > 0) - 1)[bins][codes]


def _whole_total(weights: Floats) -> float:
    return math.inf if (np.floor(weights) < weights).any() else float(weights.sum())


def _x_log_x(total: float) -> Floats:
    if total > _LARGEST_LOG_TABLE:
        return np.empty(0)
    wholes = np.arange(total + 1.0)
    wholes[1:] *= np.log(wholes[1:])
    return wholes
