"""The whole job by mouse and keyboard. Set PBC_SCREENSHOT to a file name to keep a picture of it."""

import os

from learners.scoring import accuracy
from pbc_app.files.examples import EXAMPLES
from pbc_app.files.tree_files import load_tree


def improve(user, until):
    panel = user.bench.improve
    user.open_tab(panel)
    panel.controls.learner.setCurrentIndex(panel.controls.learner.findData("iidt"))
    user.press("Start")
    user.wait(lambda: panel.proposal or (panel.answer and until(panel.answer.best.root)))
    if not panel.proposal:
        user.press("Stop")
    user.wait(lambda: panel.proposal)
    user.press("Accept")


def test_shuttle_from_the_start_page_to_an_exported_tree(user, tmp_path):
    user.press("Shuttle")
    user.wait(lambda: user.workspace)
    user.settle()
    workspace = user.workspace

    user.set_point("V7", 5)
    user.set_point("V7", 24.5)
    previewed = workspace.draft.counts.tolist()
    user.press("Apply split")
    assert [list(child.counts) for child in workspace.tree.root.children] == previewed and len(previewed) == 3

    user.click_node(2)
    assert "V7" not in workspace.shown
    user.set_point("V3", 85.5)
    user.keys("Return")
    assert workspace.tree.root.n_leaves == 4
    user.press("Remove split")
    assert workspace.node.open

    user.press("Ask LSID3/IIDT")
    user.wait(lambda: user.bench.suggest.answer and user.bench.suggest.answer[0].samples >= 2)
    user.press("Stop")
    user.click_row(user.bench.suggest.table, 0)
    assert workspace.draft.split == user.bench.suggest.answer[0].split
    user.press("Apply split")
    if name := os.getenv("PBC_SCREENSHOT"):
        user.click_circle("V1", 17_500)
        user.settle()
        user.window.grab().save(name)

    user.click_node()
    hand_made = workspace.tree
    improve(user, until=lambda root: root.n_leaves <= 20)
    assert workspace.tree.root.split == hand_made.root.split and workspace.tree.root.n_open == 0
    user.keys("Ctrl+Z")
    assert workspace.tree is hand_made
    user.keys("Ctrl+Y")

    with user.answering(user.naming("shuttle")):
        user.press("Export tree")
    assert not workspace.is_unsaved
    assert accuracy(load_tree(tmp_path / "shuttle.json").root, workspace.dataset.test).share > 0.998


def test_on_xor_suggest_finds_a_relevant_attribute_and_improve_the_smallest_tree(user):
    user.open(EXAMPLES[-1].path)
    user.press("Ask LSID3/IIDT")
    user.wait(lambda: not user.bench.suggest.is_running)
    assert user.bench.suggest.table.cells.rows[0][0] in ("a1", "a2", "a3", "a4", "a5")
    improve(user, until=lambda root: root.n_leaves == 32)
    assert user.workspace.tree.root.n_leaves == 32
    assert "validation 100%" in user.bench.knowledge.accuracy_line.text()
