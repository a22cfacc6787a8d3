"""The classes along a segment, summed between chosen borders, and the best ways to part them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from learners.arrays import Floats, Ints
from learners.table import Table
from pbc_app.model.segments import Segment

_MOST_EDGES = 500


@dataclass(frozen=True, eq=False)
class Profile:
    """`before[i, class]` is the weight ahead of `edges[i]`. The edges are borders, and both ends of the values."""

    edges: Ints
    before: Floats

    @property
    def between(self) -> Floats:
        """`[i, j, class]`: the weight from edge i to edge j, or none unless j comes later."""
        return np.maximum(self.before[None] - self.before[:, None], 0)


class Profiler:
    """Missing values are left out. Row weights are scaled to a mean of one. `classes` are those that occur."""

    def __init__(self, table: Table, segment: Segment) -> None:
        self.segment, self.size = segment, segment.n_present
        sizes = np.bincount(segment.labels, minlength=len(table.classes))
        self.classes = np.flatnonzero(sizes)
        self._labels = (np.cumsum(sizes > 0) - 1).astype(np.int32)[segment.labels]
        self._weights = None
        if table.weights is not None:
            self._weights = table.weights[segment.order]
            self._weights /= self._weights.mean()
        self.totals: Floats = np.bincount(self._labels, self._weights).astype(np.float64)
        """Of each class at the node, missing values included."""
        if segment.categories:
            self.borders = np.array(segment.category_starts)
        else:
            values = segment.column[segment.order[: self.size]]
            self.borders = np.r_[0, np.flatnonzero(values[1:] != values[:-1]) + 1, self.size]

    def profile(self, edges: Ints) -> Profile:
        n_classes, weights = len(self.classes), None if self._weights is None else self._weights[: self.size]
        cells = np.repeat(np.arange(1, len(edges)) * n_classes, np.diff(edges)) + self._labels[: self.size]
        return Profile(
            edges, np.bincount(cells, weights, len(edges) * n_classes).reshape(-1, n_classes).cumsum(0) * 1.0
        )

    def _spaced(self, first: int, end: int, count: int) -> Ints:
        low, high = np.searchsorted(self.borders, (first, end))
        if high - low <= count:
            return self.borders[low : high + 1]
        after = np.searchsorted(self.borders, np.linspace(first, end, count + 1))
        # A long tie needs a border at either end.
        before = after[self.borders[after] - self.borders[after - 1] > (end - first) / count] - 1
        return np.asarray(self.borders[np.concatenate((after, before))])

    def coarse(self, count: int) -> Profile:
        """At every border if there are at most `count`; else at evenly spaced ones, and around long one-class runs."""
        if len(self.borders) <= count:
            return self.profile(self.borders)
        labels = self._labels[: self.size]
        runs = np.r_[0, np.flatnonzero(labels[1:] != labels[:-1]) + 1, self.size]
        longest = np.argpartition(-np.diff(runs), min(count // 6, len(runs) - 2))[: count // 6]
        firsts = self.borders[np.searchsorted(self.borders, runs[longest])]
        ends = self.borders[np.searchsorted(self.borders, runs[longest + 1], side="right") - 1]
        return self.profile(np.unique(np.r_[self._spaced(0, self.size, count * 2 // 3), firsts, ends]))

    def sharpened[T](self, profile: Profile, solve: Callable[[Profile], tuple[Sequence[int], T]]) -> T:
        """`solve` names the edges that it cuts at. It is asked again with more of them nearby, until all are there."""
        while True:
            chosen, answer = solve(profile)
            edges = profile.edges
            gaps = [(int(edges[i + side - 1]), int(edges[i + side])) for i in chosen for side in (0, 1)]
            near = np.concatenate([edges[:1], *(self._spaced(first, end, 8) for first, end in gaps)])
            if np.isin(near, edges).all() or len(edges) > _MOST_EDGES:
                return answer
            profile = self.profile(np.union1d(edges, near))


def information(weights: Floats) -> Floats:
    """Minus the weight times the entropy, in nats, along the last axis."""

    def scaled_log(x: Floats) -> Floats:
        return np.asarray(x * np.log(np.maximum(x, 1e-300)))

    return np.asarray(scaled_log(weights).sum(axis=-1) - scaled_log(weights.sum(axis=-1)))


def best_partitions(worth: Floats, most: int) -> list[tuple[float, list[int]]]:
    """For one partition, two, … `most`: the greatest sum of `worth[i, j]` over them, and the edges between them."""
    worth = np.where(np.tri(len(worth), dtype=np.bool_), -np.inf, worth)
    best, steps, found = worth[0], list[Ints](), [(float(worth[0, -1]), list[int]())]
    for _ in range(min(most, len(worth) - 1) - 1):
        sums = best[:, None] + worth
        best = sums.max(axis=0)
        steps.append(sums.argmax(axis=0))
        edges = [len(worth) - 1]
        for step in reversed(steps):
            edges.append(int(step[edges[-1]]))
        found.append((float(best[-1]), edges[:0:-1]))
    return found


def cut_price(totals: Floats) -> float:
    """The information that a cut must gain to pay for saying where it is and what lies behind it."""
    return math.log(max(float(totals.sum()), 2)) + min(len(totals), 4)


def best_paying(worth: Floats, most: int, price: float) -> tuple[float, list[int]]:
    """The best of `best_partitions` when each cut has a price."""
    priced = [(total - price * len(edges), edges) for total, edges in best_partitions(worth, most)]
    return max(priced, key=lambda entry: entry[0])
