"""Makes the learners and pruners that count errors heed costs.

Each class's dearest mistake goes into its rows' weights, and the costs are divided by it. Labels stay the same. With
two classes, weighted errors then are the cost exactly; with more, every mistake on a class counts as its dearest.
"""

from dataclasses import replace

import numpy as np

from learners.arrays import Floats
from learners.task import Task
from learners.tree import Node

_LEAST_STAKE = 1e-9
"""A share of the greatest. Rows must keep some weight, even if no mistake on them costs anything."""


class Stakes:
    """`task` is the given task with its costs in the weights. Without costs, it is the given task itself."""

    def __init__(self, task: Task) -> None:
        self.task, self._is_weighted = task, task.table.weights is not None
        self._stakes: Floats | None = None
        if task.costs is None or not len(task.rows):
            return
        regrets = np.array(task.costs) - np.min(task.costs, axis=1, keepdims=True)
        stakes = (regrets.max(axis=1) / (regrets.max() or 1)).clip(_LEAST_STAKE)
        # An average row keeps its weight, as pruning takes weights for a sample size.
        self._stakes = stakes / np.average(stakes[task.table.labels], weights=task.table.weights)
        by_class = tuple(self._stakes.tolist())
        self.task = replace(
            task,
            table=task.table.weighted_by_class(by_class),
            start=_reweighted(task.start, self._stakes, True),
            validation=task.validation and task.validation.weighted_by_class(by_class),
            costs=tuple(map(tuple, (regrets / stakes[:, None] / (regrets.max() or 1)).tolist())),
        )

    def restored(self, root: Node) -> Node:
        """A result for `task`, with the weighted counts of the given one."""
        return root if self._stakes is None else _reweighted(root, 1 / self._stakes, self._is_weighted)


def _reweighted(root: Node, factors: Floats, is_weighted: bool) -> Node:
    def change(_: int, node: Node, children: tuple[Node, ...]) -> Node:
        # Twelve digits drop the rounding of the way there and back.
        weights = (float(f"{weight:.12g}") for weight in (node.weights * factors).tolist())
        return replace(node, children=children, weighted_counts=tuple(weights) if is_weighted else None)

    return root.rebuilt(change)
