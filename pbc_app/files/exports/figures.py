"""How well a model does on some rows, each of which counts once."""

import warnings
from dataclasses import dataclass

import numpy as np
lazy from scipy import stats
lazy from sklearn import metrics

from learners.arrays import Floats, Ints
from learners.models import Model, apply
from learners.table import Table
from learners.tree import Tree


@dataclass(frozen=True)
class Figures:
    """`confusion[actual, predicted]` counts rows. A figure that the rows leave undefined is NaN."""

    classes: tuple[str, ...]
    confusion: Ints
    interval: tuple[float, float]
    """Wilson's 95% confidence interval for the accuracy."""
    balanced_accuracy: float
    kappa: float
    precision: Floats
    recall: Floats
    specificity: Floats


def figures_on(model: Model, table: Table) -> Figures:
    labels = np.arange(len(table.classes))
    with warnings.catch_warnings(action="ignore"):
        confusion = metrics.confusion_matrix(table.labels, apply(model, table).labels, labels=labels)
    return _figures(table.classes, confusion)


def stored_figures(tree: Tree) -> Figures | None:
    """From the counts in the leaves, if they hold any rows."""
    confusion = np.zeros((len(tree.classes),) * 2, np.int64)
    for node in tree.root.nodes():
        if not node.children:
            confusion[:, node.label] += node.counts
    return _figures(tree.classes, confusion) if confusion.any() else None


def _figures(classes: tuple[str, ...], confusion: Ints) -> Figures:
    pairs = np.nonzero(confusion)
    among = {"labels": np.arange(len(classes)), "sample_weight": confusion[pairs]}
    # scikit-learn warns of each undefined figure, and those are shown as such.
    with warnings.catch_warnings(action="ignore"), np.errstate(invalid="ignore"):
        precision, recall, _, _ = metrics.precision_recall_fscore_support(*pairs, zero_division=np.nan, **among)
        negatives = metrics.multilabel_confusion_matrix(*pairs, **among)[:, 0]
        specificity = negatives[:, 0] / negatives.sum(axis=1)
        balanced = metrics.balanced_accuracy_score(*pairs, sample_weight=confusion[pairs])
        kappa = metrics.cohen_kappa_score(*pairs, **among)
    low, high = stats.binomtest(int(confusion.trace()), int(confusion.sum())).proportion_ci(method="wilson")
    return Figures(classes, confusion, (low, high), balanced, kappa, precision, recall, specificity)
