"""The other tools, set up so that each has its best chance."""

import numpy as np
from licketysplit import LicketySPLITClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier

from learners.arrays import Floats, Ints
from learners.table import Table


def one_hot(table: Table) -> Floats:
    """Categories as 0/1 columns (one column for a bit); numbers as they are, NaN included."""
    columns = []
    for attribute, values in zip(table.attributes, table.values, strict=True):
        if attribute.has_categories:
            is_bit = attribute.levels == ("0", "1")
            columns += [values == code for code in range(is_bit, len(attribute.levels))]
        else:
            columns.append(values)
    return np.column_stack(columns).astype(np.float64)


def pruned_by_cross_validation(table: Table, seed: int = 0) -> DecisionTreeClassifier:
    """scikit-learn's tree with the best of 20 cost-complexity prunings under 5-fold cross-validation."""
    rows, tree = one_hot(table), DecisionTreeClassifier(random_state=seed)
    alphas = np.unique(tree.cost_complexity_pruning_path(rows, table.labels).ccp_alphas)
    grid = np.geomspace(
        alphas[-1], alphas[alphas > 1e-9][0] / 2, 20
    )  # Descending, so that ties go to the smaller tree.
    search = GridSearchCV(tree, {"ccp_alpha": grid}, cv=KFold(5, shuffle=True, random_state=seed), n_jobs=-1)
    return search.fit(rows, table.labels).best_estimator_


class Lickety:
    """LicketySPLIT with lookahead 2, on one-hot categories and the cuts of two scikit-learn trees of 40 leaves."""

    def __init__(self, table: Table, leaf_cost: float, depth: int) -> None:
        rows = np.nan_to_num(one_hot(table), nan=-1e9)
        is_bit = np.isin(rows, (0, 1)).all(axis=0)
        cuts = {(int(column), 0.5) for column in np.flatnonzero(is_bit)}
        for criterion in () if is_bit.all() else ("gini", "entropy"):
            guide = DecisionTreeClassifier(criterion=criterion, max_leaf_nodes=40, random_state=0).fit(
                rows, table.labels
            )
            cuts |= {
                (int(c), float(t)) for c, t in zip(guide.tree_.feature, guide.tree_.threshold, strict=True) if c >= 0
            }
        self._columns, self._thresholds = map(list, zip(*sorted(cuts), strict=True))
        self._model = LicketySPLITClassifier(lambda_leaf=leaf_cost / len(table), depth_budget=depth, lookahead_k=2)
        self._model.fit(self._bits(table), table.labels)

    def _bits(self, table: Table) -> Ints:
        return (np.nan_to_num(one_hot(table), nan=-1e9)[:, self._columns] > self._thresholds).astype(np.uint8)

    @property
    def n_leaves(self) -> int:
        return len(self._model.leaf_paths())

    def errors(self, table: Table) -> int:
        return int((self._model.predict(self._bits(table)) != table.labels).sum())
