import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learners import concepts
from learners.catalogue import learn, settings_for
from learners.compact import problem
from learners.compact.frontier import loss_of
from learners.compact.suggest import suggest_compact
from learners.compact.tuning import tune_cuts
from learners.counting import recount
from learners.crew import finish, last
from learners.edits import assign_class, set_split
from learners.fitting import fit
from learners.scoring import accuracy
from learners.settings import Settings
from learners.tree import Split, Tree
from tests import reference
from tests.tables import fitted, outline, random_hand_tree, random_table, seeds, table_from, whole_task


def compact(table, start=None, **options):
    return fitted(table, "compact", start, **{"steps": 4} | options).root


def least_price(table, rows, leaf_cost, depth):
    """The best objective of any binary tree of that depth."""
    labels = table.labels[rows].tolist()
    price = len(labels) - max(map(labels.count, labels)) + leaf_cost
    splits = reference.all_partitions(table, rows, binary=True) if depth and price > 2 * leaf_cost else []
    return min([price, *(sum(least_price(table, part, leaf_cost, depth - 1) for part in parts) for parts in splits)])


@settings(max_examples=30)
@given(seeds, st.sampled_from([0.4, 1.2]))
def test_it_finds_the_optimum_of_a_tiny_table(seed, leaf_cost):
    table = random_table(seed, 10)
    root = compact(table, leaf_cost=leaf_cost, max_depth=2, steps=32)
    assert root.errors + leaf_cost * root.n_leaves <= least_price(table, list(range(len(table))), leaf_cost, 2) + 1e-9


@given(seeds, st.integers(1, 6), st.integers(1, 12), st.integers(0, 3), st.integers(1, 5), st.booleans())
def test_limits_are_obeyed_exactly(seed, leaves, nodes, depth, least_rows, weighted):
    table = random_table(seed, 60, weighted)
    allowed = frozenset(attribute.name for attribute in table.attributes[:2])
    start = fitted(table)
    limits = {"max_leaves": leaves, "max_nodes": nodes, "max_depth": depth, "min_rows_per_leaf": least_rows}
    task = replace(whole_task(start, table), attributes=allowed)
    for root in filter(None, learn(task, settings_for("compact", steps=2, **limits))):
        assert root.n_leaves <= leaves and root.n_nodes <= nodes
        for path, node in root.walk():
            assert len(path) <= depth and (not path or node.n_rows >= least_rows)
            assert not node.split or node.split.attribute in allowed


@given(seeds, st.booleans())
def test_it_is_never_worse_than_its_start(seed, freed):
    table = random_table(seed, 60)
    task = whole_task(random_hand_tree(table, seed), table)
    results = filter(
        None,
        learn(task.freed() if freed else task.with_tunable_cuts(), settings_for("compact", steps=2, leaf_cost=1.5)),
    )
    prices = [root.errors + 1.5 * root.n_leaves for root in (task.start, *results)]
    assert prices == sorted(prices, reverse=True)


