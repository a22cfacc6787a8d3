"""Decision trees and their learners. The estimators are imported on first use, as scikit-learn is slow to load."""

from learners.errors import InputError
lazy from learners.estimators.classifiers import CompactTreeClassifier, ID3Classifier, IIDTClassifier, LSID3Classifier
lazy from learners.estimators.from_sklearn import tree_from_sklearn
lazy from learners.tree_json import tree_from_json, tree_to_json

__all__ = [
    "CompactTreeClassifier",
    "ID3Classifier",
    "IIDTClassifier",
    "InputError",
    "LSID3Classifier",
    "tree_from_json",
    "tree_from_sklearn",
    "tree_to_json",
]
