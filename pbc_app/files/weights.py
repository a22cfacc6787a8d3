"""Row weights from a column."""

from dataclasses import replace

import numpy as np

from learners.arrays import Floats
from learners.errors import InputError
from learners.frames import read_column
from learners.spelling import count_text
from learners.table import Attribute, Table
from pbc_app.files.columns import type_column
from pbc_app.files.faults import reading
from pbc_app.files.options import ImportOptions
from pbc_app.files.sheets import Sheet
from pbc_app.files.tables import Loaded

_LEAST_WEIGHT, _MOST_WEIGHT = 1e-15, 1e15


def without_splits_on(column: str | None, options: ImportOptions) -> ImportOptions:
    """A weight says how much a row matters, and is no attribute of it."""
    return options if column is None else options.with_column(column, role="ignored")


def weighed(loaded: Loaded, sheet: Sheet, column: str | None, options: ImportOptions) -> Loaded:
    """The rows with the column's weights as they stand. Those of weight 0 are left out, and a note says so."""
    if column is None:
        return loaded
    with reading(sheet.path):
        [name] = sheet.require([column])
        if name == sheet.find(loaded.table.target):
            raise InputError(f"Column {name!r} is the target, so it cannot weigh the rows too (--target).")
        weights = _read_weights(sheet, name, options, loaded)
    notes = [f"Rows are weighted by {name!r}."]
    table, kept = replace(loaded.table, weights=weights), np.flatnonzero(weights)
    if len(kept) < len(table):
        notes.append(f"Left out {count_text(len(table) - len(kept), 'row')} of weight 0.")
        table = table.take(kept)
    return replace(loaded, table=table, row_numbers=loaded.row_numbers[kept], notes=(*notes, *loaded.notes))


def for_learning(table: Table) -> Table:
    """Whole weights count as repeated rows; others are scaled to a mean of one, as pruning needs a sample size."""
    return table if table.weights is None else table.with_weights(table.weights)


def _read_weights(sheet: Sheet, name: str, options: ImportOptions, loaded: Loaded) -> Floats:
    typed = type_column(sheet, name, options, Attribute(name, "numeric"))
    weights = read_column(typed.values, typed.attribute)[1][loaded.row_numbers - 1]
    faulty = np.flatnonzero((weights != 0) & ~((weights >= _LEAST_WEIGHT) & (weights <= _MOST_WEIGHT)))
    if len(faulty):
        row = sheet.file_rows[loaded.row_numbers[faulty[0]] - 1]
        fault = "has no weight" if np.isnan(weights[faulty[0]]) else f"has the weight {weights[faulty[0]]:g}"
        raise InputError(f"Column {name!r}, row {row} {fault}. Every row needs one: 0, or from 1e-15 to 1e15.")
    if not weights.any():
        raise InputError(f"Column {name!r} gives every row the weight 0.")
    return weights
