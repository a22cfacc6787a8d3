"""How well a model does on some rows, each of which counts once."""

from dataclasses import replace

import numpy as np

from learners.metrics import Figures, Tally, figures_of
from learners.models import Model, apply
from learners.table import Table
from learners.tree import Tree


def figures_on(model: Model, table: Table) -> Figures:
    return figures_of(Tally.of(apply(model, table), replace(table, weights=None)))


def stored_figures(tree: Tree) -> Figures | None:
    """From the counts in the leaves, if they hold any rows."""
    leaves = [node for node in tree.root.nodes() if not node.children]
    counts, labels = np.array([leaf.counts for leaf in leaves]), np.array([leaf.label for leaf in leaves])
    weights = counts.astype(np.float64)
    return figures_of(Tally(counts, weights, weights.sum(axis=1), labels, weights)) if counts.any() else None
