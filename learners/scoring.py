"""Predictions and their accuracy, from a tree's stored labels and counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Flags, Floats, Ints
from learners.routing import route
from learners.spelling import percent_text
from learners.table import Table
from learners.tree import Node


@dataclass(frozen=True)
class Prediction:
    """`reached` gives each row's position in `nodes`."""

    nodes: list[Node]
    reached: Ints
    guessed: Flags

    @cached_property
    def labels(self) -> Ints:
        return np.array([node.label for node in self.nodes], np.int32)[self.reached]

    @property
    def leaf_ids(self) -> Ints:
        return np.array([node.id for node in self.nodes], np.int64)[self.reached]

    @property
    def probabilities(self) -> Floats:
        weights = np.array([node.weights for node in self.nodes], np.float64)
        parents = np.repeat(np.arange(len(self.nodes)), [len(node.children) for node in self.nodes])
        for position in np.flatnonzero(weights.sum(axis=1) == 0):
            if position:
                weights[position] = weights[parents[position - 1]]
            else:
                weights[0, self.nodes[0].label] = 1
        shares: Floats = weights / weights.sum(axis=1, keepdims=True)
        return shares[self.reached]


@dataclass(frozen=True)
class Accuracy:
    """`weighted` is the share of the rows' weight that is classified correctly, if they have weights."""

    correct: int
    rows: int
    weighted: float | None = None

    @classmethod
    def of(cls, hits: Flags, weights: Floats | None) -> Accuracy:
        weighted = None if weights is None or not len(hits) else float(1 - weights[~hits].sum() / weights.sum())
        return cls(int(hits.sum()), len(hits), weighted)

    @property
    def share(self) -> float:
        return self.correct / self.rows

    @property
    def weighted_share(self) -> float:
        return self.share if self.weighted is None else self.weighted

    def __str__(self) -> str:
        raw = percent_text(self.correct, self.rows)
        return raw if self.weighted is None else f"{raw} (weighted {percent_text(self.weighted, 1)})"


def predict(root: Node, table: Table, rows: Ints | None = None) -> Prediction:
    arrival = route(root, table, rows)
    return Prediction(root.nodes(), arrival.reached, arrival.guessed)


def hits(root: Node, table: Table, rows: Ints | None = None) -> Flags:
    """Whether each row is classified correctly."""
    labels = table.labels if rows is None else table.labels[rows]
    return np.asarray(predict(root, table, rows).labels == labels)


def accuracy(root: Node, table: Table, rows: Ints | None = None) -> Accuracy:
    weights = table.weights if rows is None or table.weights is None else table.weights[rows]
    return Accuracy.of(hits(root, table, rows), weights)
