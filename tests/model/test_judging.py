"""Listings, the leaf report, snapshots and rivals."""

import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from learners import edits, tree_to_json
from learners.crew import finish, last
from learners.errors import InputError
from learners.routing import rows_at
from learners.tree import Split, Tree
from pbc_app.files.autosave import abandoned_autosaves
from pbc_app.files.options import AUTOMATIC
from pbc_app.files.projects import load_project
from pbc_app.model import rivals, snapshots
from pbc_app.model.comparison import Comparer, Contender
from pbc_app.model.dataset import Source, load_other_rows
from pbc_app.model.evaluation import Routed
from pbc_app.model.keeping import Keeper
from pbc_app.model.leaves import report_leaves
from pbc_app.model.opening import open_project, open_workspace
from pbc_app.model.parts import Part
from tests.loans import COSTS, write_loans
from tests.tables import random_frame, random_hand_tree, random_table, seeds, table_from


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("PBC_STATE_DIR", str(tmp_path / "state"))
    write_loans(tmp_path / "loans.csv")
    workspace = open_workspace(Source(tmp_path / "loans.csv", options=AUTOMATIC.with_column("stake", role="ignored")))
    workspace.draft_split(Split("debt", (60.5,)))
    workspace.apply_draft()
    return workspace


def part_of(table, role="training"):
    return Part(role, role, table, np.arange(1, len(table) + 1), {})


def by_title(listing):
    return {column.title: column for column in listing.columns}


def exported(listing, path):
    last(listing.write_csv(path))
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@given(seeds)
def test_a_rows_path_leads_to_it(seed):
    table = random_table(seed)
    routed = Routed(tree := random_hand_tree(table, seed), part_of(table))
    for row in range(len(table)):
        path = routed.path_of(row)
        assert row in rows_at(tree.root, path, table) and not tree.root.at(path).children
        assert routed.way_of(np.array([row])) == {tree.root.at(path[:depth]).id for depth in range(len(path) + 1)}


@given(seeds)
def test_rows_sort_both_ways_with_missing_values_last(seed):
    table = random_table(seed)
    listing = Routed(random_hand_tree(table, seed), part_of(table)).listing(table.all_rows())
    for descending in (False, True):
        expected = pd.Series(table.values[-1]).sort_values(ascending=not descending, kind="stable")
        assert listing.sorted_by(len(listing.columns) - 1, descending).items.tolist() == expected.index.tolist()


def test_rows_are_listed_with_their_id_and_exported_as_the_file_has_them(workspace, tmp_path):
    part = workspace.dataset.part("validation")
    listing = Routed(workspace.tree, part).listing(part.table.all_rows()).sorted_by(1, True)
    titles, *rows = exported(listing, tmp_path / "rows.csv")
    found, given = pd.DataFrame(rows, columns=titles), pd.read_csv(tmp_path / "loans.csv", dtype=str)
    assert len(found) == 300 and found["loan_id"].tolist() == sorted(found["loan_id"], reverse=True)
    assert found[list(given)].to_numpy().tolist() == given.iloc[found["Row"].astype(int) - 1].to_numpy().tolist()


def test_no_exported_cell_is_a_formula(tmp_path):
    table = table_from(**{"=a": ["=1+1", "@x", "年龄", None], "b": [-1.5, 2, np.nan, 4], "y": ["+y", "-z", "+y", "-z"]})
    listing = Routed(random_hand_tree(table, 0, 0), part_of(table)).listing(table.all_rows())
    titles, *rows = exported(listing, tmp_path / "rows.csv")
    assert titles[-2] == "'=a" and [row[1] for row in rows] == ["'+y", "'-z"] * 2
    assert [row[-2:] for row in rows] == [["'=1+1", "-1.5"], ["'@x", "2"], ["年龄", ""], ["", "4"]]


def test_a_stopped_export_leaves_no_file(workspace, tmp_path):
    steps = (
        Routed(workspace.tree, workspace.dataset.parts[0]).listing(workspace.data.rows).write_csv(tmp_path / "r.csv")
    )
    next(steps)
    steps.close()
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["loans.csv"]


@given(seeds)
def test_the_leaf_report_equals_a_count_at_each_leaf(seed):
    table = random_table(seed, 80, weighted=True)
    tree, unseen = random_hand_tree(table, seed), table.take(np.arange(0, len(table), 2))
    report = report_leaves(tree, part_of(table), part_of(unseen, "validation"), 0, True, 5)
    columns = by_title(report.listing)
    for place, path in enumerate(report.paths):
        for name, rows_of in (("Training", table), ("Validation*", unseen)):
            rows = rows_at(tree.root, path, rows_of)
            rate = np.average(rows_of.labels[rows] == 0, weights=rows_of.weights[rows]) if len(rows) else np.nan
            assert columns[f"{name} rows"].values[place] == len(rows)
            assert columns[f"{name}: {table.classes[0]} (weighted)"].values[place] == pytest.approx(rate, nan_ok=True)
        assert ("small" in columns["Flags"].spell(columns["Flags"].values[place])) == (tree.root.at(path).n_rows < 5)


