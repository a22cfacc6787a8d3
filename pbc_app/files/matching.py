"""Reads new data for a tree or rule list, with that model's column kinds."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from learners.frames import natural_order, read_matching, unlabelled_table
from learners.spelling import count_text
from learners.table import Attribute, Table
from pbc_app.files.columns import TypedColumn, type_column
from pbc_app.files.labels import categories_of
from pbc_app.files.options import ImportOptions
from pbc_app.files.sheets import Sheet
from pbc_app.files.threads import in_threads
lazy from learners.models import Model, header_of, splits_of

_EXAMPLES = 3


class Matcher:
    """Turns typed columns into tables for one model, and counts the categories that it does not know."""

    def __init__(self, model: Model) -> None:
        self._header, self.known = header_of(model), categories_of(model)
        self._splits = [split for split in splits_of(model) if split.groups]
        self._n_unseen: Counter[str] = Counter()
        self._examples: dict[str, list[str]] = {}

    def table(self, columns: Sequence[TypedColumn], n_rows: int) -> Table:
        frame = pd.DataFrame({c.attribute.name: c.values for c in columns}, index=pd.RangeIndex(n_rows), copy=False)
        read, values = read_matching(frame, [column.attribute for column in columns], self._splits)
        for attribute, codes in zip(read, values, strict=True):
            name = attribute.name
            unseen = {level: code for level, code in attribute.level_codes.items() if level not in self.known[name]}
            self._n_unseen[name] += int(np.isin(codes, list(unseen.values())).sum()) if unseen else 0
            self._examples[name] = natural_order({*self._examples.get(name, ()), *unseen})[: _EXAMPLES + 1]
        return unlabelled_table(self._header, read, values)

    @property
    def notes(self) -> Iterator[str]:
        for name, levels in self._examples.items():
            if levels:
                rows = count_text(self._n_unseen[name], "row has", "rows have")
                examples = ", ".join(map(repr, levels[:_EXAMPLES])) + ", …" * (len(levels) > _EXAMPLES)
                yield f"Column {name!r}: {rows} a category that the tree does not know ({examples})."


def matching_table(
    sheet: Sheet, model: Model, attributes: Sequence[Attribute], options: ImportOptions
) -> tuple[Table, tuple[str, ...]]:
    """Every row without its class, and notes on what was unexpected."""
    matcher = Matcher(model)
    names = sheet.require(attribute.name for attribute in attributes)

    def typed(place: int) -> TypedColumn:
        return type_column(sheet, names[place], options, attributes[place], matcher.known[attributes[place].name])

    columns = list(in_threads(typed, range(len(names))))
    table = matcher.table(columns, len(sheet))
    return table, (*(note for column in columns for note in column.notes), *matcher.notes)
