"""Reduced-error pruning on held-out rows."""

from learners.arrays import Floats
from learners.counting import counts_at_nodes
from learners.crew import Working, finish
from learners.routing import routing
from learners.table import Table
from learners.tree import Costs, Node, as_leaf, best_label, folding_up


def errors_as_leaves(root: Node, held_out: Table, costs: Costs | None) -> Working[Floats]:
    """For each of `root.nodes()`, the weight of the held-out rows that it would get wrong as a leaf."""
    nodes = root.nodes()
    arrival = yield from routing(nodes, held_out, held_out.all_rows())
    counts = counts_at_nodes(nodes, arrival.reached, held_out.labels, held_out.weights)
    yield
    labels = [best_label(node, costs) if node.children else node.label for node in nodes]
    errors: Floats = counts.sum(axis=1) - counts[range(len(nodes)), labels]
    return errors


def prune_reduced_error(root: Node, held_out: Table, costs: Costs | None = None) -> Node:
    """The smallest pruning of `root` with the fewest errors on `held_out`."""
    return finish(pruning_reduced_error(root, held_out, costs))


def pruning_reduced_error(root: Node, held_out: Table, costs: Costs | None = None) -> Working[Node]:
    """`prune_reduced_error`, in a way that can be stopped."""
    own_errors = (yield from errors_as_leaves(root, held_out, costs)).tolist()
    yield
    nodes = root.nodes()

    def pruned(position: int, below: tuple[tuple[Node, float], ...]) -> tuple[Node, float]:
        node = nodes[position]
        if not below:
            return node, own_errors[position]
        children, their_errors = zip(*below, strict=True)
        if not node.protected and own_errors[position] <= sum(their_errors) + 1e-9:
            return as_leaf(node, costs), own_errors[position]
        return node.over(children), sum(their_errors)

    return (yield from folding_up([len(node.children) for node in nodes], pruned))[0][0]
