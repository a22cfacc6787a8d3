"""The edits that a user makes to a tree. Each returns a new tree; `table` holds the training rows."""

import math
from dataclasses import replace

import numpy as np

from learners.arrays import Ints
from learners.counting import recount
from learners.routing import branches, rows_at
from learners.table import Table
from learners.tree import Costs, Lock, Node, Path, Split, Tree, as_leaf


def set_split(tree: Tree, path: Path, split: Split, table: Table) -> Tree:
    """Splits a node by hand. If it was split on the same attribute, matching branches keep their subtrees."""
    node = tree.root.at(path)
    rows = rows_at(tree.root, path, table)
    kept = _surviving_subtrees(node, split, table, rows)
    fresh = Node(node.label, (0,) * len(node.counts), origin="hand")
    children = tuple(kept.get(branch, fresh) for branch in range(split.n_branches))
    before = replace(node, split=split, children=children, origin="hand", lock="all", open=False)
    old_nodes = before.nodes()

    def reopened(position: int, new: Node, children: tuple[Node, ...]) -> Node:
        if children or new.lock:
            return replace(new, children=children)
        # A leaf needs the user's attention when it is mixed and they have not yet settled for that.
        old = old_nodes[position]
        return replace(new, open=not new.is_pure and (old.open or old.is_pure))

    return tree.with_subtree(path, recount(before, table, rows, tree.costs).rebuilt(reopened))


def _surviving_subtrees(node: Node, new: Split, table: Table, rows: Ints) -> dict[int, Node]:
    """Pairs old branches with new ones: first by the borders that they share, then by the rows."""
    old = node.split
    if old is None or old.attribute != new.attribute:
        return {}
    pairs = branches(old, table, rows).astype(np.int64) * new.n_branches + branches(new, table, rows)
    overlap = np.bincount(pairs, minlength=old.n_branches * new.n_branches).reshape(old.n_branches, -1)
    new_borders = _borders(new)
    matches = [
        (len(borders & new_borders[n]), overlap[o, n], o, n)
        for o, borders in enumerate(_borders(old))
        for n in range(new.n_branches)
        if overlap[o, n] or borders & new_borders[n]
    ]
    kept: dict[int, Node] = {}
    taken = set()
    for _, _, o, n in sorted(matches, reverse=True):
        if n not in kept and o not in taken:
            kept[n] = node.children[o]
            taken.add(o)
    return kept


def _borders(split: Split) -> list[set[object]]:
    bounds = (-math.inf, *split.cuts, math.inf)
    borders: list[set[object]] = [{frozenset(group)} for group in split.groups] or [
        {("from", bounds[branch]), ("to", bounds[branch + 1])} for branch in range(split.n_value_branches)
    ]
    borders.append({"missing"})
    return borders[: split.n_branches]


def remove_split(tree: Tree, path: Path) -> Tree:
    """Backtracks: the node becomes an open leaf."""
    return tree.with_subtree(path, replace(as_leaf(tree.root.at(path), tree.costs), open=True, origin="hand"))


def assign_class(tree: Tree, path: Path, label: int) -> Tree:
    """Makes the node a leaf with a class picked by hand, which is locked."""
    return tree.with_subtree(path, replace(as_leaf(tree.root.at(path)), label=label, lock="all", origin="hand"))


def finish_open_leaves(tree: Tree) -> Tree:
    """Settles every open leaf on its majority class."""

    def finished(_: int, node: Node, children: tuple[Node, ...]) -> Node:
        if node.open and not children:
            return replace(node, open=False) if node.lock else as_leaf(node, tree.costs)
        return node if children == node.children else replace(node, children=children)

    return replace(tree, root=tree.root.rebuilt(finished))


def set_lock(tree: Tree, path: Path, lock: Lock | None) -> Tree:
    return tree.with_subtree(path, replace(tree.root.at(path), lock=lock))


def set_note(tree: Tree, path: Path, note: str) -> Tree:
    """An empty note removes the node's."""
    return replace(tree, root=tree.root.with_subtree(path, replace(tree.root.at(path), note=note)))


def set_costs(tree: Tree, costs: Costs | None, unweighted: Table) -> Tree:
    """Labels that are not locked become the cheapest. Costs take the place of class weights, which would multiply."""
    return set_class_weights(replace(tree, costs=costs), None if costs else tree.class_weights, unweighted)


def set_class_weights(tree: Tree, weights: tuple[float, ...] | None, unweighted: Table) -> Tree:
    """Labels that are not locked follow the weighted majority."""
    root = recount(tree.root, unweighted.weighted_by_class(weights), unweighted.all_rows(), tree.costs)
    return replace(tree, root=root, class_weights=weights)
