"""LSID3, IIDT and suggestions."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from learners import concepts
from learners.catalogue import learn, settings_for
from learners.crew import last
from learners.edits import set_split
from learners.improvement import Schedule
from learners.routing import partition
from learners.scoring import accuracy
from learners.settings import Settings
from learners.suggest import suggest
from learners.tree import Split, Tree
from tests import reference
from tests.tables import fitted, outline, random_table, seeds, table_from, whole_task

XOR5 = concepts.xor(5, 5, 400)
RELEVANT = {"a1", "a2", "a3", "a4", "a5"}


def history(table, name="iidt", validation=None, **options):
    task = whole_task(Tree.start(table), table, validation)
    return [root for root in learn(task, settings_for(name, **options)) if root]


@settings(max_examples=25)
@given(seeds)
def test_a_large_sample_finds_the_smallest_tree_of_a_tiny_table(seed):
    table = random_table(seed, 7)
    assert fitted(table, "lsid3", r=200).root.n_leaves <= reference.fewest_leaves(table, list(range(len(table))))


@settings(max_examples=15)
@given(seeds)
def test_a_suggestions_gain_is_exact_and_its_size_is_attainable(seed):
    table = random_table(seed, 7)
    for one in last(suggest(whole_task(Tree.start(table), table), Settings())):
        parts = [part.tolist() for part in partition(one.split, table, table.all_rows())]
        assert one.gain == pytest.approx(reference.gain(table, parts) / len(table) / np.log(2), abs=1e-9)
        assert one.leaves >= sum(reference.fewest_leaves(table, part) for part in parts)


def test_r_zero_is_id3():
    assert outline(fitted(XOR5, "lsid3", r=0).root) == outline(fitted(XOR5).root)


@pytest.mark.parametrize("options", [{"r": 10}, {"seconds": 0.5}])
def test_lsid3_learns_xor_where_id3_fails(options):
    assert fitted(XOR5).root.n_leaves > 80
    assert fitted(XOR5, "lsid3", **options).root.n_leaves == 32


def test_pruned_lookahead_sees_through_noise():
    noisy = concepts.xor(2, 6, 400, noise=0.05)
    root = fitted(noisy, "lsid3-p", prune_lookahead=True).root
    assert root.split.attribute in ("a1", "a2") and accuracy(root, concepts.xor(2, 6, 500, seed=1)).share > 0.95


def test_sampled_cuts_learn_numeric_xor():
    tree = fitted(concepts.numeric_xor(3, 3, 300), "lsid3", p=0.5)
    assert accuracy(tree.root, concepts.numeric_xor(3, 3, 1000, seed=1)).share > 0.9


def test_binary_groups_learn_categorical_xor_with_four_leaves():
    a, b, c = map(list, zip(*itertools.product("ACGT", repeat=3), strict=True))
    table = table_from(a=a, b=b, c=c, y=[(x in "AC") != (y in "AC") for x, y in zip(a, b, strict=True)])
    assert (fitted(table, "lsid3").root.n_leaves, fitted(table, "blsid3").root.n_leaves) == (16, 4)


def test_iidt_shrinks_steadily_to_the_smallest_tree():
    sizes = [root.n_leaves for root in history(XOR5, steps=64)]
    assert sizes == sorted(set(sizes), reverse=True) and sizes[-1] == 32


def test_at_granularity_one_only_the_root_is_rebuilt_with_doubling_samples():
    root, schedule, chosen = fitted(XOR5).root, Schedule(1, 10, 2), []
    for _ in range(5):
        site = schedule.choose(root)
        schedule.record(site, replaced=False)
        chosen.append((site.path, 2**site.doublings))
    assert chosen == [((), 1), ((), 2), ((), 4), ((), 8), ((), 16)]
    assert Schedule(0.1, 10, 2).choose(root).path != ()


def test_sequenced_lsid3_yields_id3_and_then_a_tree_for_each_doubling():
    assert len(history(XOR5, "sequenced", steps=1 + 2 + 4)) == 4


def test_judged_by_validation_the_accuracy_there_only_rises():
    validation = concepts.xor(5, 5, 200, seed=1)
    scores = [
        accuracy(root, validation).correct
        for root in history(XOR5, validation=validation, judge="validation", steps=32)
    ]
    assert len(scores) > 1 and scores == sorted(set(scores))


def test_a_hand_made_split_is_replaced_only_when_freed():
    start = set_split(Tree.start(XOR5), (), Split("a9", groups=(("0",), ("1",))), XOR5)
    task, chosen = whole_task(start, XOR5), settings_for("iidt", steps=128)
    assert last(learn(task, chosen)).split.attribute == "a9"
    assert last(learn(task.freed(), chosen)).n_leaves == 32


def test_only_allowed_attributes_are_used():
    task = replace(whole_task(Tree.start(XOR5), XOR5), attributes=frozenset({"a1", "a7"}))
    assert {node.split.attribute for node in last(learn(task, Settings("iidt"))).nodes() if node.split} <= {"a1", "a7"}
    assert {one.split.attribute for one in last(suggest(task, Settings()))} == {"a1", "a7"}


def test_suggestions_start_from_gain_and_end_with_the_relevant_attributes_first():
    rankings = [ranking for ranking in suggest(whole_task(Tree.start(XOR5), XOR5), Settings(n_jobs=2)) if ranking]
    assert [one.gain for one in rankings[0]] == sorted((one.gain for one in rankings[0]), reverse=True)
    assert {one.split.attribute for one in rankings[-1][:5]} == RELEVANT
    assert 32 <= rankings[-1][0].leaves < rankings[1][0].leaves
