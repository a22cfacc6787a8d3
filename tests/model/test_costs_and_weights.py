"""Costs and row weights reach every label, search and pruning."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from learners import edits
from learners.catalogue import settings_for
from learners.compact.suggest import suggest_compact
from learners.counting import recount
from learners.crew import last
from learners.errors import InputError
from learners.settings import Settings
from learners.stakes import Stakes
from learners.tree import Split
from pbc_app.files.costs import stated_costs
from pbc_app.files.options import AUTOMATIC
from pbc_app.files.projects import load_project
from pbc_app.model.dataset import Source, load_dataset, load_other_rows
from pbc_app.model.differences import Difference
from pbc_app.model.inquiry import Subject
from pbc_app.model.keeping import Keeper
from pbc_app.model.opening import open_project, open_workspace
from pbc_app.model.proposals import Freedom, search, with_pruning
from pbc_app.model.prunings import study_prunings
from tests.loans import COSTS, write_loans
from tests.tables import outline, random_hand_tree, random_table, seeds, table_from, whole_task


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setenv("PBC_STATE_DIR", str(tmp_path / "state"))
    write_loans(tmp_path / "loans.csv")
    return Source(tmp_path / "loans.csv", options=AUTOMATIC.with_column("stake", role="ignored"))


def set_costs(workspace, costs):
    workspace.edit("costs", edits.set_costs(workspace.tree, costs, workspace.dataset.training), workspace.path)


def split_on_debt(workspace):
    workspace.draft_split(Split("debt", (60.5,)))
    workspace.apply_draft()
    return [workspace.tree.classes[child.label] for child in workspace.node.children]


@pytest.fixture
def costly(source):
    set_costs(workspace := open_workspace(source), COSTS)
    return workspace


def test_hand_made_leaves_follow_the_costs_unless_their_class_was_picked(costly):
    assert split_on_debt(costly) == ["good", "bad"]
    costly.select((0,))
    costly.assign_class(0)
    set_costs(costly, None)
    assert [child.label for child in costly.tree.root.children] == [0, 1]


def test_costs_take_the_place_of_balanced_classes(source):
    workspace = open_workspace(source)
    table = workspace.dataset.training
    workspace.edit("balance", edits.set_class_weights(workspace.tree, table.balancing_weights(), table), ())
    set_costs(workspace, COSTS)
    assert workspace.tree.class_weights is None and workspace.node.weighted_counts is None


def test_answers_are_dropped_when_the_costs_change_but_not_for_an_edit_elsewhere(costly):
    split_on_debt(costly)
    costly.select((1,))
    subject = Subject(costly)
    costly.select((0,))
    costly.assign_class(0)
    assert subject.locate() == (1,)
    set_costs(costly, ((0.0, 9.0), (1.0, 0.0)))
    assert subject.locate(same_subtree=False) is None


def test_suggestions_are_ranked_by_cost(costly):
    best = last(suggest_compact(Subject(costly).task, Settings()))[0]
    set_costs(costly, None)
    blind = last(suggest_compact(Subject(costly).task, Settings()))[0]
    assert best.split.attribute == "debt" and best.errors > 2 * blind.errors


@pytest.mark.parametrize("learner", ["compact", "iidt", "id3"])
def test_a_proposal_lowers_the_cost_and_has_the_true_counts(costly, learner):
    task = Subject(costly).task
    progress = last(search(task, settings_for(learner, steps=1), Freedom.KEEP, None))
    proposal = progress.best if learner == "compact" else last(with_pruning(task, Freedom.KEEP, progress)).pruned
    assert proposal.validation.cost < 0.75 * progress.current.validation.cost
    assert outline(proposal.root) == outline(recount(proposal.root, task.table, task.rows, COSTS))
    assert all(node.weighted_counts is None for node in proposal.root.nodes())


def test_no_pruning_cuts_a_split_that_adds_errors_but_saves_cost(source):
    set_costs(workspace := open_workspace(source), ((0.0, 3.0), (1.0, 0.0)))
    assert split_on_debt(workspace) == ["good", "bad"]
    workspace.toggle_lock()
    assert workspace.node.errors > min(workspace.node.counts)
    methods = last(study_prunings(Subject(workspace).task, with_rules=False)).methods
    assert [method.size for method in methods] == [2] * 5


@given(seeds)
def test_stakes_change_no_label_and_are_undone(seed):
    table, random = random_table(seed, weighted=True), np.random.default_rng(seed)
    n = len(table.classes)
    costs = tuple(map(tuple, random.uniform(0.1, 9, (n, n)) * (1 - np.eye(n))))
    task = whole_task(edits.set_costs(random_hand_tree(table, seed), costs, table), table)
    stakes = Stakes(task)
    staked = recount(task.start, stakes.task.table, task.rows, stakes.task.costs)
    assert outline(staked) == outline(task.start)
    assert stakes.restored(staked).weights == pytest.approx(task.start.weights)


def test_a_difference_is_judged_by_cost_where_there_are_costs():
    table = table_from(x=[0.0] * 100, y=["bad"] * 30 + ["good"] * 70)
    cautious, careless = np.zeros(100, int), np.ones(100, int)
    verdicts = [Difference.between(cautious, careless, table, costs).verdict for costs in (None, COSTS)]
    assert (
        verdicts == ["worse", "better"] and Difference.between(cautious, cautious, table, COSTS).verdict == "the same"
    )


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("a,c,5", "not a class"),
        ("a,a,5", "no mistake"),
        ("a,b,-1", "must be 0 or"),
        ("a,nan", "must be"),
        ("5", "ACTUAL"),
    ],
)
def test_faulty_costs_are_refused(entry, cause):
    with pytest.raises(InputError, match=cause):
        stated_costs([entry.split(",")], ("a", "b"), None)


def test_row_weights_drive_labels_leave_counts_raw_and_are_saved(source, tmp_path):
    keeper = Keeper(open_workspace(Source(source.path, weight_column="stake")))
    workspace = keeper.workspace
    assert [attribute.name for attribute in workspace.table.attributes] == ["debt", "region"]
    assert split_on_debt(workspace) == ["good", "bad"] and workspace.tree.root.n_rows == 900
    keeper.save(tmp_path / "work.pbc")
    keeper.close()
    again = open_project(load_project(keeper.path), keeper.path).workspace
    assert again.is_held_out and np.array_equal(again.table.weights, workspace.table.weights)


def test_each_row_keeps_its_own_weight_in_every_part_and_weightless_rows_are_reported(tmp_path):
    (tmp_path / "t.csv").write_text(
        "x,w,y\n" + "".join(f"{n % 7},{n % 7},{'ab'[n % 2] * (n != 3)}\n" for n in range(210))
    )
    dataset = load_dataset(Source(tmp_path / "t.csv", weight_column="w"))
    assert "Left out 30 rows of weight 0." in dataset.notes
    for part in dataset.parts:
        assert np.array_equal(part.table.weights, part.table.values[0])
        assert np.array_equal(part.table.weights, (part.row_numbers - 1) % 7)


@pytest.mark.parametrize(
    ("cell", "cause"), [("-2", "row 3 has the weight -2"), ("", "row 3 has no weight"), ("inf", "row 3")]
)
def test_a_faulty_weight_is_refused_by_its_row(cell, cause, tmp_path):
    (tmp_path / "t.csv").write_text(f"x,w,y\n1,1,a\n2,{cell},b\n3,2,a\n")
    with pytest.raises(InputError, match=cause):
        load_dataset(Source(tmp_path / "t.csv", weight_column="w"))


def test_another_file_without_the_weights_counts_each_row_once_and_says_so(source, tmp_path):
    workspace = open_workspace(weighted := replace(source, weight_column="stake"))
    (tmp_path / "new.csv").write_text("debt,outcome\n70,bad\n10,good\n")
    part, notes = load_other_rows(tmp_path / "new.csv", weighted, workspace.tree)
    assert part.table.weights is None and "each row counts once" in notes[0]
