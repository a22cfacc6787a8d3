"""Random clicks in the judging panels between edits. pytest-qt fails the test on any exception in a slot."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QTabBar, QTableView

from learners.counting import recount
from pbc_app.ui.judging import JUDGING
from tests.tables import random_frame, random_split

OPENS_A_DIALOG = ("Export", "Another file", "Delete")


@pytest.mark.parametrize("seed", range(4))
def test_nothing_breaks_and_the_figures_are_those_of_the_present_tree(user, tmp_path, seed):
    random, frame = np.random.default_rng(seed), random_frame(seed, most_rows=300)
    frame.insert(0, "level", random.integers(9, size=len(frame)))
    frame.insert(0, "weight", random.uniform(0.5, 2, len(frame)))
    frame.to_csv(tmp_path / "t.csv", index=False)
    user.open(tmp_path / "t.csv", weight_column="weight" if seed % 2 else None)
    bench, workspace = user.bench, user.workspace
    panel = bench.show_dock("compare")

    def one_of(items):
        return items[random.integers(len(items))]

    def click_somewhere():
        widgets = [w for kind in (QAbstractButton, QComboBox, QTabBar, QTableView) for w in panel.findChildren(kind)]
        widget = one_of([widget for widget in widgets if widget.isVisible()] or [panel])
        if isinstance(widget, QComboBox):
            widget.setFocus()
            user.keys(one_of(["Up", "Down"]))
        elif isinstance(widget, QTableView):
            part = one_of([widget, widget, widget.horizontalHeader()]).viewport()
            user.click(part, QPointF(random.uniform(0, 400), random.uniform(0, min(part.height(), 70))))
            user.keys(*one_of([(), ("3", "Return")]) if widget.accessibleName().startswith("Costs") else ())
        elif not (isinstance(widget, QAbstractButton) and widget.text().startswith(OPENS_A_DIALOG)):
            user.click(widget, QPointF(random.uniform(0, widget.width()), 8))

    def split_a_node():
        workspace.select(one_of([path for path, node in workspace.tree.root.walk() if node.n_rows]))
        if split := random_split(workspace.table, workspace.data.rows, random):
            workspace.draft_split(split)
            workspace.apply_draft()

    for _ in range(250):
        if random.random() < 0.12:
            panel = bench.show_dock(one_of(JUDGING).name)
        one_of([*[click_somewhere] * 8, split_a_node, split_a_node, workspace.undo])()
        user.qtbot.wait(8)
        assert QApplication.activeModalWidget() is None, QApplication.activeModalWidget().text()
    panel = bench.show_dock("evaluate")
    user.wait(lambda: not bench.docks["compare"].panel.training.is_busy and not panel.is_busy)
    root, counted = workspace.tree.root, recount(workspace.tree.root, workspace.table, workspace.table.all_rows())
    assert panel.evaluation.routed.tree is workspace.tree
    assert [node.counts for node in root.nodes()] == [node.counts for node in counted.nodes()]
