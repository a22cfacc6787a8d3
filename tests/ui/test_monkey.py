"""Random clicks and keys, while searches start and stop. pytest-qt fails the test on any exception in a slot."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QApplication

from learners.counting import recount
from tests.tables import random_frame

KEYS = ("Left", "Right", "Up", "Down", "Delete", "Return", "Return", "Escape", "Ctrl+Z", "Ctrl+Y", "Ctrl+N", "Ctrl+K")
OPENS_A_DIALOG_OR_MENU = (
    "Save rules",
    "Assign class",
    "Options",
    "All attributes",
    "Best",
    "Export",
    "Another",
    "Delete",
)


@pytest.mark.parametrize("seed", range(6))
def test_nothing_breaks_and_counts_stay_exact(user, tmp_path, seed):
    random = np.random.default_rng(seed)
    frame = random_frame(seed, most_rows=400)
    frame.insert(0, "level", random.integers(9, size=len(frame)))
    frame.to_csv(tmp_path / "t.csv", index=False)
    user.open(tmp_path / "t.csv")
    bench, workspace = user.bench, user.workspace
    bench.improve.controls.seconds.setValue(1)

    def click_somewhere(widget, button=Qt.MouseButton.LeftButton):
        if widget.isVisible():
            user.click(widget, QPointF(random.uniform(0, widget.width()), random.uniform(0, widget.height())), button)

    def press_a_button():
        buttons = [
            button
            for button in bench.findChildren(QAbstractButton)
            if button.isVisible()
            and button.isEnabled()
            and button.text()
            and not button.text().startswith(OPENS_A_DIALOG_OR_MENU)
        ]
        user.click(buttons[random.integers(len(buttons))], QPointF(8, 8))

    def select_a_node():
        paths = [path for path, _ in workspace.tree.root.walk()]
        workspace.select(paths[random.integers(len(paths))])

    def change_a_choice():
        box = random.choice([bench.editor.missing, bench.editor.attribute, bench.improve.controls.freedom])
        if box.isVisible() and box.isEnabled():
            box.setFocus()
            user.keys(random.choice(["Up", "Down"]))

    def click_in_a_panel():
        docks = [dock for dock in bench.docks.values() if dock.isVisible()]
        views = [view for dock in docks for view in dock.findChildren(QAbstractScrollArea) if view.isVisible()]
        if views:
            click_somewhere(views[random.integers(len(views))].viewport())

    def ask_for_the_best_split():
        if workspace.draft:
            bench.editor.best.menu().aboutToShow.emit()
            random.choice(bench.editor.best.menu().actions()).trigger()

    def change_a_cost():
        matrix = bench.show_dock("costs").matrix
        matrix.model().setData(matrix.model().index(0, 1), str(random.integers(1, 9)))

    moves = [
        *[click_in_a_panel] * 2,
        ask_for_the_best_split,
        lambda: change_a_cost() if random.random() < 0.1 else bench.toggle_dock(random.choice(list(bench.docks))),
        lambda: click_somewhere(bench.data.legend.viewport()),
        *[press_a_button] * 3,
        select_a_node,
        change_a_choice,
        lambda: click_somewhere(bench.data.view.viewport()),
        lambda: click_somewhere(bench.data.strip),
        lambda: click_somewhere(bench.data.strip, Qt.MouseButton.RightButton),
        lambda: click_somewhere(bench.editor.categories.viewport()),
        lambda: click_somewhere(random.choice([bench.suggest.table, bench.prune.table]).viewport()),
        lambda: click_somewhere(bench.improve.frontier.plot.viewport()),
        lambda: bench.show_page(random.choice([bench.suggest, bench.improve, bench.prune, bench.look_ahead])),
        lambda: workspace.assign_class(0) if random.random() < 0.2 else workspace.apply_draft(),
        lambda: user.keys(random.choice(KEYS)),
    ]
    for _ in range(500):
        random.choice(moves)()
        user.qtbot.wait(2)
        assert QApplication.activeModalWidget() is None, QApplication.activeModalWidget().text()
        root = workspace.tree.root
        recounted = recount(root, workspace.table, workspace.table.all_rows())
        assert [node.counts for node in root.nodes()] == [node.counts for node in recounted.nodes()]
        assert len({node.id for node in root.nodes()}) == root.n_nodes
