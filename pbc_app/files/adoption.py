"""Fits a stored tree to the table that it is opened on."""

from dataclasses import replace

from learners.errors import InputError
from learners.models import used_attributes
from learners.table import Table
from learners.tree import Node, Tree


def adopt(tree: Tree, table: Table) -> Tree:
    """`tree` with the table's attributes and its order of classes. Labels and counts stay as stored.

    The table must have been read for this tree, so that it has the tree's classes and column kinds.
    """
    for attribute in used_attributes(tree):
        if table.attribute(attribute.name).kind != attribute.kind:
            raise InputError(f"The tree needs column {attribute.name!r} to be {attribute.kind}.")
    places = [tree.classes.index(name) if name in tree.classes else None for name in table.classes]

    def reordered(_: int, node: Node, children: tuple[Node, ...]) -> Node:
        weighted = node.weighted_counts
        return replace(
            node,
            label=table.classes.index(tree.classes[node.label]),
            counts=tuple(0 if place is None else node.counts[place] for place in places),
            weighted_counts=weighted and tuple(0.0 if place is None else weighted[place] for place in places),
            children=children,
        )

    costs = tree.costs and tuple(
        tuple(float(i != j) if a is None or p is None else tree.costs[a][p] for j, p in enumerate(places))
        for i, a in enumerate(places)
    )
    return replace(tree, root=tree.root.rebuilt(reordered), classes=table.classes, attributes=table.attributes, costs=costs)
