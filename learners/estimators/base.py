"""What every estimator shares: checking input, fitting, predicting, and tree JSON."""

from functools import cache
from typing import Any, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state, column_or_1d
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from learners import models
from learners.arrays import Floats, Ints, Records
from learners.catalogue import settings_for
from learners.errors import InputError
from learners.estimators.predictor import Predictor
from learners.fitting import fit
from learners.frames import by_column, plain_numbers, read_frame
from learners.spelling import spell
from learners.table import Attribute, Table
from learners.tree import Costs


class TreeClassifier(ClassifierMixin, BaseEstimator):
    """After `fit`, `model_` is the tree or, with `pruning="rules"`, the rule list."""

    random_state: Any
    class_weight: Any
    costs: Any

    def _learner(self, options: dict[str, Any]) -> str:
        """The learner's name in the catalogue. It takes out of `options` the parameters that decided that."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    @property
    def model_(self) -> models.Model:
        return self._predictor.model

    @model_.setter
    def model_(self, model: models.Model) -> None:
        self._predictor = Predictor(model)

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        options = {name: getattr(self, name) for name in _learner_parameters(cast("Any", type(self)))}
        is_number = isinstance(self.random_state, int | np.integer)
        seed = int(self.random_state if is_number else check_random_state(self.random_state).randint(2**31))
        settings = settings_for(self._learner(options), seed=seed, **options)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        data = self._checked(X, reset=True)
        if isinstance(data, pd.DataFrame):
            attributes, values = read_frame(data)
        else:
            attributes, values = tuple(map(Attribute, positional_names(data.shape[1]))), by_column(data)
        target = str(getattr(y, "name", None) or "class")
        labels = self._encode_classes(y)
        if len(labels) != len(data):
            raise InputError(f"X and y have inconsistent numbers of samples: {len(data)} and {len(labels)}.")
        names = tuple(map(spell, self.classes_))
        classes = names if len(set(names)) == len(names) else tuple(map(str, self.classes_))
        table = self._weighted(Table(attributes, values, labels, classes, target), sample_weight)
        self.model_ = fit(table, settings, costs=self._checked_costs())
        return self

    def _checked(self, X: Any, reset: bool) -> pd.DataFrame | Records:
        """A frame, or an array if all is numbers and no column has a name."""
        # scikit-learn's checks take longer than a small tree does, so plainly valid input is spared them.
        is_array = type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "fiu"
        if is_array and not hasattr(self, "feature_names_in_") and (reset or X.shape[1] == self.n_features_in_):
            self.n_features_in_: int = X.shape[1]
            return np.asarray(X)
        if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):
            X = X.to_pandas()
        if isinstance(X, list) and X and isinstance(X[0], list | tuple):
            X = np.array(X, object)  # NumPy would turn numbers that stand beside text into text.
        if not isinstance(X, pd.DataFrame):
            X = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
            if X.dtype.kind in "fiu":
                return np.asarray(X)
            return pd.DataFrame(X, columns=self._names(X, reset))
        if reset and 0 in X.shape:
            raise InputError(f"The table is empty: it has {X.shape[0]} rows and {X.shape[1]} columns.")
        names = X.columns.tolist()
        if all(type(name) is str for name in names) and (reset or hasattr(self, "feature_names_in_")):
            if reset:
                self.feature_names_in_, self.n_features_in_ = np.array(names, object), len(names)
            return X
        validate_data(self, X, reset=reset, skip_check_array=True)
        return X if reset and hasattr(self, "feature_names_in_") else X.set_axis(self._names(X, reset), axis=1)

    def _names(self, X: Any, reset: bool) -> list[str]:
        return positional_names(X.shape[1]) if reset else self._predictor.names

    def _encode_classes(self, y: ArrayLike) -> Ints:
        column: Any = y.array if isinstance(y, pd.Series) and not isinstance(y.dtype, np.dtype) else np.asarray(y)
        if column.ndim != 1:
            column = column_or_1d(column, warn=True)
        if column.dtype.kind in "iub" and isinstance(column, np.ndarray):
            self.classes_ = np.unique(column)
            return np.asarray(self.classes_.searchsorted(column), np.int32)
        codes, distinct = pd.factorize(column)
        if (unknown := np.flatnonzero(codes < 0)).size:
            raise InputError(f"The target y contains NaN: {len(unknown)} rows have no class, first row {unknown[0]}.")
        distinct = np.asarray(distinct)
        if distinct.dtype.kind not in "iubU" and not all(type(name) is str for name in distinct):
            distinct = pd.Series(distinct).infer_objects().to_numpy()
            check_classification_targets(distinct[codes])
        order = distinct.argsort()
        self.classes_ = distinct[order]
        return np.asarray(order.argsort().take(codes), np.int32)

    def _checked_costs(self) -> Costs | None:
        if self.costs is None:
            return None
        size = len(self.classes_)
        try:
            costs = np.array(self.costs, np.float64)
        except TypeError, ValueError:
            costs = np.empty(0)
        if costs.shape != (size, size) or not (np.isfinite(costs) & (costs >= 0)).all():
            raise InputError(f"costs must be {size} rows of {size} finite numbers, none negative, for {size} classes.")
        return tuple(map(tuple, costs.tolist()))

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

    def _reached(self, X: ArrayLike) -> Ints:
        if not hasattr(self, "_predictor"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call 'fit' first.")
        data, predictor = self._checked(X, reset=False), self._predictor
        if not isinstance(data, pd.DataFrame):
            return predictor.reached_by_numbers(data)
        is_alike = predictor.takes_numbers and data.columns.tolist() == predictor.names
        numbers = plain_numbers(data) if is_alike else None
        return predictor.reached_by_frame(data) if numbers is None else predictor.reached_by_numbers(numbers)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        reached = self._reached(X)
        return np.asarray(self.classes_.take(self._predictor.labels.take(reached)))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The (weighted) class shares of the training rows in each row's leaf."""
        reached = self._reached(X)
        return self._predictor.probabilities.take(reached, axis=0)

    def apply(self, X: ArrayLike) -> Ints:
        """The id of each row's leaf."""
        reached = self._reached(X)
        return self._predictor.leaf_ids.take(reached)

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


@cache
def _learner_parameters(estimator: Any) -> list[str]:
    return [name for name in estimator._get_param_names() if name not in ("class_weight", "costs", "random_state")]


def positional_names(n_columns: int) -> list[str]:
    return [f"x{column}" for column in range(n_columns)]
