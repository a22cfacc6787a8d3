"""The costs of mistakes, as a user states them."""

from collections.abc import Iterable, Sequence

import numpy as np

from learners.errors import InputError
from learners.scoring import cost_matrix
from learners.spelling import spell
from learners.tree import Costs

LEAST_COST, MOST_COST = 1e-6, 1e12


def read_cost(text: str) -> float:
    try:
        cost = float(text)
    except ValueError:
        cost = -1
    if cost != 0 and not LEAST_COST <= cost <= MOST_COST:
        raise InputError(f"A cost must be 0 or a number from 0.000001 to 1e12, such as 5 or 0.25, not {text!r}.")
    return cost


def with_costs(costs: Costs | None, n_classes: int, changes: Iterable[tuple[int, int, float]]) -> Costs | None:
    """Each change is (actual, predicted, cost). None stands for a cost of 1 for every mistake."""
    matrix = cost_matrix(costs, n_classes)
    for actual, predicted, cost in changes:
        matrix[actual, predicted] = cost
    if not matrix.any():
        raise InputError("At least one mistake must cost something.")
    return None if np.array_equal(matrix, cost_matrix(None, n_classes)) else tuple(map(tuple, matrix.tolist()))


def stated_costs(entries: Iterable[Sequence[str]], classes: Sequence[str], costs: Costs | None) -> Costs | None:
    """`costs` changed by each ACTUAL,PREDICTED,COST, or by ACTUAL,COST for every mistake on that class."""
    changes = []
    for entry in entries:
        if len(entry) not in (2, 3):
            raise InputError(f"Give costs as ACTUAL,PREDICTED,COST or as ACTUAL,COST, not as {','.join(entry)!r}.")
        actual, *named = (_label_of(name, classes) for name in entry[:-1])
        if named == [actual]:
            raise InputError(f"To predict {entry[0]!r} for {entry[0]!r} is no mistake, so it has no cost.")
        wrong = named or [label for label in range(len(classes)) if label != actual]
        changes += [(actual, predicted, read_cost(entry[-1])) for predicted in wrong]
    return with_costs(costs, len(classes), changes) if changes else costs


def _label_of(name: str, classes: Sequence[str]) -> int:
    if spell(name) not in classes:
        known = ", ".join(map(repr, classes[:8])) + ", …" * (len(classes) > 8)
        raise InputError(f"The costs name {name!r}, which is not a class. The classes are {known}.")
    return classes.index(spell(name))
