import numpy as np
from hypothesis import given

from learners import edits
from learners.routing import rows_at
from learners.tree import Split, Tree
from tests.tables import random_hand_tree, random_split, random_table, seeds, table_from

TABLE = table_from(x=np.arange(12.0), z=[0.0, 1.0] * 6, y=list("aabbabababbb"))


def three_way():
    """Each branch of x at 3.5 and 7.5 has a split of its own, told apart by its cut."""
    tree = edits.set_split(Tree.start(TABLE), (), Split("x", (3.5, 7.5)), TABLE)
    for branch in range(3):
        tree = edits.set_split(tree, (branch,), Split("z", (0.1 * (branch + 1),)), TABLE)
    return tree


def inner_cuts(tree):
    return [round(child.split.cuts[0], 1) if child.split else None for child in tree.root.children]


@given(seeds)
def test_counts_are_exact_after_any_edits(seed):
    table = random_table(seed)
    tree = random_hand_tree(table, seed)
    if split := random_split(table, table.all_rows(), np.random.default_rng(seed)):
        tree = edits.set_split(tree, (), split, table)
    for path, node in tree.root.walk():
        assert node.counts == table.class_counts(rows_at(tree.root, path, table))
        assert node.label == (np.argmax(node.counts) if node.n_rows else tree.root.at(path[:-1]).label)


def test_moving_a_cut_keeps_every_subtree_even_when_most_rows_change_sides():
    assert inner_cuts(edits.set_split(three_way(), (), Split("x", (6.5, 7.5)), TABLE)) == [0.1, 0.2, 0.3]


def test_removing_or_adding_a_cut_keeps_the_other_subtrees():
    assert inner_cuts(edits.set_split(three_way(), (), Split("x", (3.5,)), TABLE))[0] == 0.1
    assert inner_cuts(edits.set_split(three_way(), (), Split("x", (0.5, 3.5, 7.5)), TABLE)) == [None, 0.1, 0.2, 0.3]


def test_another_attribute_starts_afresh():
    assert inner_cuts(edits.set_split(three_way(), (), Split("z", (0.5,)), TABLE)) == [None, None]


def test_a_class_picked_by_hand_survives_a_recount_and_protects_its_ancestors():
    tree = edits.set_lock(edits.assign_class(three_way(), (2,), 0), (), None)
    assert tree.root.protected
    assert edits.set_split(tree, (), Split("x", (3.5, 8.5)), TABLE).root.children[2].label == 0


def test_pure_leaves_are_finished_and_mixed_ones_stay_open_until_settled():
    tree = edits.set_split(Tree.start(TABLE), (), Split("x", (1.5,)), TABLE)
    assert [child.open for child in tree.root.children] == [False, True]
    finished = edits.finish_open_leaves(tree)
    assert finished.root.n_open == 0 and not finished.root.children[1].lock
    reopened = edits.remove_split(finished, ()).root
    assert reopened.open and not reopened.protected and reopened.id == tree.root.id


def test_what_the_rows_never_showed_follows_the_largest_branch_after_a_cut_moves():
    tree = edits.set_split(Tree.start(TABLE), (), Split("x", (1.5,), missing_guessed=True), TABLE)
    assert tree.root.split.missing == 1
    assert edits.set_split(tree, (), Split("x", (9.5,), missing=1, missing_guessed=True), TABLE).root.split.missing == 0
