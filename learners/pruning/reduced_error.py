"""Reduced-error pruning on held-out rows."""

from dataclasses import replace

from learners.arrays import Floats
from learners.counting import counts_at_nodes
from learners.routing import route
from learners.table import Table
from learners.tree import Costs, Node, as_leaf, best_label, fold_up


def errors_as_leaves(root: Node, held_out: Table, costs: Costs | None) -> Floats:
    """For each of `root.nodes()`, the weight of the held-out rows that it would get wrong as a leaf."""
    nodes = root.nodes()
    counts = counts_at_nodes(nodes, route(root, held_out).reached, held_out.labels, held_out.weights)
    labels = [best_label(node, costs) if node.children else node.label for node in nodes]
    errors: Floats = counts.sum(axis=1) - counts[range(len(nodes)), labels]
    return errors


def prune_reduced_error(root: Node, held_out: Table, costs: Costs | None = None) -> Node:
    """The smallest pruning of `root` with the fewest errors on `held_out`."""
    nodes, own_errors = root.nodes(), errors_as_leaves(root, held_out, costs)

    def pruned(position: int, below: tuple[tuple[Node, float], ...]) -> tuple[Node, float]:
        node, errors = nodes[position], sum(errors for _, errors in below)
        if not below:
            return node, own_errors[position]
        if not node.protected and own_errors[position] <= errors + 1e-9:
            return as_leaf(node, costs), own_errors[position]
        return replace(node, children=tuple(child for child, _ in below)), errors

    return fold_up([len(node.children) for node in nodes], pruned)[0][0]
