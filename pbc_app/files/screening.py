"""Spots columns that a tree should not be built on."""

import re

import numpy as np
import pandas as pd

from learners.arrays import Floats, Ints
from learners.table import Table
from pbc_app.files import limits
from pbc_app.files.columns import TypedColumn

_ID_NAME = re.compile(r"(^|[\W_])(?i:id|uuid|guid|mrn)($|[\W_])|[a-z](Id|ID)$")
_NUMBERING_NAME = re.compile(r"(^|[\W_])(no|nr|number|key|index|row|code|unnamed)($|[\W_])|^#$|id$", re.IGNORECASE)
_FEWEST_ROWS = 20
_LONG_TEXT = 40
_SAMPLED_ROWS = 5000
_NEGLIGIBLE = 0.02


def reason_to_ignore(column: TypedColumn, is_first: bool) -> str:
    values, name = column.values, column.attribute.name
    is_numeric = column.attribute.kind == "numeric"
    head = values.to_numpy()[:_SAMPLED_ROWS] if is_numeric else values.iloc[:_SAMPLED_ROWS].to_numpy()
    head = head[pd.notna(head)]
    if (head == head[:1]).all():
        if not values.count():
            return "it is empty"
        if len(values) > 1 and (values == values.iloc[0]).all():
            return "every row has the same value"
    if is_numeric:
        return "it looks like an id" if _is_numbering(head, name, is_first) else ""
    if column.attribute.kind != "nominal":
        return ""
    n_distinct, n_present = values.nunique(), values.count()
    if _is_named_id(name, n_distinct, n_present):
        return "it looks like an id"
    if n_distinct > limits.CATEGORIES.most:
        return f"it is past the limit of {limits.CATEGORIES.most:,} categories"
    if n_present >= _FEWEST_ROWS and 2 * n_distinct > n_present:
        return "too many values, like an id or text"
    is_prose = (
        n_distinct >= _FEWEST_ROWS and 10 * n_distinct > n_present and pd.Series(head).str.len().mean() > _LONG_TEXT
    )
    return "it looks like free text" if is_prose else ""


def _is_named_id(name: str, n_distinct: int, n_present: int) -> bool:
    return bool(_ID_NAME.search(name)) and (n_distinct >= _FEWEST_ROWS or n_distinct == n_present > 2)


def _is_numbering(numbers: Floats, name: str, is_first: bool) -> bool:
    if not np.isfinite(numbers).all() or (numbers % 1).any():
        return False
    n_distinct = len(np.unique(numbers))
    if _is_named_id(name, n_distinct, len(numbers)):
        return True
    if len(numbers) < _FEWEST_ROWS or n_distinct < len(numbers):
        return False
    is_counter = is_first and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    is_dense = np.ptp(numbers) < 2 * len(numbers) or (np.diff(numbers) > 0).all()
    return bool(is_counter or (is_dense and _NUMBERING_NAME.search(name)))


def giveaways(table: Table) -> list[str]:
    """The columns that alone tell the class of nearly every row."""
    sample = table.take(np.random.default_rng(0).choice(len(table), min(len(table), _SAMPLED_ROWS), replace=False))
    room = len(sample) - np.bincount(sample.labels).max()
    if len(table.attributes) < 2 or room < _FEWEST_ROWS / 2:
        return []
    return [
        attribute.name
        for attribute, values in zip(table.attributes, sample.values, strict=True)
        if _errors_alone(values, sample.labels, attribute.has_categories) <= _NEGLIGIBLE * room
    ]


def _errors_alone(values: Floats, labels: Ints, has_categories: bool) -> float:
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    n_classes = int(labels.max()) + 1
    if 5 * len(distinct) <= len(values):
        counts = np.bincount(codes * n_classes + labels, minlength=len(distinct) * n_classes)
        return float(len(values) - counts.reshape(-1, n_classes).max(axis=1).sum())
    if has_categories:
        return np.inf
    changes = np.count_nonzero(np.diff(labels[np.argsort(values, kind="stable")]))
    return float(changes - (len(np.unique(labels)) - 1))
