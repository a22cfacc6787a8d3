"""Counts a table's rows at every node of a subtree."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learners.arrays import Floats, Ints
from learners.kernels.descent import MET_MISSING, MET_OTHER
from learners.routing import route
from learners.table import Table
from learners.tree import Costs, Node, Split, best_labels, fold_up


def counts_at_nodes(nodes: list[Node], reached: Ints, labels: Ints, weights: Floats | None = None) -> Floats:
    """`counts[position, class]` of the rows that pass each node, given the leaves that they reach."""
    n_classes = len(nodes[0].counts)
    cells = reached.astype(np.int64) * n_classes + labels
    counts = np.bincount(cells, weights, len(nodes) * n_classes).reshape(-1, n_classes).astype(np.float64)
    n_children = [len(node.children) for node in nodes]
    return np.array(fold_up(n_children, lambda position, below: sum(below) if below else counts[position]))


def recount(root: Node, table: Table, rows: Ints, costs: Costs | None = None, relabel: bool = True) -> Node:
    """`root` with the counts of `rows` and, if `relabel`, their majority labels where no lock forbids it."""
    nodes = root.nodes()
    arrival = route(root, table, rows)
    counts = counts_at_nodes(nodes, arrival.reached, table.labels[rows]).astype(np.int64)
    weighted = None
    if table.weights is not None:
        weighted = counts_at_nodes(nodes, arrival.reached, table.labels[rows], table.weights[rows])
    labels = best_labels(counts if weighted is None else weighted, costs).tolist()

    def counted(position: int, node: Node, children: tuple[Node, ...]) -> Node:
        keep_label = not relabel or (node.lock and not children) or not counts[position].any()
        label = node.label if keep_label else labels[position]
        if relabel:
            children = tuple(c if c.n_rows else _inherit_label(c, label) for c in children)
        return replace(
            node,
            label=label,
            counts=tuple(counts[position].tolist()),
            weighted_counts=None if weighted is None else tuple(weighted[position].tolist()),
            split=node.split and _with_fallbacks(node.split, children, arrival.met[position]),
            children=children,
        )

    return root.rebuilt(counted)


def _inherit_label(empty: Node, label: int) -> Node:
    return empty.rebuilt(
        lambda _, node, children: replace(
            node, children=children, label=node.label if node.lock and not children else label
        )
    )


def _with_fallbacks(split: Split, children: tuple[Node, ...], met: int) -> Split:
    """Points what the rows never showed at the largest branch."""
    sizes = [child.n_rows for child in children[: split.n_value_branches]]
    largest = sizes.index(max(sizes))
    if split.groups and not met & MET_OTHER:
        split = replace(split, other=largest)
    if split.missing_guessed and split.missing < len(sizes):
        split = replace(split, missing_guessed=False) if met & MET_MISSING else replace(split, missing=largest)
    return split


def gain_in_bits(node: Node) -> float:
    """The information gain of a node's split."""

    def entropy(weights: Sequence[float]) -> float:
        return -sum(weight * math.log2(weight / sum(weights)) for weight in weights if weight)

    return (entropy(node.weights) - sum(entropy(child.weights) for child in node.children)) / sum(node.weights)
