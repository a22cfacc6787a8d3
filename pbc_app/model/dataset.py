"""A table, parted once into training, validation and test rows."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from learners.arrays import Ints
from learners.errors import InputError
from learners.frames import read_column
from learners.holdout import hold_out, hold_out_groups, hold_out_latest
from learners.models import used_attributes
from learners.spelling import count_text
from learners.table import Attribute, Table
from learners.tree import Tree
from pbc_app.files.adoption import with_target_of
from pbc_app.files.columns import type_column
from pbc_app.files.faults import reading
from pbc_app.files.options import AUTOMATIC, Layout
from pbc_app.files.source import ROW_SPLITS, Source
from pbc_app.files.tables import Loaded, Sheet, labelled_table, read_sheet, training_table
from pbc_app.files.weights import for_learning, weighed, without_splits_on
from pbc_app.model.parts import Part, Role

__all__ = ["Dataset", "Source", "load_dataset", "load_other_rows"]

FEWEST_ROWS_TO_HOLD_OUT = 100
_HELD_OUT: tuple[Role, ...] = ("validation", "test")


@dataclass(frozen=True)
class Dataset:
    """`row_numbers` gives each training row's place among the file's data rows.

    `header` is a bare tree with the target's bins and aliases. The hashes are those of the files as they were read.
    """

    source: Source
    training: Table
    row_numbers: Ints
    validation: Table | None
    test: Table | None
    notes: tuple[str, ...]
    header: Tree | None = None
    sha256: str = ""
    test_sha256: str = ""
    parts: tuple[Part, ...] = ()
    """The same three tables, as far as there are any, with the weights as the file gives them."""

    @property
    def summary(self) -> str:
        parts = {"training": self.training, "validation": self.validation, "test": self.test}
        rows = ", ".join(f"{len(table):,} {name}" for name, table in parts.items() if table is not None)
        weighted = f", weighted by {self.source.weight_column}" if self.source.weight_column else ""
        return f"Target: {self.training.target}. Rows: {rows}{weighted}."

    def part(self, role: Role) -> Part | None:
        return next((part for part in self.parts if part.role == role), None)


def load_dataset(source: Source, sheet: Sheet | None = None, tree: Tree | None = None) -> Dataset:
    """`sheet` is the file, if it has been read already. With `tree`, columns are read as that tree needs them."""
    sheet = sheet or read_sheet(source.path, source.options.layout)
    # A sheet that is added later must not take this one's place.
    layout = replace(source.options.layout, sheet=sheet.layout.sheet)
    source = replace(source, options=replace(source.options, layout=layout))
    loaded = training_table(sheet, source.target, without_splits_on(source.weight_column, source.options), tree)
    loaded = weighed(loaded, sheet, source.weight_column, source.options)
    with reading(sheet.path):
        rows, notes = _part_rows(source, sheet, loaded)
    whole = Part.of("other", sheet.path.name, loaded, sheet, source.weight_column)
    parts = {"training": whole.take("training", rows[0])}
    training = for_learning(parts["training"].table)
    header, test_sha256 = with_target_of(Tree.start(training), loaded.header), ""
    for role, own_rows in zip(_HELD_OUT, rows[1:], strict=True):
        if len(own_rows):
            parts[role] = whole.take(role, own_rows, training.fingerprint)
    if source.test_path is not None:
        is_headless = sheet.layout.header_row == 0
        test_sheet = read_sheet(source.test_path, Layout(header_row=0 if is_headless else None))
        separate, test_notes = _other_rows(test_sheet, source, header)
        test_sha256 = test_sheet.sha256
        apart_from = None if test_sha256 == sheet.sha256 else training.fingerprint
        parts["test"] = replace(separate, role="test", title="test", apart_from=apart_from)
        notes += [f"Test file: {note}" for note in test_notes]
    validation, test = (parts[role].table if role in parts else None for role in _HELD_OUT)
    facts = (*loaded.notes, *notes), header, sheet.sha256, test_sha256, tuple(parts.values())
    return Dataset(source, training, parts["training"].row_numbers, validation, test, *facts)


def load_other_rows(path: Path, source: Source, tree: Tree) -> tuple[Part, tuple[str, ...]]:
    """Any file with the target and the columns that `tree` uses, and notes on it. Its other attributes come along."""
    # How the open table was read says nothing about another file's layout.
    is_same = path.exists() and source.path.exists() and path.samefile(source.path)
    options = source.options if is_same else replace(AUTOMATIC, merge_labels=source.options.merge_labels)
    sheet = read_sheet(path, options.layout)
    used = {attribute.name for attribute in used_attributes(tree)}
    wanted = tuple(a for a in tree.attributes if a.name in used or sheet.find(a.name))
    return _other_rows(sheet, replace(source, options=options), replace(tree, attributes=wanted))


def _other_rows(sheet: Sheet, source: Source, tree: Tree) -> tuple[Part, tuple[str, ...]]:
    loaded, column = labelled_table(sheet, tree, source.options, every_attribute=True), source.weight_column
    if column is None or sheet.find(column):
        loaded = weighed(loaded, sheet, column, source.options)
    else:
        loaded = replace(loaded, notes=(f"There is no column {column!r}, so each row counts once.", *loaded.notes))
    return Part.of("other", sheet.path.name, loaded, sheet, column), loaded.notes


def _part_rows(source: Source, sheet: Sheet, loaded: Loaded) -> tuple[list[Ints], list[str]]:
    labels, shares = loaded.table.labels, ROW_SPLITS[source.row_split]
    if len(labels) < FEWEST_ROWS_TO_HOLD_OUT and source.row_split != "none":
        note = f"{len(labels)} rows are too few to hold any out, so all are used for training."
        return hold_out(labels, ROW_SPLITS["none"], source.seed), [note]
    column = source.group_column or source.date_column
    if column is None or source.row_split == "none":
        return hold_out(labels, shares, source.seed), []
    [name] = sheet.require([column])
    typed = type_column(sheet, name, source.options, Attribute(name, "nominal") if source.group_column else None)
    if source.date_column and typed.attribute.has_categories:
        raise InputError(f"Column {name!r} holds neither dates nor numbers, so it cannot say which rows are latest.")
    keys = read_column(typed.values, typed.attribute)[1][loaded.row_numbers - 1]
    rows = hold_out_groups(keys, shares, source.seed) if source.group_column else hold_out_latest(keys, shares)
    if any(share and not len(part) for share, part in zip(shares, rows, strict=True)):
        raise InputError(f"Column {name!r} has too few different values to hold rows out by it.")
    n_without = int(np.isnan(keys).sum())
    note = f"{count_text(n_without, 'row')} without a value for {name!r} went to the training rows."
    return rows, [note] if n_without else []
