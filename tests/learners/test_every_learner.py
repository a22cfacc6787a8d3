"""What all learners promise."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings

from learners import concepts
from learners.catalogue import LEARNERS, learn, settings_for
from learners.counting import recount
from learners.edits import assign_class
from learners.tree import Tree
from tests import reference
from tests.tables import fitted, outline, random_hand_tree, random_table, seeds, table_from, whole_task

every_learner = pytest.mark.parametrize("name", LEARNERS)


@every_learner
@settings(max_examples=25)
@given(seed=seeds)
def test_counts_are_those_of_routing_and_no_avoidable_error_is_left(name, seed):
    table = random_table(seed)
    root = fitted(table, name, steps=2, seed=seed).root
    assert outline(root) == outline(recount(root, table, table.all_rows()))
    assert root.n_open == 0
    if LEARNERS[name].presets.get("pruning") is None and name != "compact":
        assert root.errors == reference.unavoidable_errors(table)


@every_learner
@settings(max_examples=15)
@given(seed=seeds)
def test_locked_parts_stay(name, seed):
    table = random_table(seed)
    start = random_hand_tree(table, seed, n_splits=2)
    start = assign_class(start, [path for path, node in start.root.walk() if not node.children][-1], 0)
    root = fitted(table, name, start, steps=2).root
    for path, node in start.root.walk():
        if node.lock:
            assert (root.at(path).split, root.at(path).label, root.at(path).id) == (node.split, node.label, node.id)


@every_learner
def test_the_same_seed_gives_the_same_tree_with_any_number_of_threads(name):
    table = concepts.numeric_xor(2, 2, 150).with_weights(np.random.default_rng(0).uniform(0.5, 2, 150))
    trees = [outline(fitted(table, name, steps=3, seed=7, n_jobs=n_jobs).root) for n_jobs in (1, 2, 5)]
    assert trees[0] == trees[1] == trees[2]


@every_learner
@pytest.mark.parametrize("column", [[1.0] * 4, [np.nan] * 4, [None] * 4, ["k"] * 4])
def test_columns_that_tell_nothing_give_one_leaf(name, column):
    root = fitted(table_from(x=column, y=list("abbb")), name).root
    assert (root.n_nodes, root.label) == (1, 1)


@pytest.mark.parametrize(
    ("name", "options"),
    [("id3", {"k": 4}), ("lsid3", {"r": 1000}), ("lsid3-mc", {"p": 1000}), ("iidt", {"steps": 10**9})],
)
def test_a_search_that_would_take_days_stops_when_it_is_closed(name, options):
    table = concepts.numeric_xor(6, 6, 3000)
    with closing(learn(whole_task(Tree.start(table), table), settings_for(name, n_jobs=2, **options))) as results:
        assert sum(1 for _ in zip(range(15), results, strict=False)) == 15
