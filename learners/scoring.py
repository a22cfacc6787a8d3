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
    correct: int
    rows: int

    @property
    def share(self) -> float:
        return self.correct / self.rows

    def __str__(self) -> str:
        return percent_text(self.correct, self.rows)


def predict(root: Node, table: Table, rows: Ints | None = None) -> Prediction:
    arrival = route(root, table, rows)
    return Prediction(root.nodes(), arrival.reached, arrival.guessed)


def hits(root: Node, table: Table, rows: Ints | None = None) -> Flags:
    """Whether each row is classified correctly."""
    labels = table.labels if rows is None else table.labels[rows]
    return np.asarray(predict(root, table, rows).labels == labels)


def accuracy(root: Node, table: Table, rows: Ints | None = None) -> Accuracy:
    correct = hits(root, table, rows)
    return Accuracy(int(correct.sum()), len(correct))
