"""From a data file to the table that a tree is built on or applied to."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from learners.arrays import Ints
from learners.errors import InputError
from learners.frames import read_labels, read_matching
from learners.models import Model, header_of, splits_of, table_for, used_attributes
from learners.spelling import count_text
from learners.table import Attribute, Table
from learners.tree import Tree
from pbc_app.files.columns import TypedColumn, type_column
from pbc_app.files.delimited import read_cells
from pbc_app.files.faults import reading

MOST_CLASSES = 256


@dataclass(frozen=True)
class Sheet:
    """A file's cells as text, one column for each name in its header."""

    path: Path
    cells: pd.DataFrame

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def require(self, names: Collection[str]) -> None:
        if absent := [repr(name) for name in names if name not in self.cells]:
            raise InputError(f"There is no column {', '.join(absent)}.")


@dataclass(frozen=True)
class Loaded:
    """`row_numbers` count the file's data rows from 1. `notes` say what was left out or read in a special way."""

    table: Table
    row_numbers: Ints
    notes: tuple[str, ...] = ()


def read_sheet(path: Path) -> Sheet:
    with reading(path):
        cells = read_cells(path)
        if cells.empty:
            raise InputError("The file has a header but no rows.")
    return Sheet(path, cells)


def type_columns(sheet: Sheet, nominal: Collection[str] = ()) -> dict[str, TypedColumn]:
    with reading(sheet.path):
        sheet.require(nominal)
        return {name: type_column(sheet.cells[name], "nominal" if name in nominal else None) for name in sheet.names}


def training_table(
    sheet: Sheet, target: str | None = None, nominal: Collection[str] = (), tree: Tree | None = None
) -> Loaded:
    """All usable columns, with the last as the default target. `tree` fixes the kinds of its own columns."""
    target = target or (tree.target if tree else sheet.names[-1])
    known = tree.attributes_by_name if tree else {}
    with reading(sheet.path):
        sheet.require([target, *nominal, *(a.name for a in (used_attributes(tree) if tree else ()))])
        attributes, columns, notes = [], {}, []
        for name in sheet.names:
            if name == target:
                continue
            kind = known[name].kind if name in known else "nominal" if name in nominal else None
            typed = type_column(sheet.cells[name], kind)
            notes += [typed.note] if typed.note else []
            if typed.ignored:
                notes.append(f"Column {name!r} is ignored: {typed.ignored}.")
            else:
                attributes.append(known.get(name, Attribute(name, typed.kind)))
                columns[name] = typed.values
        if not columns:
            raise InputError(f"There is no usable column besides the target {target!r}.")
        read, values = read_matching(pd.DataFrame(columns), attributes, splits_of(tree) if tree else ())
        loaded = _labelled(Table(read, values, np.empty(0, np.int32), (), target), sheet, tree)
        if len(loaded.table.classes) > MOST_CLASSES:
            raise InputError(
                f"The target {target!r} has {len(loaded.table.classes):,} different values, and the limit is "
                f"{MOST_CLASSES} classes. Choose another target."
            )
    return replace(loaded, notes=(*notes, *loaded.notes))


def _typed_frame(sheet: Sheet, attributes: Collection[Attribute]) -> pd.DataFrame:
    sheet.require([attribute.name for attribute in attributes])
    columns = {a.name: type_column(sheet.cells[a.name], a.kind).values for a in attributes}
    return pd.DataFrame(columns, index=sheet.cells.index)


def scoring_table(sheet: Sheet, model: Model) -> Table:
    """Every row, with the columns that `model` uses read as it expects them."""
    with reading(sheet.path):
        return table_for(model, _typed_frame(sheet, used_attributes(model)))


def labelled_table(sheet: Sheet, model: Model, every_attribute: bool = False) -> Loaded:
    """Like `scoring_table`, for the rows that have a class. New classes come after the model's own."""
    header = header_of(model)
    with reading(sheet.path):
        sheet.require([header.target])
        attributes = header.attributes if every_attribute else used_attributes(model)
        read, values = read_matching(_typed_frame(sheet, attributes), attributes, splits_of(model))
        loaded = _labelled(Table(read, values, np.empty(0, np.int32), (), header.target), sheet, header)
    if unseen := loaded.table.classes[len(header.classes) :]:
        rows = count_text(int((loaded.table.labels >= len(header.classes)).sum()), "row has", "rows have")
        note = f"{rows} a class that the tree does not know, such as {unseen[0]!r}."
        return replace(loaded, notes=(*loaded.notes, note))
    return loaded


def _labelled(unlabelled: Table, sheet: Sheet, tree: Tree | None) -> Loaded:
    cells = sheet.cells[unlabelled.target]
    column = type_column(cells, "numeric" if tree and tree.target_bins else "nominal").values
    classes, labels, has_class = read_labels(column, tree)
    if not has_class.any():
        raise InputError(f"No row has a value for the target {unlabelled.target!r}.")
    table, rows = replace(unlabelled, labels=labels, classes=classes), np.flatnonzero(has_class)
    if has_class.all():
        return Loaded(table, rows + 1)
    note = f"Left out: {count_text(len(labels) - len(rows), 'row')} without a value for {table.target!r}."
    return Loaded(table.take(rows), rows + 1, (note,))
