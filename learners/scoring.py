"""Predictions and their accuracy, from a tree's stored labels and counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Flags, Floats, Ints
from learners.routing import route
from learners.spelling import percent_text
from learners.table import Table
from learners.tree import Costs, Node, parents_of


@dataclass(frozen=True)
class Prediction:
    """`reached` gives each row's position in `nodes`."""

    nodes: list[Node]
    reached: Ints
    guessed: Flags

    @cached_property
    def node_labels(self) -> Ints:
        return np.array([node.label for node in self.nodes], np.int32)

    @cached_property
    def labels(self) -> Ints:
        return self.node_labels[self.reached]

    @cached_property
    def parents(self) -> Ints:
        """Each node's parent, by position. The root has -1."""
        return parents_of(self.nodes)

    @property
    def leaf_ids(self) -> Ints:
        return np.array([node.id for node in self.nodes], np.int64)[self.reached]

    @property
    def probabilities(self) -> Floats:
        return self.node_shares[self.reached]

    @cached_property
    def node_shares(self) -> Floats:
        weights = np.array([node.weights for node in self.nodes], np.float64)
        for position in np.flatnonzero(weights.sum(axis=1) == 0):
            if position:
                weights[position] = weights[self.parents[position]]
            else:
                weights[0, self.nodes[0].label] = 1
        shares: Floats = weights / weights.sum(axis=1, keepdims=True)
        return shares


@dataclass(frozen=True)
class Accuracy:
    """`weighted` is the share of the rows' weight that is classified correctly, if they have weights.

    With costs, `cost` is that of an average row, and `spared` is the share of the greatest possible cost that is not
    incurred.
    """

    correct: int
    rows: int
    weighted: float | None = None
    cost: float | None = None
    spared: float | None = None

    @classmethod
    def of(cls, predicted: Ints, actual: Ints, weights: Floats | None, costs: Costs | None = None) -> Accuracy:
        hits = predicted == actual
        weighted = None if weights is None or not len(hits) else float(1 - weights[~hits].sum() / weights.sum())
        if costs is None or not len(hits):
            return cls(int(hits.sum()), len(hits), weighted)
        matrix = cost_matrix(costs, max(len(costs), int(actual.max()) + 1))
        cost, most = (float(np.average(c, weights=weights)) for c in (matrix[actual, predicted], matrix.max(1)[actual]))
        return cls(int(hits.sum()), len(hits), weighted, cost, 1 - cost / (most or 1))

    @property
    def share(self) -> float:
        return self.correct / self.rows

    @property
    def weighted_share(self) -> float:
        """The accuracy that a search aims at: weighted by whatever weights and costs there are."""
        return next(share for share in (self.spared, self.weighted, self.share) if share is not None)

    def __str__(self) -> str:
        raw = percent_text(self.correct, self.rows)
        asides = [] if self.weighted is None else [f"weighted {percent_text(self.weighted, 1)}"]
        asides += [] if self.cost is None else [f"cost {amount_text(self.cost)} a row"]
        return f"{raw} ({', '.join(asides)})" if asides else raw


def amount_text(amount: float) -> str:
    """A cost or a weight, with three digits or as a whole number."""
    return f"{amount:,.0f}" if amount >= 100 else np.format_float_positional(amount, 3, fractional=False, trim="-")


def cost_matrix(costs: Costs | None, n_classes: int) -> Floats:
    """A mistake for which `costs` has no entry costs 1."""
    matrix = 1 - np.eye(n_classes)
    if costs is not None:
        matrix[: len(costs), : len(costs)] = costs
    return matrix


def predict(root: Node, table: Table, rows: Ints | None = None) -> Prediction:
    arrival = route(root, table, rows)
    return Prediction(root.nodes(), arrival.reached, arrival.guessed)


def hits(root: Node, table: Table, rows: Ints | None = None) -> Flags:
    """Whether each row is classified correctly."""
    labels = table.labels if rows is None else table.labels[rows]
    return np.asarray(predict(root, table, rows).labels == labels)


def accuracy(root: Node, table: Table, rows: Ints | None = None, costs: Costs | None = None) -> Accuracy:
    labels = table.labels if rows is None else table.labels[rows]
    weights = table.weights if rows is None or table.weights is None else table.weights[rows]
    return Accuracy.of(predict(root, table, rows).labels, labels, weights, costs)
