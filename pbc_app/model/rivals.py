"""What a machine gets from the training rows alone: a greedy tree, a bagged ensemble and a boosted one."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from learners.arrays import Floats, Ints
from learners.counting import recount
from learners.crew import Anytime, Working
from learners.fitting import final_tree
from learners.pruning.error_based import prune_error_based
from learners.settings import Settings
from learners.stakes import Stakes
from learners.table import Table
from learners.task import Task
from learners.tree import Tree

GREEDY, BAGGED, BOOSTED = "Greedy tree", "Bagged trees", "Boosted trees"

_N_TREES = 100
_MOST_ROWS_A_TREE, _MOST_BOOSTED_CELLS = 50_000, 400_000
"""The second counts rows times the trees of a round, of which there is one for each class beyond two."""
_MOST_LEAVES = 4000
_MOST_CATEGORIES = 250
_ROWS_AT_ONCE = 10_000


class _Encoder:
    """Categories become their rank by class mix, so that a cut can part them; the rarest share one."""

    def __init__(self, training: Table) -> None:
        self.is_nominal = [attribute.kind == "nominal" for attribute in training.attributes]
        self._ranks: dict[int, Floats] = {}
        for column in np.flatnonzero(self.is_nominal).tolist():
            is_present, n_levels = ~np.isnan(training.values[column]), len(training.attributes[column].levels)
            codes = training.values[column, is_present].astype(np.int64)
            by_size = np.argsort(np.argsort(-np.bincount(codes, minlength=n_levels), kind="stable"))
            bins = by_size.clip(max=_MOST_CATEGORIES)
            sizes = np.bincount(bins[codes], minlength=_MOST_CATEGORIES + 1)
            leaning = np.bincount(bins[codes], training.labels[is_present], len(sizes)) / sizes.clip(1)
            self._ranks[column] = np.where(sizes, np.argsort(np.argsort(leaning, kind="stable")), np.nan)[bins]
        self._attributes = training.attributes

    def __call__(self, table: Table, rows: Ints) -> Floats:
        encoded = np.empty((len(rows), len(self._attributes)), np.float32)
        for column, attribute in enumerate(self._attributes):
            values = table.values[table.column_of(attribute.name), rows]
            if column in self._ranks:  # A test file numbers its categories in its own way.
                known, ranks = attribute.level_codes, np.append(self._ranks[column], np.nan)
                own = ranks[[*(known.get(level, -1) for level in table.attribute(attribute.name).levels), -1]]
                values = own[np.nan_to_num(values, nan=-1).astype(np.int64)]
            encoded[:, column] = values.clip(-1e30, 1e30)
        return encoded


@dataclass(frozen=True, eq=False)
class Ensemble:
    estimator: Any
    encode: _Encoder
    n_classes: int
    n_leaves: int | None
    summary: str

    def shares(self, table: Table) -> Working[Floats]:
        """Each row's predicted share of each class."""
        shares = np.zeros((len(table), self.n_classes))
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(table)))
            shares[np.ix_(rows, self.estimator.classes_)] = self.estimator.predict_proba(self.encode(table, rows))
            yield
        return shares


@dataclass(frozen=True)
class Training:
    """How far the rival of that name is, and the rival once it is done."""

    name: str
    share: float
    rival: Tree | Ensemble | None = None


def greedy_tree(training: Table, like: Tree) -> Anytime[Training]:
    """C4.5's way, with the costs and class weights of `like`: the best gain at each node, then pruning."""
    yield Training(GREEDY, 0)
    table = training.weighted_by_class(like.class_weights)
    tree = replace(
        like, root=Tree.start(table, like.costs).root, trained_on=training.fingerprint, validation_used=False
    )
    stakes = Stakes(Task.at(tree, (), table))
    settings = Settings("id3", binary=True, min_rows_per_leaf=max(2, len(table) // _MOST_LEAVES))
    grown = yield from final_tree(stakes.task, settings)
    yield Training(GREEDY, 0.5)
    pruned = yield from prune_error_based(replace(stakes.task, start=grown))
    yield Training(GREEDY, 1, tree.with_subtree((), recount(pruned, table, table.all_rows(), like.costs)))


def bagged_trees(training: Table, seed: int) -> Anytime[Training]:
    """A random forest. It grows a few trees at a time, so that it can be stopped."""
    yield Training(BAGGED, 0)
    encode, n_rows = _Encoder(training), len(training)
    encoded, n_drawn = encode(training, training.all_rows()), min(n_rows, _MOST_ROWS_A_TREE)
    # The leaves' class shares would otherwise take gigabytes where there are many classes.
    least = max(1, n_drawn * len(training.classes) // 200_000)
    forest = RandomForestClassifier(max_samples=n_drawn, min_samples_leaf=least, warm_start=True, random_state=seed)
    step = 2 if n_rows > 10_000 else 10
    for n_trees in range(step, _N_TREES + 1, step):
        forest.set_params(n_estimators=n_trees).fit(encoded, training.labels, training.weights)
        yield Training(BAGGED, n_trees / _N_TREES)
    summary = f"A random forest of {_N_TREES} trees, each grown on {n_drawn:,} rows drawn from the training rows."
    n_leaves = sum(int(tree.get_n_leaves()) for tree in forest.estimators_)
    yield Training(BAGGED, 1, Ensemble(forest, encode, len(training.classes), n_leaves, summary))


def boosted_trees(training: Table, seed: int) -> Anytime[Training]:
    yield Training(BOOSTED, 0)
    encode, most = _Encoder(training), max(_MOST_BOOSTED_CELLS // len(training.classes), 50_000)
    rows = np.sort(np.random.default_rng(seed).permutation(len(training))[:most])
    encoded, labels = encode(training, rows), training.labels[rows]
    weights = None if training.weights is None else training.weights[rows] / training.weights[rows].mean()
    # Without the penalty, a class of a few rows makes the steps explode.
    boosting = HistGradientBoostingClassifier(
        l2_regularization=1.0,
        categorical_features=encode.is_nominal,
        early_stopping=False,
        warm_start=True,
        random_state=seed,
    )
    for n_rounds in range(10, _N_TREES + 1, 10):
        boosting.set_params(max_iter=n_rounds).fit(encoded, labels, weights)
        yield Training(BOOSTED, n_rounds / _N_TREES)
    summary = f"{_N_TREES} rounds of gradient boosting on {len(rows):,} of the {len(training):,} training rows."
    yield Training(BOOSTED, 1, Ensemble(boosting, encode, len(training.classes), None, summary))
