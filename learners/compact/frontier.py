"""The best tree so far of each size, within the user's limits."""

from dataclasses import dataclass

import numpy as np

from learners.settings import Settings
from learners.task import Task
from learners.tree import Node


@dataclass(frozen=True)
class Offer:
    """`trees` grow in size and fall in loss. `best` is the one for `leaf_cost`."""

    best: Node
    trees: tuple[Node, ...]
    leaf_cost: float


def loss_of(root: Node, task: Task) -> float:
    """The weighted training errors or, with costs, their cost."""
    if task.costs is None:
        return root.errors
    costs = np.array(task.costs)
    return float(sum(np.dot(node.weights, costs[:, node.label]) for node in root.nodes() if not node.children))


class Frontier:
    def __init__(self, task: Task, settings: Settings) -> None:
        self._task, self._settings = task, settings
        self._by_size: dict[int, tuple[float, int, Node]] = {}

    def _obeys(self, root: Node) -> bool:
        settings, limits, allowed = self._settings, self._settings.limits, self._task.attributes
        if root.n_leaves > (settings.max_leaves or np.inf) or root.n_nodes > (settings.max_nodes or np.inf):
            return False
        if allowed is None and settings.max_depth is None and limits.min_rows == 1:
            return True
        return all(
            len(path) < limits.max_depth
            and min(child.n_rows for child in node.children) >= limits.min_rows
            and (allowed is None or node.split.attribute in allowed)
            for path, node in root.walk()
            if node.split and not node.protected
        )

    def add(self, root: Node) -> bool:
        """Returns whether it is the best of its size."""
        entry = (round(loss_of(root, self._task), 9), root.n_nodes, root)
        known = self._by_size.get(root.n_leaves)
        if (known is not None and known[:2] <= entry[:2]) or not self._obeys(root):
            return False
        self._by_size[root.n_leaves] = entry
        return True

    def offer(self, leaf_cost: float) -> Offer:
        kept: list[tuple[float, Node]] = []
        for _, (loss, _, root) in sorted(self._by_size.items()):
            if not kept or loss < kept[-1][0]:
                kept.append((loss, root))
        best = min(kept, key=lambda entry: round(entry[0] + leaf_cost * entry[1].n_leaves, 9))[1]
        return Offer(best, tuple(root for _, root in kept), leaf_cost)
