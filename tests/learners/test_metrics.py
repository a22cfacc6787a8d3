"""The figures from tallies equal those that plain code, and scikit-learn, get from the rows one by one."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from learners.metrics import Tally, figures_of, ranking_of
from learners.scoring import accuracy, predict
from tests.tables import random_hand_tree, random_table, seeds, table_from


def judged(seed, weighted):
    table = random_table(seed, 80, weighted)
    root = random_hand_tree(table, seed).root
    # Other rows than those that made the labels, so that classes go missing and are never predicted.
    rows = table.take(np.random.default_rng(seed).integers(len(table), size=max(1, len(table) // 2)))
    return root, rows, predict(root, rows), np.ones(len(rows)) if rows.weights is None else rows.weights


def share(weights, among, holds):
    return weights[among & holds].sum() / weights[among].sum() if among.any() else np.nan


@pytest.mark.filterwarnings("error")
@given(seeds, st.booleans())
def test_each_figure_equals_its_definition(seed, weighted):
    root, table, prediction, weights = judged(seed, weighted)
    actual, predicted, labels = table.labels, prediction.labels, range(len(table.classes))
    costs = tuple(tuple(float(a != p) * (1 + 2 * a + p) for p in labels) for a in labels)
    figures = figures_of(Tally.of(prediction, table), costs)
    assert figures.confusion.tolist() == [[sum((actual == a) & (predicted == p)) for p in labels] for a in labels]
    assert figures.accuracy == pytest.approx(np.average(actual == predicted, weights=weights))
    cost = np.average([costs[a][p] for a, p in zip(actual, predicted, strict=True)], weights=weights)
    assert figures.cost == pytest.approx(cost) == accuracy(root, table, costs=costs).cost
    for label in labels:
        is_own, is_given = actual == label, predicted == label
        expected = (
            share(weights, is_given, is_own),
            share(weights, is_own, is_given),
            share(weights, ~is_own, ~is_given),
        )
        found = figures.precision[label], figures.recall[label], figures.specificity[label]
        assert found == pytest.approx(expected, nan_ok=True)
    assert figures.never_predicted == sorted(set(actual) - set(predicted))
    with warnings.catch_warnings(action="ignore"):
        balanced = metrics.balanced_accuracy_score(actual, predicted, sample_weight=weights)
        kappa = metrics.cohen_kappa_score(actual, predicted, sample_weight=weights)
    assert (figures.balanced_accuracy, figures.kappa) == pytest.approx((balanced, kappa), nan_ok=True, abs=1e-9)


@given(seeds, st.booleans())
def test_auc_and_ks_equal_a_count_of_pairs_and_a_try_of_every_threshold(seed, weighted):
    _, table, prediction, weights = judged(seed, weighted)
    scores, is_own = prediction.probabilities[:, 0].round(12), table.labels == 0
    ranking = ranking_of(Tally.of(prediction, table), 0)
    if is_own.all() or not is_own.any():
        assert ranking is None
        return
    wins = (1 + np.sign(scores[is_own, None] - scores[~is_own])) / 2
    assert ranking.auc == pytest.approx(np.average(wins, weights=np.outer(weights[is_own], weights[~is_own])))
    gaps = [share(weights, is_own, scores >= cut) - share(weights, ~is_own, scores >= cut) for cut in scores]
    assert ranking.ks == pytest.approx(max(map(abs, gaps)))
    is_top = scores == scores.max()
    lift = share(weights, is_top, is_own) / np.average(is_own, weights=weights)
    assert ranking.lift(np.array([np.average(is_top, weights=weights) / 2, 1])) == pytest.approx([lift, 1])


@given(seeds)
def test_the_interval_is_wilsons(seed):
    _, table, prediction, _ = judged(seed, False)
    figures = figures_of(Tally.of(prediction, table))
    expected = stats.binomtest(figures.n_correct, len(table)).proportion_ci(method="wilson")
    assert figures.interval == pytest.approx(tuple(expected))


def test_large_weights_do_not_pass_for_more_rows():
    table = table_from(x=[0.0] * 40, y=list("aaab" * 10))
    prediction = predict(random_hand_tree(table, 0, n_splits=0).root, table)
    plain, heavy, uneven = (
        figures_of(Tally.of(prediction, table.with_weights(np.array(weights, float)))).interval
        for weights in ([1] * 40, [5000] * 40, [90] * 4 + [1] * 36)
    )
    assert heavy == pytest.approx(plain) and uneven[0] < plain[0] < plain[1] < uneven[1]
