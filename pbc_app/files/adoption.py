"""Fits a stored tree to the table that it is opened on."""

from dataclasses import replace

from learners.models import used_attributes
from learners.table import Table
from learners.tree import Node, Tree


def fits(tree: Tree, table: Table) -> bool:
    """Whether the table, as it was read, has the tree's target, classes and columns."""
    offered = [replace(a, levels=()) if a.kind == "nominal" else a for a in table.attributes]
    is_plain = not tree.target_bins and not tree.target_aliases
    has_classes = tree.target == table.target and set(tree.classes) <= set(table.classes)
    return is_plain and has_classes and all(attribute in offered for attribute in used_attributes(tree))


def adopt(tree: Tree, table: Table) -> Tree:
    """`tree` with the attributes and the order of classes of a table that it fits, or that was read for it.

    Labels and counts stay as stored.
    """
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
    return replace(
        tree, root=tree.root.rebuilt(reordered), classes=table.classes, attributes=table.attributes, costs=costs
    )
