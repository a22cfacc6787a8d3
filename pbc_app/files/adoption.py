"""Fits a stored tree to the table that it is opened on."""

from dataclasses import replace
from typing import cast

from learners.models import Model, header_of, used_attributes
from learners.rules import RuleList
from learners.table import Table
from learners.tree import Node, Tree


def fits(tree: Tree, table: Table) -> bool:
    """Whether the table, as it was read, has the tree's target, classes and columns."""
    offered = [replace(a, levels=()) if a.kind == "nominal" else a for a in table.attributes]
    is_plain = not tree.target_bins and not tree.target_aliases
    has_classes = tree.target == table.target and set(tree.classes) <= set(table.classes)
    return is_plain and has_classes and all(attribute in offered for attribute in used_attributes(tree))


def with_target_of[M: Model](model: M, reading: Tree) -> M:
    """`model` with the bins and aliases by which its target was read, so that new data is read alike."""
    header = replace(header_of(model), target_bins=reading.target_bins, target_aliases=reading.target_aliases)
    return cast(M, header if isinstance(model, Tree) else replace(cast(RuleList, model), header=header))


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
    weights = tree.class_weights and tuple(1.0 if place is None else tree.class_weights[place] for place in places)
    adopted = replace(tree, root=tree.root.rebuilt(reordered), classes=table.classes, attributes=table.attributes)
    return replace(adopted, costs=costs, class_weights=weights)