def test_a_leaf_limit_is_shared_out_below_locked_splits():
    x, side = np.tile(np.arange(40.0), 2), np.repeat([0.0, 1.0], 40)
    table = table_from(side=side, x=x, y=np.where(side, x // 10 % 2, x == 7))
    root = compact(table, set_split(Tree.start(table), (), Split("side", (0.5,)), table), max_leaves=5, steps=16)
    assert ([child.n_leaves for child in root.children], root.errors) == ([1, 4], 1)


def test_chains_of_cuts_on_one_attribute_become_one_node():
    x = np.arange(100.0)
    root = compact(table_from(x=x, y=x // 25 % 2), max_nodes=5)
    assert root.split.cuts == (24.5, 49.5, 74.5)


def test_costs_decide_splits_and_labels():
    table = table_from(x=[0.0] * 50 + [1.0] * 50, y=["ok"] * 90 + ["sick"] * 10)
    costly = replace(Tree.start(table), costs=((0, 1), (20, 0)))
    assert compact(table).n_leaves == 1
    root = compact(table, costly)
    assert [child.label for child in root.children] == [0, 1] and loss_of(root, whole_task(costly, table)) == 40


@pytest.mark.parametrize(("relevant", "n_rows"), [(5, 200), (8, 3000)])
def test_by_default_parity_is_kept_whole(relevant, n_rows):
    root = fitted(concepts.xor(relevant, relevant, n_rows), "compact").root
    assert accuracy(root, concepts.xor(relevant, relevant, 2000, seed=1)).share > 0.95


def test_by_default_noise_is_not_fitted():
    assert fitted(concepts.xor(1, 9, 300, noise=0.2), "compact").root.n_leaves == 2


def test_a_large_table_is_searched_on_a_sample_but_counted_and_cut_on_all_rows(monkeypatch):
    monkeypatch.setattr(problem, "MOST_ROWS", 500)
    x = np.random.default_rng(0).permutation(5000).astype(float)
    table = table_from(x=x, y=x > 1234)
    root = compact(table)
    assert root.split.cuts == (1234.5,) and outline(root) == outline(recount(root, table, table.all_rows()))


@given(seeds)
def test_tuned_cuts_are_the_best_for_the_subtrees_below(seed):
    table = table_from(x=np.arange(12.0) // 1.5, y=np.random.default_rng(seed).integers(3, size=12))
    tree = set_split(Tree.start(table), (), Split("x", (1.5, 4.5)), table)
    tuned = finish(tune_cuts(whole_task(tree, table), tree.root, lambda _: True))
    for cuts in itertools.combinations(np.arange(7) + 0.5, 2):
        assert len(table) - tuned.errors >= accuracy(replace(tree.root, split=Split("x", cuts)), table).correct


def test_suggestions_rank_the_relevant_attributes_of_xor_first():
    table = concepts.xor(4, 4, 400)
    ranking = last(suggest_compact(whole_task(Tree.start(table), table), Settings(n_jobs=2)))
    assert {(one.split.attribute, one.leaves, one.errors) for one in ranking[:4]} == {
        (f"a{n}", 16, 0) for n in (1, 2, 3, 4)
    }


def test_many_categories_with_gaps_fall_into_two_groups_by_default():
    codes = np.random.default_rng(0).integers(12, size=600)
    root = compact(table_from(town=[f"t{code}" if code else None for code in codes], y=codes % 3 == 0))
    assert (root.n_leaves, root.errors) == (2, 0)


def test_a_tree_that_is_locked_throughout_is_left_as_it_is():
    table = concepts.xor(2, 1, 60)
    tree = set_split(Tree.start(table), (), Split("a1", (0.5,)), table)
    tree = assign_class(assign_class(tree, (0,), 0), (1,), 1)
    root = fit(table, settings_for("compact"), tree).root
    assert (root.split, [child.label for child in root.children], root.n_nodes) == (tree.root.split, [0, 1], 3)


def test_suggestions_for_a_large_table_come_from_a_sample_but_have_exact_cuts(monkeypatch):
    monkeypatch.setattr(problem, "MOST_ROWS", 1000)
    monkeypatch.setattr("learners.compact.suggest._ROWS_LOOKED_AHEAD", 300)
    random = np.random.default_rng(0)
    x, z = random.permutation(4000) * 1.0, random.random(4000)
    table = table_from(z=z, x=x, y=x > 1234)
    ranking = last(suggest_compact(whole_task(Tree.start(table), table), Settings()))
    assert (ranking[0].split.attribute, ranking[0].split.cuts, ranking[0].leaves) == ("x", (1234.5,), 2)


def test_on_noisy_rows_no_irrelevant_attribute_is_suggested_first(monkeypatch):
    monkeypatch.setattr("learners.compact.suggest._ROUNDS", 2)
    random = np.random.default_rng(0)
    x = random.standard_normal((10, 1500))
    table = table_from(**{f"x{c}": own for c, own in enumerate(x)}, y=x[:3].sum(axis=0) > random.standard_normal(1500))
    assert last(suggest_compact(whole_task(Tree.start(table), table), Settings()))[0].split.attribute < "x3"
