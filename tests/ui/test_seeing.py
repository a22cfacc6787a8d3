import weakref

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from learners.tree_json import tree_from_json, tree_to_json
from pbc_app.files.examples import EXAMPLES
from pbc_app.model.shapes import Bars
from pbc_app.ui.main_window import MainWindow
from pbc_app.ui.runtime import release_closed_table
from tests.ui.user import User

IRIS, SHUTTLE = EXAMPLES[0].path, EXAMPLES[3].path
PETAL = "petal length (cm)"


def drawn(user):
    return [segment.attribute.name for segment in user.bench.data.view.picture.segments]


def colours_drawn(user):
    return {
        QColor(*colour).name()
        for colour in np.unique(user.bench.data.view.picture.image[..., :3].reshape(-1, 3), axis=0).tolist()
    }


def middle(view, index):
    return view.visualItemRect(view.item(index)).center()


def test_bars_take_the_same_clicks_and_drags_as_the_circle(user):
    user.open(IRIS, row_split="none")
    user.press("Bars")
    view = user.bench.data.view
    assert isinstance(view.picture.shape, Bars)
    user.set_point(PETAL, 2.5)
    assert user.workspace.draft.borders == [50]
    on_point = view.to_screen().map(
        QPointF(*view.picture.border_path(2, 50)[0]) * 0.9 + QPointF(*view.picture.border_path(2, 50)[-1]) * 0.1
    )
    user.drag(view.viewport(), on_point, user.circle_place(PETAL, 100))
    assert 95 <= user.workspace.draft.borders[0] <= 105
    user.press("Apply split")
    assert user.workspace.tree.root.split.attribute == PETAL


def test_a_wide_table_opens_as_bars_that_scroll(user, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((60, 300))).add_prefix("gene ")
    frame.assign(ill=frame["gene 250"] > 0.5).to_csv(tmp_path / "wide.csv", index=False)
    user.open(tmp_path / "wide.csv")
    view = user.bench.data.view
    assert drawn(user)[0] == "gene 0" and len(drawn(user)) < 40
    place = QPointF(200, 50)
    wheel = QWheelEvent(
        place,
        place,
        QPoint(),
        QPoint(0, -120),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view.viewport(), wheel)
    assert drawn(user)[0] == "gene 3"
    user.workspace.pick_split_line(user.workspace.data.segment("gene 299"), None)
    assert drawn(user)[-1] == "gene 299"
    user.press("Reset")
    user.press("Attributes")
    user.press("Usefulness")
    user.wait(lambda: user.workspace.shown[0] == "gene 250")
    assert drawn(user)[0] == "gene 250"


def test_attributes_are_searched_hidden_and_reordered(user):
    user.open(IRIS)
    names = drawn(user)
    user.keys("Ctrl+F")
    panel = user.bench.docks["attributes"].panel
    user.wait(lambda: panel.list.count())
    QTest.keyClicks(QApplication.focusWidget(), "PETAL")
    assert drawn(user) == names[2:] and "2 attributes left out" in user.bench.data.readout.text()
    user.press("None", panel)
    assert user.bench.data.view.picture is None
    panel.search.clear()
    user.settle()
    user.click(panel.list.viewport(), QPoint(10, middle(panel.list, 3).y()))
    assert drawn(user) == [names[0], names[1], names[3]]
    user.click(panel.list.viewport(), middle(panel.list, 1))
    user.keys("Alt+Up")
    assert drawn(user) == [names[1], names[0], names[3]]
    user.press("File", panel)
    user.press("All", panel)
    assert drawn(user) == names


def test_a_click_in_the_legend_highlights_one_class_at_a_time(user):
    user.open(SHUTTLE)
    legend, plain = user.bench.data.legend, user.bench.data.view.picture
    for label in (3, 0):
        user.click(legend.viewport(), middle(legend, label))
    assert user.workspace.viewing.highlighted == 0
    assert (user.bench.data.view.picture.classes == 0).sum() > 5 * (plain.classes == 0).sum() > 0
    user.click(legend.viewport(), middle(legend, 0))
    assert (user.bench.data.view.picture.image == plain.image).all()


