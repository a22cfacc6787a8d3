import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QTextDocument, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from pbc_app.cli import main
from pbc_app.files.examples import EXAMPLES
from pbc_app.model.colours import class_colours

PETAL = "petal length (cm)"


@pytest.fixture
def iris(user):
    user.open(EXAMPLES[0].path, row_split="none")
    return user


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).copy()


def test_each_pixel_of_the_picture_is_one_pixel_of_the_screen(user):
    user.open(EXAMPLES[3].path)
    circle = user.bench.data.view
    image, corner = circle.picture.image, circle.to_screen().map(QPointF(-1, -1)) * circle.devicePixelRatioF()
    on_screen = pixels(circle.viewport().grab().toImage())[round(corner.y()) :, round(corner.x()) :][
        : len(image), : len(image)
    ]
    assert (on_screen == image).all(axis=2)[image[..., 3] > 0].mean() > 0.999


def test_hovering_names_attribute_value_class_and_row(iris):
    QTest.mouseMove(iris.bench.data.view.viewport(), iris.circle_place(PETAL, 0).toPoint())
    iris.wait(lambda: "row 23" in iris.bench.data.readout.text())
    assert iris.bench.data.readout.text().split("     ") == [f"{PETAL} = 1", "species = setosa", "row 23"]


def test_a_point_is_set_dragged_nudged_and_removed(iris):
    workspace, segment = iris.workspace, iris.workspace.data.segment(PETAL)
    iris.set_point(PETAL, 2.5)
    assert workspace.draft.borders == [50]
    iris.drag(iris.bench.data.strip, iris.strip_place(50), iris.strip_place(51))
    assert workspace.draft.cuts == (3.2,) or workspace.draft.cuts == (3.1,)
    iris.keys("Left")
    assert workspace.draft.borders == [50]
    iris.drag(iris.bench.data.view.viewport(), border_place(iris, 50), iris.circle_place(PETAL, 97))
    assert workspace.draft.borders[0] in segment.tie_around(97)
    iris.keys("Delete")
    assert workspace.draft.cuts == ()


def border_place(user, border):
    circle = user.bench.data.view
    path = circle.picture.border_path(circle.picture.segments.index(user.workspace.draft.segment), border)
    return circle.to_screen().map((QPointF(*path[0]) + QPointF(*path[1])) / 2)


def test_typed_cuts_apply_on_enter_and_bad_ones_do_not(iris):
    iris.click_circle(PETAL, 70)
    field = iris.bench.editor.cuts
    QTest.keyClicks(field, "3, 5, 6x\r")
    assert iris.workspace.tree.root.n_nodes == 1
    QTest.keyClick(field, Qt.Key.Key_Backspace)
    assert [row[1] for row in iris.bench.editor.partitions.cells.rows] == ["51", "57", "33", "9"]
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert iris.workspace.tree.root.split.cuts == (3, 5, 6)


def test_zooming_redraws_finer_and_dragging_pans(iris):
    circle = iris.bench.data.view
    diameter, centre = circle.picture.shape.width, QPointF(circle.viewport().rect().center())
    wheel = QWheelEvent(
        centre,
        centre,
        QPoint(),
        QPoint(0, 480),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(circle.viewport(), wheel)
    iris.wait(lambda: circle.picture.shape.width > 2 * diameter)
    before = circle.to_screen().dx()
    iris.drag(circle.viewport(), centre, centre + QPointF(60, 0))
    assert circle.to_screen().dx() == pytest.approx(before + 60, abs=2) and iris.workspace.draft is None


def test_categories_are_grouped_missing_values_rerouted_and_names_stay_text(user, tmp_path):
    (tmp_path / "t.csv").write_text("<i>a&b</i>,y\n" + "<b>p</b>,<u>1\nq,2\nr,2\n,2\n" * 3)
    user.open(tmp_path / "t.csv")
    editor = user.bench.editor
    user.click_circle("<i>a&b</i>", 4)
    assert [row[0] for row in editor.partitions.cells.rows] == ["q", "r", "<b>p</b>", "missing"]
    user.click_row(editor.categories, 0)
    user.keys("Shift+Down")
    user.press("Group")
    editor.missing.setFocus()
    user.keys("Down", "Down")
    user.press("Apply split")
    assert [child.counts for child in user.workspace.tree.root.children] == [(9, 0), (0, 3)]
    user.click_node(1)
    labels = [label for label in user.window.findChildren(QLabel) if "<b>p</b>" in label.text()]
    assert labels and all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    tip = QTextDocument()
    tip.setHtml(labels[0].toolTip())
    assert "<i>a&b</i> is <b>p</b>" in tip.toPlainText()


def test_render_draws_a_circle_of_the_width_asked_for(qapp, tmp_path):
    assert main(["render", str(EXAMPLES[0].path), "-o", str(tmp_path / "v.png"), "--size", "300"]) == 0
    image = pixels(QImage(str(tmp_path / "v.png")))[100:, :, :3]
    coloured = np.any([(image == colour).all(axis=2) for colour in class_colours(3)], axis=0)
    assert np.ptp(np.flatnonzero(coloured.any(axis=0))) == pytest.approx(300, abs=2)
