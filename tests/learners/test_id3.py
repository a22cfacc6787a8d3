import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learners.routing import partition, rows_at
from tests import reference
from tests.tables import fitted, random_table, seeds, table_from


def splits_made(tree, table):
    for path, node in tree.root.walk():
        if node.split:
            rows = rows_at(tree.root, path, table)
            yield rows.tolist(), [part.tolist() for part in partition(node.split, table, rows)]


@given(seeds, st.sampled_from(["gain", "gini"]), st.booleans(), st.sampled_from([1, 1, 3]))
def test_every_split_has_the_greatest_gain(seed, criterion, weighted, least_rows):
    table = random_table(seed, weighted=weighted)
    for rows, parts in splits_made(fitted(table, criterion=criterion, min_rows_per_leaf=least_rows), table):
        allowed = [p for p in reference.all_partitions(table, rows) if min(map(len, p)) >= least_rows]
        assert min(map(len, parts)) >= least_rows
        assert (
            reference.gain(table, parts, criterion)
            > max((reference.gain(table, p, criterion) for p in allowed), default=0) - 1e-9
        )


@given(seeds)
def test_two_groups_are_the_best_subset_for_two_classes_or_few_categories(seed):
    table = random_table(seed, 25)
    for rows, parts in splits_made(fitted(table, binary=True), table):
        assert len(parts) == 2
        if len(table.classes) == 2 or "town" not in [attribute.name for attribute in table.attributes]:
            best = max(reference.gain(table, p) for p in reference.all_partitions(table, rows, binary=True))
            assert reference.gain(table, parts) == pytest.approx(best, abs=1e-9)


@settings(max_examples=25)
@given(seeds, st.sampled_from([2, 3]))
def test_id3_k_leaves_the_least_entropy_k_levels_down(seed, k):
    table = random_table(seed, 22 if k == 2 else 11)
    for rows, parts in splits_made(fitted(table, k=k), table):
        left = sum(reference.entropy_k(table, part, k - 1) for part in parts)
        assert left == pytest.approx(reference.entropy_k(table, rows, k), abs=1e-5)


def test_columns_with_many_values_are_tallied_alike():
    random = np.random.default_rng(0)
    x = random.permutation(9000) / 7
    tree = fitted(table_from(noise=random.normal(size=9000), x=x, y=(x > 500) & (x <= 1100)))
    assert sorted(node.split.cuts[0] for node in tree.root.nodes() if node.split) == pytest.approx(
        [500, 1100], abs=0.14
    )


def test_thousands_of_categories_fall_into_two_groups():
    codes = np.random.default_rng(0).integers(3000, size=12_000)
    tree = fitted(table_from(code=[f"c{code}" for code in codes], y=codes % 3 == 0), binary=True)
    assert (tree.root.n_leaves, tree.root.errors) == (2, 0)


def test_gain_ratio_passes_over_an_id_column():
    table = table_from(
        name=list("abcdefghijkl"), sign=list("pppppqqqqqqq"), noise=list("uv" * 6), y=list("aaaaaabbbbbb")
    )
    assert fitted(table).root.split.attribute == "name"
    assert fitted(table, criterion="gain-ratio").root.split.attribute == "sign"


def test_early_stopping():
    table = table_from(x=np.arange(8.0), y=list("aaaababb"))
    assert max(len(path) for path, _ in fitted(table, max_depth=2).root.walk()) == 2
    bits = reference.gain(table, [[0, 1, 2, 3], [4, 5, 6, 7]]) / 8 / math.log(2)
    assert fitted(table, min_gain=bits + 0.01).root.n_leaves == 1
    assert fitted(table, min_gain=bits - 0.01).root.n_leaves == 2


def test_sid3_draws_in_proportion_to_gain_and_the_random_generator_evenly():
    table = table_from(
        strong=list("pppppqqqqqqq"), weak=list("ppppqqppqqqq"), none=list("pq" * 6), y=list("aaaaaabbbbbb")
    )
    gains = np.array([reference.gain(table, *reference.partitions(table, list(range(12)), c)) for c in range(3)])
    for learner, expected in (("sid3", gains / gains.sum()), ("rtg", [1 / 3] * 3)):
        drawn = Counter(fitted(table, learner, seed=seed, max_depth=1).root.split.attribute for seed in range(400))
        assert [drawn[name] / 400 for name in ("strong", "weak", "none")] == pytest.approx(expected, abs=0.07)


def test_sid3_always_takes_a_split_that_leaves_no_entropy():
    table = table_from(good=list("pppq" + "qqqq"), perfect=list("ppppqqqq"), y=list("aaaabbbb"))
    assert {fitted(table, "sid3", seed=seed).root.split.attribute for seed in range(30)} == {"perfect"}
