import json

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from learners import concepts, tree_to_json
from learners.tree import Split
from pbc_app.files.examples import EXAMPLES
from pbc_app.ui.widgets.tree_view import TreeView
from tests.tables import fitted


@pytest.fixture
def iris(user):
    user.open(EXAMPLES[0].path)
    user.workspace.draft_split(Split("petal width (cm)", (0.8, 1.75)))
    user.press("Apply split")
    return user


def test_classes_are_assigned_and_figures_follow(iris):
    knowledge = iris.bench.knowledge
    iris.press("Next open leaf")
    assert iris.workspace.path == (1,)
    menu = iris.window.named_actions["assign"].menu()
    menu.popup(iris.window.pos())
    iris.click(menu, menu.actionGeometry(menu.actions()[-1]).center())
    assert (iris.workspace.node.label, iris.workspace.node.lock) == (0, "all")
    assert "test" not in knowledge.accuracy_line.text()
    iris.press("Show test accuracy")
    assert knowledge.accuracy_line.text().count("%") == 3
    iris.press("Undo")
    iris.press("Finish open leaves")
    assert knowledge.size_line.text() == "3 leaves, 4 nodes, 0 open" and "test" not in knowledge.accuracy_line.text()


def test_keys_walk_the_tree_and_the_handle_collapses_it(iris):
    view = iris.bench.knowledge.view
    iris.click_node()
    iris.keys("Right", "Down")
    assert iris.workspace.path == (1,)
    card = view.card_on_screen(())
    iris.click(view, QPointF(card.right(), card.center().y()))
    assert len(view.arrangement.nodes) == 1 and iris.workspace.path == ()


def test_a_tree_of_thousands_of_leaves_is_drawn_at_every_zoom(qtbot):
    tree = fitted(concepts.xor(10, 10, 9000))
    view, picked = TreeView(tree), []
    qtbot.addWidget(view)
    view.picked.connect(picked.append)
    view.resize(600, 500)
    view.show()
    path = max((path for path, _ in tree.root.walk()), key=len)
    view.show_tree(tree, path)
    pictures = set()
    while view.scale < 1:
        view.zoom(2)
        pictures.add(bytes(view.grab().toImage().constBits()))
    assert len(pictures) > 5 and view.rect().toRectF().contains(view.card_on_screen(path).center())


def test_closing_with_unsaved_work_asks_first(iris, tmp_path):
    with iris.answering(iris.pressing("Cancel")):
        iris.window.close()
    assert iris.window.isVisible()
    with iris.answering(iris.pressing("Export"), iris.naming("kept.json")):
        iris.window.close()
    assert not iris.window.isVisible()
    assert json.loads((tmp_path / "kept.json").read_text())["nodes"][0]["split"]["cuts"] == [0.8, 1.75]


def test_a_bad_tree_file_leaves_the_open_tree_alone_and_a_good_one_opens(iris, tmp_path):
    tree, messages = iris.workspace.tree, []
    (tmp_path / "new.json").write_text('{"format": "pbc-tree", "version": 7}')
    with iris.answering(iris.naming("new.json"), iris.pressing("OK", messages)):
        iris.keys("Ctrl+I")
    assert "newer PBC" in messages[0] and iris.workspace.tree is tree
    (tmp_path / "good.json").write_text(tree_to_json(fitted(iris.workspace.dataset.validation)))
    with iris.answering(iris.naming("good.json"), iris.pressing("Discard")):
        iris.keys("Ctrl+I")
    assert iris.workspace.tree.root.n_rows == 30 and "Not held out" in iris.bench.knowledge.caveat.text()
    assert QApplication.activeModalWidget() is None
