"""Imports a fitted scikit-learn tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from learners.errors import InputError
from learners.estimators.base import positional_names
from learners.spelling import spell
from learners.table import Attribute
from learners.tree import Node, Split, Tree


def tree_from_sklearn(estimator: Any, feature_names: Sequence[str] | None = None, target: str = "class") -> Tree:
    """A tree that predicts as the fitted DecisionTreeClassifier does, for every input."""
    check_is_fitted(estimator)
    if not hasattr(estimator, "tree_") or not hasattr(estimator, "classes_") or estimator.n_outputs_ != 1:
        raise InputError("Only a decision tree classifier with one output can be imported.")
    if np.any(getattr(estimator, "is_categorical_", None)):
        raise InputError("A tree with categorical features cannot be imported; one-hot encode them instead.")
    if feature_names is None:
        feature_names = getattr(estimator, "feature_names_in_", positional_names(estimator.n_features_in_))
    if not len(set(feature_names)) == len(feature_names) == estimator.n_features_in_:
        raise InputError(f"The tree needs {estimator.n_features_in_} distinct feature names.")
    source = estimator.tree_
    weights = source.value[:, 0] * source.weighted_n_node_samples[:, None]
    is_weighted = not np.array_equal(source.weighted_n_node_samples, source.n_node_samples)
    nodes: dict[int, Node] = {}
    for index in reversed(range(source.node_count)):
        split, children = None, tuple[Node, ...]()
        if source.children_left[index] >= 0:
            children = (nodes[source.children_left[index]], nodes[source.children_right[index]])
            cuts = (_float64_cut(source.threshold[index]),) if np.isfinite(source.threshold[index]) else ()
            missing = int(not source.missing_go_to_left[index])
            split = Split(str(feature_names[source.feature[index]]), cuts, missing=missing)
        # scikit-learn keeps a node's number of rows, but only its weighted class shares.
        counts = np.diff(np.rint(np.cumsum(source.value[index, 0]) * source.n_node_samples[index]), prepend=0)
        if children:
            counts = np.add(children[0].counts, children[1].counts)
        weighted = tuple(weights[index].tolist()) if is_weighted else None
        label = int(source.value[index, 0].argmax())
        nodes[index] = Node(label, tuple(map(int, counts)), split, children, weighted, "learned", id=index)
    attributes = tuple(Attribute(str(name)) for name in feature_names)
    return Tree(nodes[0], target, tuple(map(spell, estimator.classes_)), attributes)


def _float64_cut(threshold: float) -> float:
    """scikit-learn rounds a value to float32 before comparing; this cut gives the same answer without that."""
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    border = (float(below) + float(np.nextafter(below, np.float32(np.inf)))) / 2
    return border if np.float32(border) == below else float(np.nextafter(border, -np.inf))
