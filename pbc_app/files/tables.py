"""From a data file to the table that a tree is built on or applied to."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from learners.arrays import Ints
from learners.errors import InputError
from learners.frames import read_matching
from learners.table import Table
from learners.tree import Tree
from pbc_app.files.faults import reading
from pbc_app.files.matching import matching_table
from pbc_app.files.options import AUTOMATIC, ImportOptions
from pbc_app.files.progress import LOADED, report
from pbc_app.files.screening import giveaways
from pbc_app.files.sheets import Sheet, read_sheet
from pbc_app.files.survey import Survey, survey, with_own_names
from pbc_app.files.target import Target, read_target
lazy from learners.models import Model, header_of, splits_of, used_attributes

__all__ = ["Loaded", "Sheet", "joined", "labelled_table", "read_sheet", "scoring_table", "training_table"]


@dataclass(frozen=True)
class Loaded:
    """`row_numbers` count the file's data rows from 1. `notes` say what was left out or read in a special way.

    `header` has the bins and aliases by which the target was read.
    """

    table: Table
    row_numbers: Ints
    notes: tuple[str, ...]
    header: Tree


def training_table(
    sheet: Sheet, target: str | None = None, options: ImportOptions = AUTOMATIC, tree: Tree | None = None
) -> Loaded:
    """All usable columns, with the last as the default target. `tree` fixes the kinds of its own columns."""
    with reading(sheet.path):
        columns = survey(sheet, target, options, tree)
        loaded = joined(sheet, columns, read_target(sheet, columns.target, columns.options, tree), tree)
    sheet.columns.forget_numbers(name for name, column in columns.columns.items() if not column.ignored)
    del columns
    pa.default_memory_pool().release_unused()
    report("Sorting the rows", LOADED)
    return loaded


def joined(sheet: Sheet, columns: Survey, target: Target, tree: Tree | None = None) -> Loaded:
    if columns.problems:
        raise InputError(columns.problems[0])
    if not columns.used:
        reasons = " ".join(columns.notes) or "If the file has several columns, choose another --separator."
        raise InputError(f"There is no usable column besides the target {columns.target!r}. {reasons}")
    frame = pd.DataFrame({column.attribute.name: column.values for column in columns.used}, copy=False)
    read, values = read_matching(frame, [c.attribute for c in columns.used], splits_of(tree) if tree else ())
    loaded = _labelled(Table(read, values, target.labels, ()), target, (*sheet.notes, *columns.notes))
    warnings = [
        f"Column {name!r} alone gives {columns.target!r} away. If it is known only afterwards, ignore it (--ignore)."
        for name in giveaways(loaded.table)
    ]
    return replace(loaded, notes=(*warnings, *loaded.notes))


def scoring_table(sheet: Sheet, model: Model, options: ImportOptions = AUTOMATIC) -> tuple[Table, tuple[str, ...]]:
    """Every row, with the columns that `model` uses read as it expects them, and notes."""
    with reading(sheet.path):
        table, notes = matching_table(sheet, model, used_attributes(model), with_own_names(options, sheet))
    return table, (*sheet.notes, *notes)


def labelled_table(
    sheet: Sheet, model: Model, options: ImportOptions = AUTOMATIC, every_attribute: bool = False
) -> Loaded:
    """Like `scoring_table`, for the rows that have a class. New classes come after the model's own."""
    header, options = header_of(model), with_own_names(options, sheet)
    with reading(sheet.path):
        attributes = header.attributes if every_attribute else used_attributes(model)
        table, notes = matching_table(sheet, model, attributes, options)
        target = read_target(sheet, sheet.require([header.target])[0], options, header)
    return _labelled(table, target, (*sheet.notes, *notes))


def _labelled(unlabelled: Table, target: Target, notes: tuple[str, ...]) -> Loaded:
    header, rows = target.header, np.flatnonzero(target.has_class)
    table = replace(unlabelled, labels=target.labels, classes=header.classes, target=header.target)
    return Loaded(table if len(rows) == len(table) else table.take(rows), rows + 1, (*notes, *target.notes), header)
