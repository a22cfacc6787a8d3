"""Reads new data for a tree or rule list, with that model's column kinds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from learners.frames import read_matching, unlabelled_table
from learners.models import Model, header_of, splits_of
from learners.spelling import count_text
from learners.table import Attribute, Table
from pbc_app.files.columns import type_column
from pbc_app.files.options import ImportOptions
from pbc_app.files.sheets import Sheet


def categories_of(model: Model) -> dict[str, set[str]]:
    """For each attribute, the categories that the model names."""
    known = {attribute.name: set(attribute.levels) for attribute in header_of(model).attributes}
    for split in splits_of(model):
        known[split.attribute].update(*split.groups)
    return known


def matching_table(
    sheet: Sheet, model: Model, attributes: Sequence[Attribute], options: ImportOptions
) -> tuple[Table, tuple[str, ...]]:
    """Every row without its class, and notes on what was unexpected."""
    known = categories_of(model)
    names = sheet.require(attribute.name for attribute in attributes)
    columns = [type_column(sheet, n, options, a, known[a.name]) for n, a in zip(names, attributes, strict=True)]
    frame = pd.DataFrame({c.attribute.name: c.values for c in columns}, index=pd.RangeIndex(len(sheet)), copy=False)
    read, values = read_matching(frame, [column.attribute for column in columns], splits_of(model))
    notes = [note for column in columns for note in column.notes]
    for attribute, codes in zip(read, values, strict=True):
        unseen = [code for code, level in enumerate(attribute.levels) if level not in known[attribute.name]]
        if unseen:
            rows = count_text(int(np.isin(codes, unseen).sum()), "row has", "rows have")
            examples = ", ".join(repr(attribute.levels[code]) for code in unseen[:3]) + ", …" * (len(unseen) > 3)
            notes.append(f"Column {attribute.name!r}: {rows} a category that the tree does not know ({examples}).")
    return unlabelled_table(header_of(model), read, values), tuple(notes)
