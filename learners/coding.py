"""Turns a node's rows into the small integer codes that the kernels work on."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from learners.arrays import Floats, Ints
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
    allowed = range(len(table.attributes)) if attributes is None else sorted(map(table.column_of, attributes))
    coded = {column: _local_codes(table.ranks[column][rows]) for column in allowed}
    if most_codes is not None:
        coded = {column: _coarse(table, rows, column, *local, most_codes) for column, local in coded.items()}
    columns = sorted((column for column in coded if coded[column][1] > 1), key=lambda column: coded[column][1])

    codes = np.empty((len(rows), len(columns)), np.uint32)
    described = []
    for index, column in enumerate(columns):
        codes[:, index], n_codes = local = coded.pop(column)
        has_missing = np.isnan(table.values[column, rows[local[0].argmax()]])
        form = _form(table.attributes[column], n_codes, binary)
        described.append((n_codes, n_codes - 1 if has_missing else -1, form))

    weights = np.ones(len(rows)) if table.weights is None else table.weights[rows]
    labels = table.labels[rows].astype(np.uint32)
    records = np.array(described, CODED_ATTRIBUTE)
    n_flags = int((records["n_codes"] == 2).sum())
    first_codes = np.cumulative_sum(records["n_codes"], include_initial=True).astype(np.uint32)
    codes += first_codes[:-1]
    data = Coded(
        codes,
        labels,
        weights,
        len(table.classes),
        records,
        n_flags,
        first_codes,
        _x_log_x(weights),
        table.weights is None,
    )
    return Sample(table, rows, columns, data)


def _form(attribute: Attribute, n_codes: int, binary: bool) -> int:
    if n_codes == 2:  # There is one way to part them, and this form scores it fastest.
        return BY_CATEGORY
    if attribute.kind != "nominal":
        return BY_CUT
    return BY_TWO_GROUPS if binary else BY_CATEGORY


def _local_codes(ranks: Ints) -> tuple[Ints, int]:
    """Closes the gaps that absent values leave among the ranks."""
    if ranks.max() > 16 * len(ranks):
        distinct, codes = np.unique(ranks, return_inverse=True)
        return codes, len(distinct)
    places = np.cumsum(np.bincount(ranks) > 0, dtype=np.int32)
    return (places - 1)[ranks], int(places[-1])


def _coarse(table: Table, rows: Ints, column: int, codes: Ints, n_codes: int, most: int) -> tuple[Ints, int]:
    is_nominal = table.attributes[column].kind == "nominal"
    if n_codes <= (MOST_MASKED_CODES if is_nominal else most):
        return codes, n_codes
    n_present = n_codes - int(np.isnan(table.values[column, rows[codes.argmax()]]))
    sizes = np.bincount(codes)[:n_present]
    if is_nominal:
        bins = np.minimum(np.argsort(np.argsort(-sizes, kind="stable")), MOST_MASKED_CODES - 2)
    else:
        # Half by rows and half by distinct values, so that a thin tail keeps cuts of its own.
        places = (np.cumsum(sizes) - sizes / 2) / sizes.sum() + (np.arange(n_present) + 0.5) / n_present
        bins = (places / 2 * most).astype(np.int64)
    return _local_codes(np.append(bins, bins.max() + 1)[codes])


def _x_log_x(weights: Floats) -> Floats:
    if weights.sum() > _LARGEST_LOG_TABLE or (weights % 1).any():
        return np.empty(0)
    wholes = np.arange(weights.sum() + 1)
    return np.asarray(wholes * np.log(np.maximum(wholes, 1)))
