import pytest

from learners.catalogue import LEARNERS
from learners.tree import Split
from pbc_app.files.examples import EXAMPLES
from pbc_app.files.tree_files import load_model
from pbc_app.ui.panels import improve_panel


@pytest.fixture
def cancer(user):
    user.open(EXAMPLES[2].path)
    user.workspace.draft_split(Split("mean radius", (14.0,)))
    user.press("Apply split")
    user.keys("Ctrl+Shift+K")
    user.settle()
    return user


def propose(user, learner):
    panel = user.bench.improve
    panel.controls.learner.setCurrentIndex(panel.controls.learner.findData(learner))
    panel.controls.seconds.setValue(1)
    user.press("Start")
    user.wait(lambda: panel.proposal)
    return panel.proposal


def test_the_user_edits_elsewhere_while_a_search_runs_but_an_edit_below_it_drops_it(cancer):
    panel = cancer.bench.improve
    panel.controls.seconds.setValue(0)
    cancer.click_node(0)
    cancer.press("Start")
    cancer.wait(lambda: panel.answer)
    cancer.click_node(1)
    cancer.workspace.assign_class(0)
    assert panel.inquiry is not None
    cancer.click_node(0)
    cancer.workspace.assign_class(0)
    assert panel.inquiry is None and "dropped" in panel.status.text()


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_proposes_and_nothing_changes_until_accepted(user, learner):
    user.open(EXAMPLES[0].path)
    user.keys("Ctrl+Shift+K")
    user.settle()
    tree = user.workspace.tree
    assert propose(user, learner).training.share > 0.8
    user.press("Discard")
    assert user.workspace.tree is tree


def test_hand_made_splits_may_be_replaced_on_request(cancer):
    cancer.bench.improve.controls.freedom.setCurrentText("May replace my splits")
    assert propose(cancer, "id3").root.split.attribute != "mean radius"


def test_a_workers_error_is_shown_and_costs_no_work(cancer, monkeypatch):
    def broken(*_):
        yield
        raise MemoryError("too big")

    monkeypatch.setattr(improve_panel, "search", broken)
    tree, messages = cancer.workspace.tree, []
    with cancer.answering(cancer.pressing("OK", messages)):
        cancer.press("Start")
    assert "too big" in messages[0] and cancer.workspace.tree is tree


def test_a_pruning_is_marked_before_it_is_applied_and_rules_are_saved(cancer, tmp_path):
    propose(cancer, "rtg")
    cancer.press("Prune the proposal")
    cancer.press("Accept")
    panel, workspace = cancer.bench.prune, cancer.workspace
    cancer.open_tab(panel)
    cancer.press("Compare prunings")
    cancer.wait(lambda: not panel.is_running)
    titles = [cells[0] for cells in panel.table.cells.rows]
    cancer.click_row(panel.table, titles.index("Rule post-pruning"))
    with cancer.answering(cancer.naming("rules.json")):
        cancer.press("Save rules")
    assert len(load_model(tmp_path / "rules.json").rules) == panel.choice.size
    cancer.click_row(panel.table, titles.index("Reduced-error"))
    before, marked = workspace.tree.root.n_nodes, len(workspace.marked)
    cancer.press("Prune")
    assert workspace.tree.root.n_nodes == before - marked < before and not workspace.marked
    assert "No longer held out" in cancer.bench.knowledge.caveat.text()


def test_a_click_in_the_size_plot_previews_that_tree_and_one_more_accepts_it(cancer):
    panel = cancer.bench.improve
    panel.controls.freedom.setCurrentText("Keep my attributes, tune their cuts")
    propose(cancer, "compact")
    cancer.settle()
    largest = panel.answer.others[-1]
    cancer.click(panel.frontier.plot.viewport(), panel.frontier.place_of(largest))
    assert panel.proposal is largest and "0 removed" in panel.status.text()
    cancer.press("Accept")
    root = cancer.workspace.tree.root
    assert (root.n_leaves, root.split.attribute, root.lock) == (largest.root.n_leaves, "mean radius", "all")


def test_a_rare_class_is_balanced_visibly_and_reversibly(user, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "0,no\n" * 900 + "1,no\n" * 80 + "1,yes\n" * 20)
    user.open(tmp_path / "t.csv")
    knowledge = user.bench.knowledge
    assert knowledge.balance.isChecked() and "weighted 50.0%" in knowledge.accuracy_line.text()
    user.keys("Ctrl+Shift+K")
    user.settle()
    propose(user, "compact")
    user.press("Accept")
    assert [child.label for child in user.workspace.node.children] == [0, 1]
    user.press("Balance classes")
    assert [child.label for child in user.workspace.node.children] == [0, 0]
