"""The pruning with the fewest training errors for every size."""

from collections import defaultdict

import numpy as np

from learners.arrays import Floats
from learners.crew import Working, finish
from learners.errors import InputError
from learners.tree import Costs, Node, as_leaf, folding_up


def prune_to_size(root: Node, max_leaves: int | None, max_nodes: int | None, costs: Costs | None = None) -> Node:
    return finish(pruning_to_size(root, max_leaves, max_nodes, costs))


def pruning_to_size(root: Node, max_leaves: int | None, max_nodes: int | None, costs: Costs | None) -> Working[Node]:
    """`prune_to_size`, in a way that can be stopped."""
    if max_leaves is not None and root.n_leaves > max_leaves:
        root = yield from _prune_to(root, max_leaves, 0, costs)
    if max_nodes is not None and root.n_nodes > max_nodes:
        root = yield from _prune_to(root, max_nodes, 1, costs)
    return root


def _prune_to(root: Node, limit: int, inner_size: int, costs: Costs | None) -> Working[Node]:
    """A knapsack over the tree, in which a leaf has size one and an inner node `inner_size`."""
    nodes = root.nodes()
    stages: dict[int, list[Floats]] = defaultdict(list)

    def leaf_size(node: Node) -> int:
        return max(inner_size, int(node.n_rows > 0))

    def least_errors(position: int, below: tuple[Floats, ...]) -> Floats:
        node = nodes[position]
        errors = np.array([*[np.inf] * inner_size, 0.0])
        for child in below:
            stages[position].append(errors)
            errors = _combine(errors, child)[: limit + 1]
        if not below:
            return np.array([*[np.inf] * leaf_size(node), node.errors])
        if not node.protected:
            errors = errors.copy()
            errors[leaf_size(node)] = as_leaf(node, costs).errors
        return errors

    tables = yield from folding_up([len(node.children) for node in nodes], least_errors)
    if np.isinf(tables[0].min()):
        raise InputError(
            f"The locked part of the tree alone has more than {limit} {'nodes' if inner_size else 'leaves'}."
        )
    sizes = {0: int(np.argmax(tables[0] <= tables[0].min() + 1e-9))}
    kept, first_child = set(), 1
    for position, node in enumerate(nodes):
        size = sizes.get(position)
        if size is not None and node.children and (node.protected or size != leaf_size(node)):
            kept.add(position)
            for branch in reversed(range(len(node.children))):
                before, own = stages[position][branch], tables[first_child + branch]
                options = range(max(0, size - len(before) + 1), min(size, len(own) - 1) + 1)
                totals = [before[size - option] + own[option] for option in options]
                sizes[first_child + branch] = options[int(np.argmin(totals))]
                size -= sizes[first_child + branch]
            yield
        first_child += len(node.children)

    def cut(position: int, node: Node, children: tuple[Node, ...]) -> Node:
        if position not in sizes or not children:
            return node
        return node.over(children) if position in kept else as_leaf(node, costs)

    return (yield from root.rebuilding(cut))


def _combine(first: Floats, second: Floats) -> Floats:
    """The least sum for each total size."""
    shorter, longer = sorted((first, second), key=len)
    combined = np.full(len(first) + len(second) - 1, np.inf)
    for size, errors in enumerate(shorter):
        window = combined[size : size + len(longer)]
        np.minimum(window, longer + errors, out=window)
    return combined
