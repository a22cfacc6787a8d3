"""The docked panels and notes, by mouse."""

import csv
import json
import threading

import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from learners.tree import Split
from pbc_app.cli import main
from pbc_app.files.examples import EXAMPLES
from pbc_app.files.options import AUTOMATIC
from pbc_app.model.dataset import Source
from pbc_app.model.figure_text import share_text
from pbc_app.ui.judging import JUDGING
from pbc_app.ui.widgets import latest, listing_view
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.tree_painter import describe_node
from tests.loans import write_loans
from tests.ui.user import LEFT


def split(user, name, *cuts):
    user.workspace.draft_split(Split(name, cuts))
    user.press("Apply split")


@pytest.fixture
def loans(user, tmp_path):
    write_loans(tmp_path / "loans.csv")
    user.open(tmp_path / "loans.csv", options=AUTOMATIC.with_column("stake", role="ignored"))
    split(user, "debt", 60.5)
    return user


def rest(user, panel):
    user.wait(lambda: not panel.is_busy)
    user.settle()
    return panel


def show(user, title):
    dock = next(dock for dock in JUDGING if dock.title == title)
    widget = user.bench.docks[dock.name]
    if widget.visibleRegion().isEmpty():
        user.keys(dock.keys)
    return rest(user, widget.panel)


def cell_place(table, row, column):
    return table.visualRect(table.model().index(row, column)).center()


def click_cell(user, table, row, column):
    user.click(table.viewport(), cell_place(table, row, column))


def click_heading(user, table, title):
    header = table.horizontalHeader()
    user.click(header.viewport(), QPointF(header.sectionViewportPosition(table.cells.headings.index(title)) + 12, 8))


def texts(table, title):
    column = table.cells.headings.index(title)
    return [table.cells.text(row, column) for row in range(table.cells.rowCount())]


def type_in(user, text):
    QTest.keyClicks(QApplication.focusWidget(), text[0])
    QTest.keyClicks(QApplication.focusWidget(), text[1:])
    user.keys("Return")
    user.settle()


def choose(user, box, index):
    box.setFocus()
    user.keys("Home", *["Down"] * index)


def set_cost(user, text):
    panel = show(user, "Costs")
    click_cell(user, panel.matrix, 0, 1)
    type_in(user, text)
    return rest(user, panel)


def test_a_cell_of_the_matrix_shows_its_rows_and_their_leaves(loans):
    panel = show(loans, "Evaluate")
    assert panel.remark.text().startswith("Held out") and "Never predicted for these rows: bad" in panel.warning.text()
    before = loans.bench.knowledge.view.grab().toImage()
    click_cell(loans, panel.matrix, 0, 1)
    table = rest(loans, panel).rows.table
    assert table.isVisible() and texts(table, "outcome") == ["bad"] * int(texts(panel.matrix, "Predicted good")[0])
    assert loans.workspace.traced == {0, *map(int, texts(table, "Leaf"))}
    assert loans.bench.knowledge.view.grab().toImage() != before
    loans.press("Undo")
    assert not loans.workspace.traced and not texts(rest(loans, panel).matrix, "Recall")[0].strip("0%")


def test_test_rows_are_shown_on_request_and_put_away_at_the_next_edit(loans):
    panel = show(loans, "Evaluate")
    choose(loans, panel.part, 2)
    assert rest(loans, panel).evaluation.routed.part.table is loans.workspace.dataset.test
    loans.press("Finish open leaves")
    assert rest(loans, panel).evaluation.routed.part.table is loans.workspace.dataset.validation