def test_colours_are_edited_undone_and_exported_with_the_tree(user):
    user.open(IRIS)
    legend, first = user.bench.data.legend, colours_drawn(user)
    user.choose("View", "Colour-blind")
    assert {"#56b4e9", "#e69f00", "#009e73"} <= colours_drawn(user)

    def pick(dialog):
        dialog.setCurrentColor(QColor("#aa55ff"))
        user.press("OK", dialog)

    with user.answering(pick):
        place = middle(legend, 1)
        QApplication.sendEvent(
            legend.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, legend.mapToGlobal(place))
        )
        user.choose("Colour of versicolor", menu=QApplication.activePopupWidget())
    assert "#aa55ff" in colours_drawn(user)
    assert tree_from_json(tree_to_json(user.workspace.tree)).colours["versicolor"] == "#aa55ff"
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert colours_drawn(user) == first


def test_cuts_are_set_dragged_and_removed_in_the_histogram(user):
    user.open(IRIS, row_split="none")
    user.press("Histogram")
    user.click_circle(PETAL, 20)
    panel = user.bench.docks["histogram"].panel
    user.wait(lambda: panel.histogram)
    user.settle()
    assert panel.histogram.counts.sum(axis=0).tolist() == [50, 50, 50]

    def at(x):
        return QPointF(panel.plot.mapFromScene(panel.plot.getViewBox().mapViewToScene(QPointF(x, 3))))

    user.click(panel.plot.viewport(), at(2.2))
    user.settle()
    assert user.workspace.draft.borders == [50]
    start = at(user.workspace.draft.cuts[0])
    QTest.mouseMove(panel.plot.viewport(), start.toPoint())
    user.settle()
    user.drag(panel.plot.viewport(), start, at(4.75))
    user.settle()
    assert user.workspace.draft.cuts == (4.75,) and panel.lines[0].value() == 4.75
    user.click(panel.plot.viewport(), at(4.75), Qt.MouseButton.RightButton)
    assert user.workspace.draft.cuts == ()


def test_theme_layout_and_panels_are_remembered(user, qtbot):
    user.open(IRIS)
    user.choose("View", "Dark theme")
    user.press("Bars")
    user.press("Hints")
    user.press("No more tips")
    assert user.bench.knowledge.view.palette().base().color().lightness() < 60
    assert user.bench.improve.frontier.plot.backgroundBrush().color().lightness() < 60
    user.window.close()

    again = User(qtbot, MainWindow())
    again.window.show()
    again.open(SHUTTLE)
    assert again.window.is_dark and again.workspace.viewing.as_bars and not again.bench.coach.isVisible()
    assert [name for name, dock in again.bench.docks.items() if dock.isVisible()] == ["hints"]
    again.choose("Panels", "Reset layout")
    assert not any(dock.isVisible() for dock in again.bench.docks.values())
    assert again.window.close()


def test_the_histogram_follows_from_dates_to_categories_and_back(user, tmp_path):
    days = pd.date_range("2024-01-01", periods=60).strftime("%Y-%m-%d")
    frame = pd.DataFrame({"seen": days.repeat(2), "ward": ["<b>a", "a&b", "年龄"] * 40, "ill": np.arange(120) % 7 < 3})
    frame.to_csv(tmp_path / "t.csv", index=False)
    user.open(tmp_path / "t.csv")
    user.press("Histogram")
    panel, ticks = user.bench.docks["histogram"].panel, []
    for name in ("seen", "ward", "seen"):
        user.click_circle(name, 30)
        user.wait(lambda name=name: panel.histogram and panel.histogram.segment.attribute.name == name)
        user.settle()
        image = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            ticks.append({text for _, _, text in panel.plot.getAxis("bottom").generateDrawSpecs(painter)[2]})
    assert "Feb" in ticks[0] & ticks[2] and ticks[1] == {"<b>a", "a&b", "年龄"}


def test_a_closed_table_is_let_go_with_all_its_panels(user):
    user.open(SHUTTLE)
    user.set_point("V7", 6)
    for name in user.bench.docks:
        user.bench.show_dock(name)
        user.settle()
    user.press("Ask LSID3/IIDT")
    values = weakref.ref(user.workspace.table.values)
    user.open(IRIS)
    user.qtbot.waitUntil(lambda: release_closed_table() or values() is None, timeout=20_000)
