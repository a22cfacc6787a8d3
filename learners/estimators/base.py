"""What every estimator shares: checking input, fitting, predicting, and tree JSON."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from learners import models
from learners.arrays import Floats, Ints
from learners.catalogue import settings_for
from learners.errors import InputError
from learners.fitting import fit
from learners.frames import read_frame, unlabelled_table
from learners.scoring import Prediction
from learners.spelling import spell
from learners.table import Attribute, Table


class TreeClassifier(ClassifierMixin, BaseEstimator):
    """After `fit`, `model_` is the tree or, with `pruning="rules"`, the rule list."""

    random_state: Any
    class_weight: Any

    def _learner(self, options: dict[str, Any]) -> str:
        """The learner's name in the catalogue. It takes out of `options` the parameters that decided that."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        options = self.get_params()
        del options["class_weight"]
        seed = int(check_random_state(options.pop("random_state")).randint(2**31))
        is_number = isinstance(self.random_state, int | np.integer)
        settings = settings_for(self._learner(options), seed=int(self.random_state) if is_number else seed, **options)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        data = self._checked(X, reset=True)
        if isinstance(data, pd.DataFrame):
            attributes, values = read_frame(data)
        else:
            attributes, values = (tuple(Attribute(name) for name in positional_names(data.shape[1])), data.T.copy())
        target = str(getattr(y, "name", None) or "class")
        labels = self._encode_classes(y)
        check_consistent_length(data, labels)
        names = tuple(map(spell, self.classes_))
        classes = names if len(set(names)) == len(names) else tuple(map(str, self.classes_))
        table = Table(attributes, values, labels, classes, target)
        self.model_ = fit(self._weighted(table, sample_weight), settings)
        return self

    def _checked(self, X: Any, reset: bool) -> pd.DataFrame | Floats:
        """A frame, or an array if all is numbers and no column has a name."""
        if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):
            X = X.to_pandas()
        if isinstance(X, list) and X and isinstance(X[0], list | tuple):
            X = np.array(X, object)  # NumPy would turn numbers that stand beside text into text.
        if not isinstance(X, pd.DataFrame):
            X = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
            if X.dtype.kind in "fiu":
                return np.asarray(X, np.float64)
            return pd.DataFrame(X, columns=self._names(X, reset))
        if reset and 0 in X.shape:
            raise InputError(f"The table is empty: it has {X.shape[0]} rows and {X.shape[1]} columns.")
        if not reset and hasattr(self, "feature_names_in_") and all(isinstance(name, str) for name in X):
            return X
        validate_data(self, X, reset=reset, skip_check_array=True)
        return X if reset and hasattr(self, "feature_names_in_") else X.set_axis(self._names(X, reset), axis=1)

    def _names(self, X: Any, reset: bool) -> list[str]:
        return positional_names(X.shape[1]) if reset else [a.name for a in models.header_of(self.model_).attributes]

    def _encode_classes(self, y: ArrayLike) -> Ints:
        column = np.asarray(y)
        if column.ndim != 1:
            column = column_or_1d(column, warn=True)
        if (unknown := np.flatnonzero(pd.isna(column))).size:
            raise InputError(f"The target y contains NaN: {len(unknown)} rows have no class, first row {unknown[0]}.")
        if column.dtype == object:
            column = pd.Series(column).infer_objects().to_numpy()
        if column.dtype.kind not in "iub":
            check_classification_targets(column)
        self.classes_, labels = np.unique(column, return_inverse=True)
        return labels.astype(np.int32)

    def _weighted(self, table: Table, sample_weight: ArrayLike | None) -> Table:
        if sample_weight is None and self.class_weight is None:
            return table
        weights = np.asarray(1.0 if sample_weight is None else sample_weight, np.float64)
        if weights.shape not in ((), table.labels.shape):
            raise InputError(f"sample_weight has shape {weights.shape}, but there are {len(table)} rows.")
        weights = np.broadcast_to(weights, len(table))
        if self.class_weight is not None:
            weights = weights * compute_sample_weight(self.class_weight, self.classes_[table.labels])
        if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise InputError("Each weight must be finite and not negative, and not all may be zero.")
        return table.with_weights(weights)

    def _predict(self, X: ArrayLike) -> Prediction:
        check_is_fitted(self)
        data, header = self._checked(X, reset=False), models.header_of(self.model_)
        if isinstance(data, pd.DataFrame):
            table = models.table_for(self.model_, data)
        elif all(attribute == Attribute(attribute.name) for attribute in header.attributes):
            table = unlabelled_table(header, header.attributes, data.T)
        else:
            table = models.table_for(self.model_, pd.DataFrame(data, columns=self._names(data, reset=False)))
        return models.apply(self.model_, table)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        labels = self._predict(X).labels
        return np.asarray(self.classes_[labels])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The (weighted) class shares of the training rows in each row's leaf."""
        return self._predict(X).probabilities

    def apply(self, X: ArrayLike) -> Ints:
        """The id of each row's leaf."""
        return self._predict(X).leaf_ids

    def get_n_leaves(self) -> int:
        """Leaves that some training row reaches."""
        check_is_fitted(self)
        return models.size_of(self.model_)[0]

    def get_n_nodes(self) -> int:
        check_is_fitted(self)
        return models.size_of(self.model_)[1]

    def to_json(self) -> str:
        """The text of a tree file, which the window and the commands read."""
        check_is_fitted(self)
        return models.model_to_json(self.model_)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """A fitted estimator. Its `classes_` are text, as in the file."""
        estimator = cls()
        estimator.model_ = models.model_from_json(text)
        header = models.header_of(estimator.model_)
        estimator.classes_ = np.array(header.classes, object)
        names = [attribute.name for attribute in header.attributes]
        estimator.n_features_in_ = len(names)
        if names != positional_names(len(names)):
            estimator.feature_names_in_ = np.array(names, object)
        return estimator


def positional_names(n_columns: int) -> list[str]:
    return [f"x{column}" for column in range(n_columns)]
