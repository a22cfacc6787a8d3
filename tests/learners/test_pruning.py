import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from learners import InputError, concepts
from learners.counting import recount
from learners.crew import finish
from learners.holdout import hold_out
from learners.kernels.settling import estimated_errors
from learners.models import apply, model_from_json, model_to_json
from learners.pruning.comparison import SignTest
from learners.pruning.cost_complexity import WeakestLinks
from learners.pruning.error_based import prune_error_based
from learners.pruning.reduced_error import prune_reduced_error
from learners.pruning.rule_pruning import prune_to_rules
from learners.pruning.size_limit import prune_to_size
from learners.scoring import accuracy
from learners.settings import PRUNINGS
from learners.tree import Node, Split, Tree
from tests import reference
from tests.tables import fitted, outline, random_hand_tree, random_table, seeds, table_from, whole_task


@pytest.mark.parametrize(("rows", "errors"), [(6, 0), (9, 0), (1, 0), (16, 1), (100, 10), (1000, 300)])
def test_the_estimate_is_near_the_binomial_confidence_limit(rows, errors):
    assert estimated_errors(rows, errors) == pytest.approx(
        rows * stats.beta.ppf(0.75, errors + 1, rows - errors), rel=0.04
    )


def test_error_based_pruning_cuts_a_leaf_of_one_row_and_keeps_a_clear_split():
    for labels, leaves in (("d" * 15 + "r", 1), ("d" * 6 + "r" * 9 + "d", 3)):
        table = table_from(vote=["n"] * 6 + ["y"] * 9 + ["u"], party=list(labels))
        assert fitted(table, pruning="error-based").root.n_leaves == leaves


def test_error_based_pruning_raises_a_branch_over_a_needless_split():
    x = np.arange(40.0)
    table = table_from(noise=(x % 10 == 0) * 1.0, x=x, y=x > 19)
    by_x = Node(0, (0, 0), Split("x", (19.5,)), (Node(0, (0, 0)), Node(0, (0, 0))))
    root = recount(Node(0, (0, 0), Split("noise", (0.5,)), (by_x, Node(0, (0, 0)))), table, table.all_rows())
    pruned = finish(prune_error_based(whole_task(Tree.start(table).with_subtree((), root), table)))
    assert outline(pruned) == outline(recount(by_x, table, table.all_rows()))


@given(seeds, st.integers(1, 9))
def test_a_size_limit_gives_the_fewest_errors_of_any_pruning(seed, limit):
    root = fitted(random_table(seed, 18)).root
    by_leaves, by_nodes = prune_to_size(root, limit, None), prune_to_size(root, None, limit)
    assert by_leaves.n_leaves <= limit and by_nodes.n_nodes <= limit
    assert by_leaves.errors == min(errors for errors, leaves, _ in reference.prunings(root) if leaves <= limit)
    assert by_nodes.errors == min(errors for errors, _, nodes in reference.prunings(root) if nodes <= limit)


@given(seeds, st.sampled_from([0, 0.3, 0.5, 1, 1.7, 4]))
def test_weakest_links_give_the_smallest_best_pruning_for_any_leaf_cost(seed, cost):
    table = random_table(seed, 18)
    root = fitted(table).root
    links = WeakestLinks(root)
    pruned = links.pruned(cost)
    best = min((round(errors + cost * leaves, 6), leaves) for errors, leaves, _ in reference.prunings(root))
    assert (round(pruned.errors + cost * pruned.n_leaves, 6), pruned.n_leaves) == best
    assert links.errors(table, np.array([cost])).tolist() == [pruned.errors]


@given(seeds)
def test_reduced_error_pruning_cannot_be_bettered_by_another_cut(seed):
    table = random_table(seed)
    growing, held_out = (table.take(rows) for rows in hold_out(table.labels, [1, 1], seed))
    root = fitted(growing).root
    pruned = prune_reduced_error(root, held_out)
    score = accuracy(pruned, held_out).correct
    assert score >= accuracy(root, held_out).correct
    for path, node in pruned.walk():
        if node.children:
            assert accuracy(pruned.with_subtree(path, Node(node.label, node.counts)), held_out).correct < score


@pytest.mark.parametrize("pruning", PRUNINGS)
def test_pruning_recovers_a_simple_concept_from_noise(pruning):
    noisy, fresh = concepts.xor(1, 7, 600, noise=0.1), concepts.xor(1, 7, 2000, seed=1)
    assert accuracy(fitted(noisy).root, fresh).share < 0.97
    assert (apply(fitted(noisy, pruning=pruning), fresh).labels == fresh.labels).mean() > 0.97


@pytest.mark.parametrize("pruning", PRUNINGS[:-1])
@pytest.mark.parametrize("seed", range(8))
def test_no_pruner_cuts_a_locked_split(pruning, seed):
    table = table_from(x=np.arange(30.0), z=np.arange(30.0) % 7, y=np.random.default_rng(seed).integers(2, size=30))
    start = random_hand_tree(table, seed, n_splits=2)
    root = fitted(table, start=start, pruning=pruning).root
    assert all(root.at(path).split == node.split for path, node in start.root.walk() if node.lock)
    with pytest.raises(InputError, match="locked"):
        prune_to_size(root, 1, None)


@given(seeds)
def test_a_rule_list_fires_as_its_file_says(seed):
    table = random_table(seed)
    text = model_to_json(fitted(table, pruning="rules"))
    document = json.loads(text)

    def holds(condition, row):
        stump = [{"split": condition, "children": range(1, 20)}, *({"branch": branch} for branch in range(19))]
        return reference.leaf_for(document | {"nodes": stump}, row)["branch"] == condition["branch"]

    meets = [
        [all(holds(c, row) for c in rule["conditions"]) for rule in document["rules"]]
        for row in reference.text_rows(table)
    ]
    assert apply(model_from_json(text), table).reached.tolist() == [row.index(True) for row in meets]
    for number, rule in enumerate(document["rules"][:-1]):
        covered = [table.classes[label] for label, row in zip(table.labels, meets, strict=True) if row[number]]
        assert rule["accuracy"] == covered.count(rule["label"]) / len(covered)


def test_rule_pruning_drops_a_condition_that_the_tree_had_to_keep():
    bits = np.random.default_rng(0).integers(2, size=(4, 400))
    table = concepts.table_of(bits, (bits[0] & bits[1]) | (bits[2] & bits[3]))
    rules = finish(prune_to_rules(whole_task(fitted(table), table)))
    assert sorted(len(rule.conditions) for rule in rules if rule.label == 1 and rule.conditions) == [2, 2]


def test_the_sign_test_is_two_sided_and_exact():
    assert SignTest(15, 2).p_value == pytest.approx(2 * 0.0011749, rel=1e-4)
    assert SignTest(0, 0).could_be_chance and SignTest(4, 0).could_be_chance and not SignTest(0, 6).could_be_chance
