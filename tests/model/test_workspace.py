from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from learners import InputError, tree_from_json, tree_to_json
from learners.routing import rows_at
from learners.tree import Split
from pbc_app.files.examples import EXAMPLES
from pbc_app.model.dataset import Source, load_dataset
from pbc_app.model.inquiry import Subject
from pbc_app.model.opening import open_workspace
from pbc_app.model.workspace import Workspace
from tests.tables import fitted, outline, random_table, seeds, table_from

IRIS = Source(EXAMPLES[0].path)


def workspace_on(table):
    return Workspace(replace(load_dataset(IRIS), training=table, validation=None, test=None))


def draft_on(workspace, name):
    workspace.pick_split_line(workspace.data.segment(name), None)
    return workspace.draft


def split(workspace, name, *cuts):
    workspace.draft_split(Split(name, cuts))
    workspace.apply_draft()


@pytest.fixture
def numbers():
    return workspace_on(table_from(x=[*range(10), np.nan], z=[0.0, 1.0] * 5 + [0.0], y=list("aaabbabbaba")))


@pytest.fixture
def categories():
    return workspace_on(table_from(job=list("ppqqrrss"), y=list("aaabbbbb")))


def test_rows_are_parted_once_by_seed_and_class():
    dataset = load_dataset(IRIS)
    assert [np.bincount(t.labels).tolist() for t in (dataset.training, dataset.validation, dataset.test)] == [
        [30] * 3,
        [10] * 3,
        [10] * 3,
    ]
    assert (
        dataset.training.fingerprint
        == load_dataset(IRIS).training.fingerprint
        != load_dataset(replace(IRIS, seed=1)).training.fingerprint
    )
    assert len(load_dataset(replace(IRIS, row_split="thirds")).training) == 50
    assert len(load_dataset(replace(IRIS, row_split="test file", test_path=IRIS.path)).test) == 150


def test_a_small_table_uses_all_rows_and_says_so(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,a\n2,b\n")
    dataset = load_dataset(Source(tmp_path / "t.csv"))
    assert (len(dataset.training), dataset.validation, dataset.test) == (2, None, None)
    assert "too few" in dataset.notes[-1]


def test_typed_cuts_give_their_branches_in_one_undo_step(numbers):
    numbers.set_draft(draft_on(numbers, "x").with_typed_cuts("8, 3, 5"))
    assert numbers.draft.counts.tolist() == [[3, 1], [1, 1], [1, 2], [0, 1], [1, 0]]
    numbers.set_draft(replace(numbers.draft, missing=0, strict=True))
    assert numbers.draft.counts.tolist() == [[4, 0], [0, 2], [1, 2], [1, 1]]
    numbers.apply_draft()
    assert numbers.node.split == Split("x", (3, 5, 8), strict=True)
    numbers.undo()
    assert numbers.tree.root.n_nodes == 1 and not numbers.is_unsaved


@pytest.mark.parametrize("text", ["3, five", "nan", "1,000", "2,5; 3,5"])
def test_unclear_cuts_are_refused(numbers, text):
    with pytest.raises(InputError):
        draft_on(numbers, "x").with_typed_cuts(text)


def test_points_are_nudged_up_to_their_neighbours_and_removed(numbers):
    draft_on(numbers, "x")
    numbers.add_point(5.2)
    numbers.add_point(2.9)
    for _ in range(5):
        numbers.nudge_point(1)
    assert numbers.draft.cuts == (3.5, 4.5)
    numbers.remove_point()
    assert numbers.draft.cuts == (4.5,)


def test_missing_values_stay_with_their_partition_when_a_cut_is_added(numbers):
    draft = replace(draft_on(numbers, "x").with_cuts([5]), missing=1)
    assert draft.with_cuts([2, 5]).missing == 2


def test_categories_go_in_any_groups(categories):
    draft = draft_on(categories, "job").with_group(["p", "s"])
    assert draft.groups == (("p", "s"), ("q",), ("r",))
    assert draft.counts.tolist() == [[2, 2], [1, 1], [0, 2]]
    assert draft.with_own_groups(["s"]).without_point(1).groups == (("p",), ("q", "r"), ("s",))
    assert draft.with_group("pqrs").with_point(2).with_point_moved(0, 6).groups == (("p", "q", "r"), ("s",))


def test_used_attributes_are_hidden_until_asked_for(numbers):
    split(numbers, "x", 2.5)
    tree = numbers.tree
    numbers.select_next_open_leaf()
    assert numbers.shown == ["z"] and numbers.tree is tree
    numbers.view(shows_used=True)
    assert len(numbers.shown) == 2


def test_a_subject_is_lost_when_its_rows_or_subtree_change_but_not_by_other_edits(numbers):
    split(numbers, "x", 2.5, 5.5)
    numbers.select((2,))
    subject = Subject(numbers)
    numbers.select(())
    split(numbers, "x", 5.5)
    assert subject.locate() == (1,)
    numbers.select((1,))
    split(numbers, "z", 0.5)
    assert (subject.locate(), subject.locate(same_subtree=False)) == (None, (1,))
    numbers.select(())
    split(numbers, "x", 6.5)
    assert subject.locate(same_subtree=False) is None


def test_an_imported_tree_keeps_its_counts_until_edited_and_is_not_called_held_out():
    workspace = open_workspace(IRIS)
    foreign = fitted(load_dataset(replace(IRIS, row_split="none")).training)
    workspace.import_tree(foreign)
    assert tree_to_json(workspace.tree) == tree_to_json(foreign) and not workspace.is_held_out
    workspace.toggle_lock()
    assert workspace.tree.root.n_rows == 90 and not workspace.is_held_out
    workspace.import_tree(tree_from_json(tree_to_json(fitted(workspace.table))))
    assert workspace.is_held_out


@given(seeds)
def test_any_sequence_of_edits_counts_exactly_and_can_be_undone_and_redone(seed):
    workspace, random = workspace_on(random_table(seed)), np.random.default_rng(seed)
    table, trees = workspace.table, [workspace.tree]
    for _ in range(12):
        paths = [path for path, node in workspace.tree.root.walk() if node.n_rows]
        workspace.select(paths[random.integers(len(paths))])
        draft_on(workspace, str(random.choice([attribute.name for attribute in table.attributes])))
        for _ in range(3):
            workspace.add_point(random.uniform(0, len(workspace.data.rows)))
            random.choice([workspace.remove_point, *[lambda: workspace.nudge_point(random.choice([-1, 1]))] * 3])()
        previewed = workspace.draft.counts.tolist()
        if workspace.can_apply_draft and random.random() < 0.8:
            workspace.apply_draft()
            assert [list(child.counts) for child in workspace.node.children] == previewed
        else:
            random.choice([workspace.remove_split, workspace.finish_open_leaves, lambda: workspace.assign_class(0)])()
        trees.append(workspace.tree)
        for path, node in workspace.tree.root.walk():
            assert node.counts == table.class_counts(rows_at(workspace.tree.root, path, table))
    for tree in reversed(trees[:-1]):
        workspace.undo()
        assert workspace.tree is tree
    for _ in trees:
        workspace.redo()
    assert outline(workspace.tree.root) == outline(trees[-1].root)
