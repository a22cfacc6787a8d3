"""Reads all of a sheet's columns, and says what was made of each."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from learners.errors import InputError
from learners.frames import read_column
from learners.spelling import count_text
from learners.table import Attribute
from learners.tree import Tree
from pbc_app.files import limits
from pbc_app.files.columns import TypedColumn, type_column
from pbc_app.files.dates import RECENT_SERIALS
from pbc_app.files.labels import categories_of
from pbc_app.files.options import ImportOptions
from pbc_app.files.progress import READ, TYPED, report
from pbc_app.files.screening import reason_to_ignore
from pbc_app.files.sheets import Sheet
from pbc_app.files.threads import in_threads
lazy from learners.models import used_attributes

_MOST_NAMED = 5


@dataclass(frozen=True)
class Survey:
    """`columns` has all but the target. `problems` say why some of them cannot be read as things stand."""

    target: str
    options: ImportOptions
    columns: dict[str, TypedColumn]
    problems: tuple[str, ...]

    @property
    def used(self) -> list[TypedColumn]:
        return [column for column in self.columns.values() if not column.ignored]

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [note for column in self.used for note in column.notes]
        ignored: dict[str, list[str]] = {}
        for name, column in self.columns.items():
            if column.ignored and self.options.column(name).role != "ignored":
                ignored.setdefault(column.ignored, []).append(name)
        notes += [f"Ignored {_listing(names)}: {reason}." for reason, names in ignored.items()]
        if doubtful := [column.attribute.name for column in self.used if _has_na_category(column)]:
            notes.append(f"NA counts as a category in {_listing(doubtful)}. If it means missing, say so (--missing).")
        unstated = [c for name, c in self.columns.items() if not c.ignored and not self.options.column(name).role]
        if serials := [column.attribute.name for column in unstated if _may_be_dates(column)]:
            notes.append(f"The numbers in {_listing(serials)} may be a spreadsheet's dates. If so, say so (--date).")
        return tuple(notes)


def _listing(names: list[str]) -> str:
    more = f" and {count_text(len(names) - _MOST_NAMED, 'other')}" if len(names) > _MOST_NAMED else ""
    return f"column{'s' * (len(names) > 1)} {', '.join(map(repr, names[:_MOST_NAMED]))}{more}"


def _has_na_category(column: TypedColumn) -> bool:
    return column.attribute.has_categories and bool(column.values.isin(["NA", "N/A", "na", "n/a"]).any())


def _may_be_dates(column: TypedColumn) -> bool:
    if column.attribute.kind != "numeric":
        return False
    head = column.values.to_numpy()[:1000]
    head, (first, last) = head[~np.isnan(head)], RECENT_SERIALS
    return bool(len(head) >= 10 and first <= head.min() and head.max() <= last)


def with_own_names(options: ImportOptions, sheet: Sheet) -> ImportOptions:
    """The options with each column named as the sheet names it. Choices for absent columns are dropped."""
    columns = {own: choice for name, choice in options.columns.items() if (own := sheet.find(name))}
    return replace(options, columns=frozendict(columns))


def survey(sheet: Sheet, target: str | None, options: ImportOptions, tree: Tree | None = None) -> Survey:
    """The last column is the default target. `tree` fixes the kinds of its own columns."""
    needed = [attribute.name for attribute in used_attributes(tree)] if tree else []
    own_target, *own_needed = sheet.require([target or (tree.target if tree else sheet.names[-1]), *needed])
    sheet.require(() if tree else options.columns)
    options = with_own_names(options, sheet)
    attributes = {sheet.find(a.name): a for a in tree.attributes} if tree else {}
    known = categories_of(tree) if tree else {}

    def read(name: str) -> tuple[TypedColumn, str]:
        like, role, problem = attributes.get(name), options.column(name).role, ""
        try:
            column = type_column(sheet, name, options, like, known[like.name] if like else ())
            if role and column.attribute.has_categories:
                limits.CATEGORIES.check(column.values.nunique(), f"Column {name!r}")
        except InputError as error:
            column, problem = type_column(sheet, name, options, Attribute(name, "nominal")), str(error)
        if role == "ignored" and name not in own_needed:
            return replace(column, ignored="you chose so"), ""
        if role is None and like is None and not problem:
            is_counter_place = name == next(iter(sheet.columns)) and len(sheet.columns) > 2
            column = replace(column, ignored=reason_to_ignore(column, is_counter_place))
        return column, problem

    names = [name for name in sheet.names if name != own_target]
    results = []
    for result in in_threads(read, names):
        results.append(result)
        report("Reading the columns", READ + (TYPED - READ) * len(results) / len(names))
    columns = {name: column for name, (column, _) in zip(names, results, strict=True)}
    return Survey(own_target, options, columns, tuple(problem for _, problem in results if problem))


def count_values(column: TypedColumn) -> tuple[int, int]:
    """How many values are missing, and how many different ones there are."""
    values = column.values
    if column.attribute.kind == "numeric":  # Sorting is faster than hashing, and lets other threads run.
        present = values.to_numpy()
        present = np.sort(present[~np.isnan(present)])
        return len(values) - len(present), int(np.count_nonzero(present[1:] != present[:-1])) + bool(len(present))
    if column.attribute.has_categories and values.nunique() <= limits.CATEGORIES.most:
        values = pd.Series(read_column(values, column.attribute)[1])
    return int(np.sum(values.isna())), values.nunique()
