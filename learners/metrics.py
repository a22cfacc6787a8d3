"""The figures that judge a classifier.

Rows that get the same answer are tallied first, and scikit-learn takes the tallies as sample weights. So the work
grows with the leaves, not with the rows.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
lazy from sklearn import metrics

from learners.arrays import Floats, Ints
from learners.scoring import Prediction, cost_matrix
from learners.table import Table
from learners.tree import Costs

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, eq=False)
class Tally:
    """`counts[answer, class]` are the rows of each class that get an answer: a leaf's label and class shares.

    `weights` holds their weight, or the counts again. `squares` is the sum of each answer's squared row weights.
    """

    counts: Ints
    weights: Floats
    squares: Floats
    labels: Ints
    shares: Floats

    @classmethod
    def of(cls, prediction: Prediction, table: Table) -> Tally:
        return cls.of_answers(prediction.reached, prediction.node_labels, prediction.node_shares, table)

    @classmethod
    def of_answers(cls, answers: Ints, labels: Ints, shares: Floats, table: Table) -> Tally:
        """`answers` gives each row's place in `labels` and `shares`. The table may have further classes."""
        shape = len(labels), len(table.classes)
        cells = answers.astype(np.int64) * shape[1] + table.labels
        counts = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        weights = np.bincount(cells, table.weights, counts.size).reshape(shape).astype(np.float64)
        squares = np.bincount(answers, None if table.weights is None else table.weights**2, shape[0]).astype(np.float64)
        return cls(counts, weights, squares, labels, np.pad(shares, ((0, 0), (0, shape[1] - shares.shape[1]))))


@dataclass(frozen=True, eq=False)
class Figures:
    """`confusion[actual, predicted]` counts rows. The rest goes by their weight; what is undefined is NaN."""

    confusion: Ints
    weighted_confusion: Floats
    accuracy: float
    interval: tuple[float, float]
    balanced_accuracy: float
    kappa: float
    cost: float | None
    """For an average row, if there are costs."""
    precision: Floats
    recall: Floats
    specificity: Floats

    @property
    def n_rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def n_correct(self) -> int:
        return int(self.confusion.trace())

    @property
    def never_predicted(self) -> list[int]:
        """Classes that the rows have, and that no row is given."""
        return np.flatnonzero(self.confusion.any(axis=1) & ~self.confusion.any(axis=0)).tolist()


def wilson_interval(shares: Floats, weights: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """95% intervals for shares of rows with these sums of weights and squared weights, by Kish's effective size."""
    with np.errstate(invalid="ignore", divide="ignore"):
        pull = _Z**2 * squares / weights**2
    middle, half = shares + pull / 2, np.sqrt(pull * shares * (1 - shares) + pull**2 / 4)
    return np.where(shares == 0, 0, (middle - half) / (1 + pull)), np.where(
        shares == 1, 1, (middle + half) / (1 + pull)
    )


def figures_of(tally: Tally, costs: Costs | None = None) -> Figures:
    n_classes = tally.counts.shape[1]
    confusion, weighted = np.zeros((n_classes, n_classes), np.int64), np.zeros((n_classes, n_classes))
    np.add.at(confusion.T, tally.labels, tally.counts)
    np.add.at(weighted.T, tally.labels, tally.weights)
    pairs, total = np.nonzero(weighted), weighted.sum()
    among = {"labels": np.arange(n_classes), "sample_weight": weighted[pairs]}
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        *pairs, average=None, zero_division=np.nan, **among
    )
    negatives = metrics.multilabel_confusion_matrix(*pairs, **among)[:, 0]
    has_negatives = confusion.sum(axis=1) < confusion.sum()
    specificity = np.divide(negatives[:, 0], negatives.sum(axis=1), np.full(n_classes, np.nan), where=has_negatives)
    # Undefined cases are kept from scikit-learn: it would warn, and a thread cannot mute warnings safely.
    kappa = metrics.cohen_kappa_score(*pairs, **among) if len(np.union1d(*pairs)) > 1 else math.nan
    accuracy = metrics.accuracy_score(*pairs, sample_weight=weighted[pairs])
    low, high = wilson_interval(*map(np.array, (accuracy, total, tally.squares.sum())))
    cost = None if costs is None else float((weighted * cost_matrix(costs, n_classes)).sum() / total)
    overall = accuracy, (float(low), float(high)), float(np.nanmean(recall)), kappa, cost
    return Figures(confusion, weighted, *overall, precision, recall, specificity.clip(0, 1))


@dataclass(frozen=True, eq=False)
class Ranking:
    """How well a class's predicted share puts its rows first. Each point takes in the rows of one more share."""

    false_positive: Floats
    true_positive: Floats
    prevalence: float
    auc: float

    @property
    def taken(self) -> Floats:
        """The share of all rows."""
        return self.prevalence * self.true_positive + (1 - self.prevalence) * self.false_positive

    @property
    def widest(self) -> int:
        """The point at which the class and the other rows are furthest apart."""
        return int(np.abs(self.true_positive - self.false_positive).argmax())

    @property
    def ks(self) -> float:
        return float(abs(self.true_positive[self.widest] - self.false_positive[self.widest]))

    def lift(self, taken: Floats) -> Floats:
        """How many times as common the class is in the first rows as in all. Tied rows are taken evenly."""
        return np.asarray(np.interp(taken, self.taken, self.true_positive) / taken)

    @property
    def top_lift(self) -> float:
        """In the first tenth of the rows."""
        return float(self.lift(np.array(0.1)))


def ranking_of(tally: Tally, label: int) -> Ranking | None:
    """None unless the rows have both that class and another."""
    own, others = tally.weights[:, label], np.delete(tally.weights, label, axis=1).sum(axis=1)
    if not own.any() or not others.any():
        return None
    weights, is_own = np.append(own, others), np.repeat([1, 0], len(own))
    held = weights > 0
    # Equal shares must stay tied, whatever the rounding of the weights behind them.
    scores = np.tile(tally.shares[:, label].round(12), 2)
    false_positive, true_positive, _ = metrics.roc_curve(
        is_own[held], scores[held], sample_weight=weights[held], drop_intermediate=False
    )
    auc = float(metrics.auc(false_positive, true_positive))
    return Ranking(false_positive, true_positive, float(own.sum() / weights.sum()), auc)
