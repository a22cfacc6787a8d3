"""Counts a table's rows at every node of a subtree."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from learners.arrays import Floats, Ints
from learners.crew import Working, finish
from learners.kernels.descent import MET_MISSING, MET_OTHER
from learners.routing import routing
from learners.table import Table
from learners.tree import Costs, Node, Split, best_labels, folding_up, parents_of


def counts_at_nodes(nodes: list[Node], reached: Ints, labels: Ints, weights: Floats | None = None) -> Floats:
    """`counts[position, class]` of the rows that pass each node, given the leaves that they reach."""
    n_classes = len(nodes[0].counts)
    cells = reached.astype(np.int64)
    cells *= n_classes
    cells += labels
    counts = np.bincount(cells, weights, len(nodes) * n_classes).reshape(-1, n_classes).astype(np.float64)
    parents = parents_of(nodes)
    level_starts = [1]
    while level_starts[-1] < len(nodes):
        level_starts.append(int(parents.searchsorted(level_starts[-1])))
    for stop, start in pairwise(reversed(level_starts)):
        np.add.at(counts, parents[start:stop], counts[start:stop].copy())
    return counts


def recount(root: Node, table: Table, rows: Ints, costs: Costs | None = None, relabel: bool = True) -> Node:
    """`root` with the counts of `rows` and, if `relabel`, their majority labels where no lock forbids it."""
    return finish(recounting(root, table, rows, costs, relabel))


def recounting(root: Node, table: Table, rows: Ints, costs: Costs | None = None, relabel: bool = True) -> Working[Node]:
    """`recount`, in a way that can be stopped. Nodes that it would not change are shared with `root`."""
    nodes = root.nodes()
    arrival = yield from routing(nodes, table, rows)
    own_labels = table.labels.take(rows)
    counts = counts_at_nodes(nodes, arrival.reached, own_labels).astype(np.int64)
    weighted = None
    if table.weights is not None:
        weighted = counts_at_nodes(nodes, arrival.reached, own_labels, table.weights.take(rows))
    yield
    labels, sizes = best_labels(counts if weighted is None else weighted, costs).tolist(), counts.sum(axis=1).tolist()
    met = arrival.met.tolist()

    def counted(position: int, children: tuple[Node, ...]) -> Node:
        node, split = nodes[position], nodes[position].split
        keep_label = not relabel or (node.lock and not children) or not sizes[position]
        label = node.label if keep_label else labels[position]
        if split:
            child_sizes = [sum(child.counts) for child in children]
            split = _with_fallbacks(split, child_sizes, met[position])
            if relabel and not all(child_sizes):
                children = tuple(c if c.n_rows else _inherit_label(c, label) for c in children)
        own_weights = None if weighted is None else tuple(weighted[position].tolist())
        new = label, tuple(counts[position].tolist()), split, children, own_weights
        if new == (node.label, node.counts, node.split, node.children, node.weighted_counts):
            return node
        return Node(*new, node.origin, node.lock, node.open, node.id, node.note)

    return (yield from folding_up([len(node.children) for node in nodes], counted))[0]


def _inherit_label(empty: Node, label: int) -> Node:
    def relabelled(_: int, node: Node, children: tuple[Node, ...]) -> Node:
        is_kept = node.label == label or (node.lock and not children)
        return node.over(children) if is_kept else replace(node, children=children, label=label)

    return empty.rebuilt(relabelled)


def _with_fallbacks(split: Split, sizes: list[int], met: int) -> Split:
    """Points what the rows never showed at the largest branch."""
    sizes = sizes[: split.n_value_branches]
    largest = sizes.index(max(sizes))
    other = largest if split.groups and not met & MET_OTHER else split.other
    missing, guessed = split.missing, split.missing_guessed
    if guessed and missing < len(sizes):
        missing, guessed = (missing, False) if met & MET_MISSING else (largest, True)
    if (other, missing, guessed) == (split.other, split.missing, split.missing_guessed):
        return split
    return replace(split, other=other, missing=missing, missing_guessed=guessed)


def gain_in_bits(node: Node) -> float:
    """The information gain of a node's split."""

    def entropy(weights: Sequence[float]) -> float:
        return -sum(weight * math.log2(weight / sum(weights)) for weight in weights if weight)

    return (entropy(node.weights) - sum(entropy(child.weights) for child in node.children)) / sum(node.weights)