def test_rare_rates_read_and_look_different_and_a_rate_that_does_not_hold_is_flagged(tmp_path):
    def rows(*n_ill):
        return table_from(
            x=[0.0] * 1000 + [1.0] * 1000, y=["ill" if n < k else "well" for k in n_ill for n in range(1000)]
        )

    table = rows(1, 4)
    tree = edits.set_split(Tree.start(table), (), Split("x", (0.5,)), table)
    listing = report_leaves(tree, part_of(table), part_of(rows(2, 40), "validation"), 0, False, 30).listing
    rate, flags = by_title(listing)["Training: ill"], by_title(listing)["Flags"]
    assert list(map(rate.spell, rate.values)) == ["0.10%", "0.40%"] and rate.bars[1] > rate.bars[0] + 0.1
    assert ["differs" in flags.spell(value) for value in flags.values] == [False, True]
    assert exported(listing, tmp_path / "leaves.csv")[2][-2:] == ["0.04", "0.96"]


def test_only_rows_that_were_kept_apart_from_this_tree_are_called_held_out(workspace):
    dataset, tree = workspace.dataset, workspace.tree

    def held_out(tree, parts=dataset.parts):
        assert all(part.remark(tree).startswith("Held out") == part.is_held_out_from(tree) for part in parts)
        return [part.role for part in parts if part.is_held_out_from(tree)]

    assert held_out(tree) == ["validation", "test"] and held_out(replace(tree, validation_used=True)) == ["test"]
    assert not held_out(replace(tree, trained_on=None))
    assert not held_out(tree, [load_other_rows(dataset.source.path, dataset.source, tree)[0]])
    twice = open_workspace(replace(dataset.source, row_split="test file", test_path=dataset.source.path))
    assert held_out(twice.tree, twice.dataset.parts) == ["validation"]


def test_snapshots_are_autosaved_saved_and_not_lost_by_exporting_the_tree(workspace, tmp_path):
    workspace.mark_saved()
    keeper, name, text = Keeper(workspace), 'O\'Brien "x" 年龄', tree_to_json(workspace.tree)
    snapshots.take_snapshot(workspace, name)
    keeper.note_export()
    assert keeper.is_unsaved
    workspace.remove_split()
    keeper.close(keep_autosave=True)
    [autosave] = abandoned_autosaves()
    keeper = open_project(load_project(autosave.path), None, autosave=autosave)
    keeper.save(tmp_path / "work.pbc")
    keeper.close()
    again = open_project(load_project(keeper.path), keeper.path)
    assert not again.is_unsaved and list(again.workspace.snapshots) == [name]
    assert tree_to_json(snapshots.restored(again.workspace.snapshots[name], workspace.tree, workspace.table)) == text


def test_a_name_is_never_taken_twice(workspace):
    for name in ("", " ", "first"):
        snapshots.take_snapshot(workspace, name)
    with pytest.raises(InputError, match="already"):
        snapshots.rename_snapshot(workspace, "Snapshot 1", " first ")
    snapshots.rename_snapshot(workspace, "Snapshot 1", "zeroth")
    assert list(workspace.snapshots) == ["zeroth", "Snapshot 2", "first"]


def test_a_snapshot_whose_column_is_gone_is_listed_with_the_reason(workspace):
    source = workspace.dataset.source
    narrow = open_workspace(replace(source, options=source.options.with_column("debt", role="ignored")))
    others = [Contender("old", workspace.tree, is_snapshot=True)]
    _, old = last(Comparer(narrow.table).compare(narrow.tree, others, narrow.dataset.part("validation")))
    assert old.figures is None and "'debt'" in old.problem


def test_with_balanced_classes_a_tree_that_finds_the_rare_class_counts_as_better(workspace):
    table = workspace.dataset.training
    workspace.edit("balance", edits.set_class_weights(workspace.tree, table.balancing_weights(), table), ())
    finder = Contender("finder", workspace.tree)
    stump = replace(workspace.tree, root=Tree.start(workspace.dataset.training).root)
    present, other = last(Comparer(workspace.table).compare(stump, [finder], workspace.dataset.parts[1]))
    assert other.figures.accuracy < present.figures.accuracy and other.against_first.verdict == "better"


def trained_rivals(training, like):
    runs = rivals.greedy_tree(training, like), rivals.bagged_trees(training, 0), rivals.boosted_trees(training, 0)
    return [Contender(step.name, step.rival) for step in map(last, runs)]


def test_rivals_learn_the_concept_and_are_labelled_by_the_present_costs(workspace):
    training = workspace.dataset.training
    present = edits.set_costs(Tree.start(training), COSTS, training)
    stump, *others = last(
        Comparer(training).compare(present, trained_rivals(training, present), workspace.dataset.parts[1])
    )
    assert len(others) == 3
    for standing in others:
        assert standing.is_held_out and standing.auc > 0.7 and standing.figures.cost < stump.figures.cost


@pytest.mark.parametrize("seed", range(3))
def test_ensembles_take_every_kind_of_column_and_match_categories_by_name(seed):
    frame = random_frame(seed).assign(huge=np.inf, empty=np.nan)
    frame["class"] = frame.pop("class")
    table, few = table_from(**frame), table_from(**frame.tail(2))
    for contender in trained_rivals(table, Tree.start(table))[1:]:
        assert finish(contender.model.shares(few)) == pytest.approx(finish(contender.model.shares(table))[-2:])