def test_another_file_gives_the_commands_figures_and_is_not_called_held_out(loans, tmp_path, capsys):
    pd.read_csv("loans.csv").tail(200)[["outcome", "debt"]].to_csv("new.csv", index=False)
    panel = show(loans, "Evaluate")
    with loans.answering(loans.naming("new.csv")):
        loans.press("Another file")
    loans.wait(lambda: panel.evaluation.figures.n_rows == 200)
    loans.window.documents.keeper.save(tmp_path / "work.pbc")
    assert main(["evaluate", "work.pbc", "new.csv", "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert panel.values.text().startswith(share_text(figures["accuracy"])) and "Not known" in panel.remark.text()
    for tab, key in enumerate(("auc", "top_tenth_lift", "ks")):
        loans.click(panel.tabs, panel.tabs.tabRect(tab).center())
        assert float(panel.plot.caption.text().split()[1].strip(",")) == pytest.approx(
            figures["classes"][0][key], abs=0.005
        )
    with loans.answering(loans.pressing("OK", messages := [])):
        loans.workspace.draft_split(Split("region", groups=(("north",), ("south", "east"))))
        loans.press("Apply split")
    assert "no column 'region'" in messages[0] and rest(loans, panel).evaluation.figures.n_rows == 300


@pytest.mark.parametrize("quick_rows", [50_000, 0], ids=["at once", "in the background"])
def test_a_typed_cost_relabels_the_tree_drops_old_answers_and_is_undone(loans, monkeypatch, quick_rows):
    monkeypatch.setattr(latest, "_QUICK_ROWS", quick_rows)
    knowledge, workspace = loans.bench.knowledge, loans.workspace
    loans.press("Ask LSID3")
    loans.wait(lambda: loans.bench.suggest.answer)
    panel = set_cost(loans, "9")
    assert [child.label for child in workspace.tree.root.children] == [1, 0] and "10.0%" in panel.consequence.text()
    assert loans.bench.suggest.answer is None and not knowledge.balance.isEnabled()
    loans.wait(lambda: "cost" in knowledge.accuracy_line.text())
    assert "must be 0 or a number" in set_cost(loans, "-3").problem.text() and workspace.tree.costs[0][1] == 9
    loans.press("Undo")
    assert workspace.tree.costs is None and texts(rest(loans, panel).matrix, "Predicted good") == ["1", "0"]


def test_a_heading_sets_a_whole_row_of_costs_and_an_arrow_key_does_not_spread_one(user):
    user.open(EXAMPLES[0].path)
    matrix = show(user, "Costs").matrix
    user.click(matrix.verticalHeader().viewport(), QPointF(30, 8))
    type_in(user, "2.5")
    click_cell(user, matrix, 1, 0)
    QTest.keyClicks(matrix, "4")
    user.keys("Down")
    user.settle()
    assert user.workspace.tree.costs == ((0, 2.5, 2.5), (4, 0, 1), (1, 1, 0))


def test_row_weights_are_chosen_in_the_preview_and_labelled_apart(user, tmp_path):
    write_loans(tmp_path / "loans.csv")

    def weigh(dialog):
        user.wait(lambda: not dialog.is_reading)
        user.click(dialog.rows.weight, QPointF(20, 8))
        choices = dialog.rows.weight.view()
        QTest.keyClick(choices, Qt.Key.Key_End)
        QTest.keyClick(choices, Qt.Key.Key_Return)
        user.wait(lambda: not dialog.is_reading)
        user.press("Open", dialog)

    with user.answering(weigh):
        user.window.documents.open(Source(tmp_path / "loans.csv"), ask=True)
    user.wait(lambda: user.workspace)
    user.settle()
    assert "weighted" in user.bench.knowledge.accuracy_line.text()
    assert "weighted" in describe_node(user.workspace.tree, user.workspace.node)
    panel = show(user, "Evaluate")
    weights = texts(panel.matrix, "Predicted bad")
    user.press("Use row weights")
    assert sum(map(int, texts(rest(user, panel).matrix, "Predicted bad"))) == 300 and "," in weights[0]


def test_leaves_are_sorted_selected_and_exported(loans, tmp_path):
    split(loans, "debt", 0.5, 60.5)
    table = show(loans, "Leaves").table
    for _ in range(2):
        click_heading(loans, table, "Training: bad")
    loans.click_row(table, 0)
    assert loans.workspace.path == (2,) and "debt > 60.5" in texts(table, "Rule")[0]
    loans.click_node(0)
    assert "small" in texts(table, "Flags")[table.selected_rows()[0]]
    with loans.answering(loans.naming("leaves.csv")):
        loans.press("Export leaves")
    loans.wait((tmp_path / "leaves.csv").exists)
    assert pd.read_csv("leaves.csv")["Rule"].tolist() == texts(table, "Rule")


def test_a_nodes_rows_are_sorted_and_a_picked_one_shows_its_path(loans, monkeypatch):
    panel = show(loans, "Rows")
    table = panel.rows.table
    for _ in range(2):
        click_heading(loans, table, "debt")
    loans.click_row(table, 0)
    assert texts(table, "debt")[0] == "99" and "debt > 60.5" in panel.rows.title.text()
    assert loans.workspace.traced == {0, loans.workspace.node.children[1].id}
    loans.click_node(0)
    assert texts(rest(loans, panel).rows.table, "debt")[0] == "60" and not loans.workspace.traced
    assert table.cells.rowCount() == loans.workspace.node.n_rows
    before, messages = loans.workspace.dataset.source.path.read_bytes(), []
    monkeypatch.setattr(listing_view, "choose_destination", lambda *_: loans.workspace.dataset.source.path)
    with loans.answering(loans.pressing("OK", messages)):
        loans.press("Export rows")
    assert "is an input" in messages[0] and loans.workspace.dataset.source.path.read_bytes() == before


def test_a_note_stays_with_its_node_and_is_undone(loans):
    knowledge, workspace = loans.bench.knowledge, loans.workspace
    loans.click_node(1)
    loans.press("Note")
    QTest.keyClicks(QApplication.focusWidget(), "<b>Policy 4")
    loans.click_node(0)
    loans.press("Keep note")
    assert [child.note for child in workspace.tree.root.children] == ["", "<b>Policy 4"]
    assert texts(show(loans, "Leaves").table, "Note") == ["", "<b>Policy 4"]
    loans.click_node(1)
    assert knowledge.note_line.text() == "<b>Policy 4" and "Note: <b>" in describe_node(workspace.tree, workspace.node)
    loans.press("Note")
    loans.keys("Ctrl+A", "Backspace")
    loans.press("Keep note")
    assert not workspace.node.note
    loans.press("Undo")
    assert workspace.node.note == "<b>Policy 4"


def test_snapshots_are_taken_renamed_restored_and_deleted(loans):
    panel, workspace = show(loans, "Compare"), loans.workspace
    loans.press("Take snapshot")
    loans.press("Remove split")
    assert texts(rest(loans, panel).table, "Leaves") == ["1", "2"]
    loans.click_row(panel.table, 1)
    QTest.mouseDClick(panel.table.viewport(), LEFT, pos=cell_place(panel.table, 1, 0))
    type_in(loans, "by debt")
    loans.click_row(rest(loans, panel).table, 1)
    assert [title.text() for title in panel.titles] == ["Current tree", "by debt"]
    loans.press("Restore")
    assert texts(rest(loans, panel).table, "Against current") == ["", "the same"]
    assert workspace.node.split.cuts == (60.5,) and workspace.is_held_out
    with loans.answering(loans.pressing("Delete")):
        loans.press("Delete")
    assert not workspace.snapshots


def test_rivals_can_be_stopped_and_the_greedy_tree_goes_when_the_costs_change(loans):
    panel = show(loans, "Compare")
    loans.press("Add greedy")
    loans.press("Stop", panel)
    assert not panel.training.is_busy
    loans.press("Add greedy")
    assert texts(rest(loans, panel).table, "Name")[1:] == ["Greedy tree", "Bagged trees", "Boosted trees"]
    set_cost(loans, "8")
    assert texts(show(loans, "Compare").table, "Name")[1:] == ["Bagged trees", "Boosted trees"]
    assert all(0 < float(cost) < 1 for cost in texts(panel.table, "Cost a row"))


def test_a_test_file_may_have_a_class_that_the_tree_has_never_seen(user, tmp_path):
    write_loans(tmp_path / "loans.csv")
    (tmp_path / "test.csv").write_text("debt,region,stake,outcome\n70,west,1,lost\n10,north,1,good\n")
    user.open(tmp_path / "loans.csv", row_split="test file", test_path=tmp_path / "test.csv")
    for change in (lambda: user.press("Balance classes"), lambda: set_cost(user, "2")):
        change()
        user.press("Show test accuracy")
        assert "test 50.0%" in user.bench.knowledge.accuracy_line.text()
    choose(user, (panel := show(user, "Evaluate")).part, 2)
    assert texts(rest(user, panel).matrix, "Recall") == ["–", "100%", "0%"]


def test_awkward_names_stay_text_in_every_panel(user, tmp_path):
    names = ["<15.75", "a&b", 'O\'Brien "x"', "=1+1", "年龄", "<b>bold</b>"]
    with (tmp_path / "t.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["<i>x", "y"], *([n % 6, names[n % 6]] for n in range(180))])
    user.open(tmp_path / "t.csv")
    split(user, "<i>x", 0.5, 1.5, 2.5, 3.5, 4.5)
    for matrix in (show(user, "Evaluate").matrix, show(user, "Costs").matrix):
        tips = [matrix.cells.headerData(n, Qt.Orientation.Vertical, Qt.ItemDataRole.ToolTipRole) for n in range(6)]
        assert {QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips} == {f"Actual {n}" for n in names}
    assert texts(show(user, "Leaves").table, "Predicts") == names
    assert set(texts(show(user, "Rows").rows.table, "y")) == set(names)
    show(user, "Compare")
    for dock in user.bench.docks.values():
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in dock.panel.findChildren(QLabel))


def test_only_the_latest_request_is_answered(qtbot):
    qtbot.addWidget(widget := QWidget())
    work, answers, started, may_end = Latest(widget), [], threading.Event(), threading.Event()
    work.call(lambda: (started.set(), may_end.wait()), answers.append)
    qtbot.waitUntil(started.is_set)
    work.call(lambda: "second", answers.append)
    work.call(lambda: "third", answers.append)
    may_end.set()
    qtbot.waitUntil(lambda: not work.is_busy)
    assert answers == ["third"]
