import pandas as pd
from PySide6.QtGui import QKeySequence, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel

from pbc_app.files.examples import EXAMPLES
from pbc_app.ui.panels.coach import STEPS

IRIS, SHUTTLE = EXAMPLES[0].path, EXAMPLES[3].path
PETAL = "petal length (cm)"


def pick_best(user, title):
    before = user.workspace.draft
    user.bench.editor.best.menu().popup(user.window.pos())
    user.choose(title, menu=user.bench.editor.best.menu())
    user.wait(lambda: user.workspace.draft is not before)


def test_hints_agree_with_the_paper_on_shuttle_and_follow_the_selection(user):
    user.open(SHUTTLE)
    user.press("Hints")
    workspace, panel = user.workspace, user.bench.docks["hints"].panel
    user.wait(lambda: workspace.hints)
    assert [hint.draft.split.attribute for hint in workspace.hints[:2]] == ["V9", "V1"]
    user.press("Draft", panel.cards[0])
    user.press("Apply split")
    assert workspace.tree.root.split == workspace.hints[0].draft.split
    user.click_node(1)
    assert not any(card.hint for card in panel.cards)
    user.wait(lambda: workspace.hints)
    assert all(
        h.draft.counts.sum() == workspace.node.n_rows and h.draft.split.attribute != "V9" for h in workspace.hints
    )
    user.press("Attributes")
    assert not workspace.hints


def test_best_cuts_and_best_grouping_fill_in_the_draft_with_names_as_they_are(user, tmp_path):
    names = ["<15.75", "a&b", 'O\'Brien "x"', "=1+1", "年龄", "<b>x"]
    rows = [(row % 30, names[row % 6], names[(row % 30 >= 10) + (row % 30 >= 20)], names[row % 2]) for row in range(90)]
    pd.DataFrame(rows, columns=["<i>dose", "a&b", "band", "side"]).to_csv(tmp_path / "t.csv", index=False)
    user.open(tmp_path / "t.csv", target="band")
    user.click_circle("<i>dose", 40)
    pick_best(user, "2 cuts")
    assert user.workspace.draft.cuts == (9.5, 19.5)
    user.open(tmp_path / "t.csv", target="side")
    user.click_circle("a&b", 40)
    pick_best(user, "As many as pay")
    assert set(map(frozenset, user.workspace.draft.groups)) == {frozenset(names[::2]), frozenset(names[1::2])}
    user.press("Hints")
    user.wait(lambda: user.workspace.hints)
    card = user.bench.docks["hints"].panel.cards[0]
    assert card.split.text().startswith("a&b: ") and "“<15.75” or “a&b”" in card.reason.text()
    tip = QTextDocument()
    tip.setHtml(card.split.toolTip())
    assert "<b>x" in tip.toPlainText()
    assert all(
        label.textFormat().name == "PlainText" for label in user.bench.findChildren(QLabel) if "<" in label.text()
    )


def test_looking_ahead_compares_drafts_and_applies_one_with_its_subtree(user, monkeypatch):
    monkeypatch.setattr("pbc_app.ui.panels.look_ahead_panel._SECONDS", 0.2)
    user.open(IRIS)
    workspace, panel = user.workspace, user.bench.look_ahead
    user.set_point("sepal width (cm)", 3.05)
    first = workspace.draft.split
    user.press("Look ahead")
    user.wait(lambda: panel.tried)
    user.set_point(PETAL, 2.5)
    user.wait(lambda: len(panel.tried) == 2)
    assert not workspace.tree.root.children and panel.shown.root.n_leaves < panel.tried[first].root.n_leaves
    assert panel.shown.validation.share > 0.85
    user.click_row(panel.table, 0)
    size = panel.tried[first].root.n_nodes
    user.press("Apply with this subtree")
    root = workspace.tree.root
    assert (root.split, root.lock, root.n_nodes, root.n_open) == (first, "all", size, 0)
    user.keys("Ctrl+Z")
    assert not workspace.tree.root.children


def test_the_tips_follow_the_first_tree_step_by_step(user):
    user.open(IRIS)
    coach, steps = user.bench.coach, []
    for act in (
        lambda: user.click_circle(PETAL, 30),
        lambda: user.set_point(PETAL, 2.5),
        lambda: user.press("Apply split"),
        lambda: user.press("Next open leaf"),
        lambda: user.press("Ask LSID3/IIDT"),
    ):
        act()
        steps.append(coach.step)
        assert coach.isVisible() and STEPS[coach.step].text in coach.text.text()
    assert steps == [1, 2, 3, 4, 5]
    with user.answering(user.naming("iris.pbc")):
        user.keys("Ctrl+S")
    assert not coach.isVisible()
    user.choose("Help", "Show tips")
    assert coach.isVisible()


def test_every_action_has_a_tip_and_its_own_keys_and_f1_lists_them(user):
    actions = user.window.named_actions.values()
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) and all(action.toolTip() != action.text() for action in actions)
    user.keys("F1")
    dialog = QApplication.activeModalWidget()
    listed = dict(dialog.layout().itemAt(0).widget().cells.rows)
    assert listed["Hints"] == QKeySequence("Ctrl+G").toString(QKeySequence.SequenceFormat.NativeText)
    user.press("Close", dialog)
