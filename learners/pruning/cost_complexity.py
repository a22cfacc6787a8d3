"""CART's cost-complexity pruning, with the cost of a leaf chosen by cross-validation."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from learners.arrays import Floats
from learners.counting import recount
from learners.crew import Working
from learners.holdout import deal
from learners.pruning.reduced_error import errors_as_leaves
from learners.table import Table
from learners.task import Task
from learners.tree import Costs, Node, as_leaf, fold_up

N_FOLDS = 10

type _Steps = list[tuple[float, float, int]]
"""A max-heap of (leaf cost, errors added, leaves saved): the prunings of a subtree as that cost rises."""


class WeakestLinks:
    """The nested prunings of a tree. A node is a leaf for leaf costs from its `onset` up to its `end`."""

    def __init__(self, root: Node, costs: Costs | None = None) -> None:
        self._root, self._costs = root, costs
        nodes = root.nodes()
        n_children = [len(node.children) for node in nodes]
        self.onset = np.full(len(nodes), -np.inf)

        def merged(position: int, below: tuple[_Steps, ...]) -> _Steps:
            node = nodes[position]
            if not below or node.protected:
                self.onset[position] = np.inf if below else -np.inf
                return []
            steps = max(below, key=len)
            for step in (step for others in below if others is not steps for step in others):
                heapq.heappush_max(steps, step)
            stumps = (as_leaf(child, costs) if child.children else child for child in node.children)
            added, saved = as_leaf(node, costs).errors - sum(stump.errors for stump in stumps), len(below) - 1
            # Links that would break only after this one go with it.
            while steps and steps[0][0] >= added / saved:
                _, more_errors, more_leaves = heapq.heappop_max(steps)
                added, saved = added + more_errors, saved + more_leaves
            self.onset[position] = max(round(added / saved, 9), 0.0)
            heapq.heappush_max(steps, (added / saved, added, saved))
            return steps

        fold_up(n_children, merged)
        self.end = np.full(len(nodes), np.inf)
        for child, parent in enumerate(np.repeat(np.arange(len(nodes)), n_children).tolist(), start=1):
            self.end[child] = min(self.end[parent], self.onset[parent])

    @property
    def leaf_costs(self) -> Floats:
        """The costs, from 0 up, at which the tree changes."""
        return np.union1d([0.0], self.onset[np.isfinite(self.onset) & (self.onset < self.end)])

    def pruned(self, leaf_cost: float) -> Node:
        def cut(position: int, node: Node, children: tuple[Node, ...]) -> Node:
            if not children:
                return node
            return as_leaf(node, self._costs) if self.onset[position] <= leaf_cost else replace(node, children=children)

        return self._root.rebuilt(cut)

    def total_over_leaves(self, values: Floats, leaf_costs: Floats) -> Floats:
        """For each ascending leaf cost, the sum of the nodes' `values` over the leaves of that pruning."""
        first, last = np.searchsorted(leaf_costs, [np.minimum(self.onset, self.end), self.end])
        size = len(leaf_costs) + 1
        return np.cumsum(np.bincount(first, values, size) - np.bincount(last, values, size), dtype=np.float64)[:-1]

    def errors(self, table: Table, leaf_costs: Floats) -> Floats:
        return self.total_over_leaves(errors_as_leaves(self._root, table, self._costs), leaf_costs)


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
    links = WeakestLinks(task.start, task.costs)
    starts = links.leaf_costs
    typical = np.append(np.sqrt(starts[:-1] * starts[1:]), np.finfo(float).max)
    errors = np.zeros(len(typical))
    folds = deal(task.table.labels[task.rows], [1] * N_FOLDS, seed)
    for fold in np.unique(folds) if len(typical) > 1 else ():
        rows = task.rows[folds != fold]
        grown = yield from learn(replace(task, rows=rows, start=recount(task.start, task.table, rows, task.costs)))
        held_out = task.table.take(task.rows[folds == fold])
        errors += WeakestLinks(grown, task.costs).errors(held_out, typical * (len(rows) / len(task.rows)))
        yield
    return CrossValidation(links, errors, sum(task.start.weights) or 1)
