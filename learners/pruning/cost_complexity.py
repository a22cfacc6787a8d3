"""CART's cost-complexity pruning, with the cost of a leaf chosen by cross-validation."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from learners.arrays import Floats
from learners.bulk import collector_paused
from learners.counting import recounting
from learners.crew import Working, finish
from learners.holdout import deal
from learners.pruning.reduced_error import errors_as_leaves
from learners.table import Table
from learners.task import Task
from learners.tree import Costs, Node, as_leaf, best_label, folding_up, parents_of

N_FOLDS = 10

type _Steps = list[tuple[float, float, int]]
"""A max-heap of (leaf cost, errors added, leaves saved): the prunings of a subtree as that cost rises."""


def _onsets(root: Node, costs: Costs | None) -> Working[tuple[Floats, Floats]]:
    nodes = root.nodes()
    onset, as_stump = [-math.inf] * len(nodes), [0.0] * len(nodes)

    def merged(position: int, below: tuple[tuple[_Steps, int], ...]) -> tuple[_Steps, int]:
        node = nodes[position]
        as_stump[position] = sum(node.weights) - node.weights[best_label(node, costs) if below else node.label]
        if not below or node.protected:
            onset[position] = math.inf if below else -math.inf
            return [], position
        steps = max((own for own, _ in below), key=len)
        for step in (step for others, _ in below if others is not steps for step in others):
            heapq.heappush_max(steps, step)
        added, saved = as_stump[position] - sum(as_stump[child] for _, child in below), len(below) - 1
        # Links that would break only after this one go with it.
        while steps and steps[0][0] >= added / saved:
            _, more_errors, more_leaves = heapq.heappop_max(steps)
            added, saved = added + more_errors, saved + more_leaves
        onset[position] = max(round(added / saved, 9), 0.0)
        heapq.heappush_max(steps, (added / saved, added, saved))
        return steps, position

    with collector_paused():  # Until the heaps are gone again.
        yield from folding_up([len(node.children) for node in nodes], merged)
    yield
    end = [math.inf]
    for parent in parents_of(nodes)[1:].tolist():
        end.append(min(end[parent], onset[parent]))
    return np.array(onset), np.array(end)


class WeakestLinks:
    """The nested prunings of a tree. A node is a leaf for leaf costs from its `onset` up to its `end`."""

    def __init__(self, root: Node, costs: Costs | None = None, spans: tuple[Floats, Floats] | None = None) -> None:
        self._root, self._costs = root, costs
        self.onset, self.end = spans or finish(_onsets(root, costs))

    @classmethod
    def finding(cls, root: Node, costs: Costs | None = None) -> Working[Self]:
        """Makes them in a way that can be stopped."""
        return cls(root, costs, (yield from _onsets(root, costs)))

    @property
    def leaf_costs(self) -> Floats:
        """The costs, from 0 up, at which the tree changes."""
        return np.union1d([0.0], self.onset[np.isfinite(self.onset) & (self.onset < self.end)])

    def pruned(self, leaf_cost: float) -> Node:
        is_cut, is_gone = (self.onset <= leaf_cost).tolist(), (self.end <= leaf_cost).tolist()

        def cut(position: int, node: Node, children: tuple[Node, ...]) -> Node:
            if not children or is_gone[position]:
                return node
            return as_leaf(node, self._costs) if is_cut[position] else node.over(children)

        return self._root.rebuilt(cut)

    def total_over_leaves(self, values: Floats, leaf_costs: Floats) -> Floats:
        """For each ascending leaf cost, the sum of the nodes' `values` over the leaves of that pruning."""
        first, last = np.searchsorted(leaf_costs, [np.minimum(self.onset, self.end), self.end])
        size = len(leaf_costs) + 1
        return np.cumsum(np.bincount(first, values, size) - np.bincount(last, values, size), dtype=np.float64)[:-1]

    def errors(self, table: Table, leaf_costs: Floats) -> Floats:
        return finish(self.counting_errors(table, leaf_costs))

    def counting_errors(self, table: Table, leaf_costs: Floats) -> Working[Floats]:
        return self.total_over_leaves((yield from errors_as_leaves(self._root, table, self._costs)), leaf_costs)


@dataclass(frozen=True)
class CrossValidation:
    """The held-out errors of each pruning, out of rows of total `weight`."""

    links: WeakestLinks
    errors: Floats
    weight: float

    def pruned(self, one_standard_error: bool) -> Node:
        least = max(float(self.errors.min()), 0.0)
        margin = np.sqrt(least * max(1 - least / self.weight, 0)) if one_standard_error else 0.0
        return self.links.pruned(self.links.leaf_costs[self.errors <= least + margin + 1e-9][-1])


def cross_validate(task: Task, learn: Callable[[Task], Working[Node]], seed: int) -> Working[CrossValidation]:
    """Scores the prunings of `task.start` by those of trees that `learn` grows on nine tenths of the rows."""
    links = yield from WeakestLinks.finding(task.start, task.costs)
    starts = links.leaf_costs
    typical = np.append(np.sqrt(starts[:-1] * starts[1:]), np.finfo(float).max)
    errors = np.zeros(len(typical))
    folds = deal(task.table.labels[task.rows], [1] * N_FOLDS, seed)
    for fold in np.unique(folds) if len(typical) > 1 else ():
        rows = task.rows[folds != fold]
        start = yield from recounting(task.start, task.table, rows, task.costs)
        grown = yield from WeakestLinks.finding((yield from learn(replace(task, rows=rows, start=start))), task.costs)
        held_out = task.table.take(task.rows[folds == fold])
        errors += yield from grown.counting_errors(held_out, typical * (len(rows) / len(task.rows)))
        yield
    return CrossValidation(links, errors, sum(task.start.weights) or 1)
