import shutil
import threading
from importlib.metadata import version

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QProgressBar, QProgressDialog

from pbc_app.files import whole_file
from pbc_app.files.examples import EXAMPLES
from pbc_app.files.user_state import recent_files
from pbc_app.model.dataset import Source
from pbc_app.model.keeping import Keeper
from pbc_app.model.opening import open_workspace
from pbc_app.ui.dialogs.about import show_about
from pbc_app.ui.dialogs.open_dialog import OpenDialog
from pbc_app.ui.dialogs.tree_dialog import TreeDialog


def shown(user, kind):
    user.wait(lambda: any(dialog.isVisible() for dialog in user.window.findChildren(kind)))
    return next(dialog for dialog in user.window.findChildren(kind) if dialog.isVisible())


def preview(user):
    dialog = shown(user, OpenDialog)
    user.wait(lambda: not dialog.is_reading)
    return dialog


def pick(box, value):
    box.show_value(value)
    box.activated.emit(box.currentIndex())


def finish(user, dialog):
    user.wait(lambda: not dialog.is_reading)
    user.press("Open", dialog)
    user.wait(lambda: user.workspace)
    return user.workspace.table


def test_a_dropped_clean_file_needs_one_click_and_becomes_recent(user, tmp_path):
    path = tmp_path / "rows.csv"
    shutil.copy(EXAMPLES[0].path, path)
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    how = Qt.DropAction.CopyAction, content, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(9, 9), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(9, 9), *how))
    assert len(finish(user, preview(user))) == 90
    assert recent_files() == [path.resolve()]


def test_pasted_cells_are_kept_in_a_file_and_previewed(user, tmp_path):
    QApplication.clipboard().setText("größe\ty\n1,5\ta\n2,5\tb\n")
    with user.answering(user.naming("cells")):
        user.press("Paste table")
    assert finish(user, preview(user)).values.tolist() == [[1.5, 2.5]]
    assert "größe" in (tmp_path / "cells.tsv").read_text("utf-8")


def test_the_preview_asks_what_is_ambiguous_and_takes_every_answer(user, tmp_path):
    rows = (f"{n % 9 + 1},250;{('Low', 'low', 'low', 'high')[n % 4]};{n % 5 or -999};{n}\n" for n in range(80))
    (tmp_path / "t.csv").write_text("dose;pain;age;cost\n" + "".join(rows))
    user.window.documents.open(Source(tmp_path / "t.csv"))
    dialog = preview(user)
    assert "decimals or thousands" in dialog.problem.text() and not dialog.open_button.isEnabled()
    pick(dialog.file.decimal, ",")
    QTest.keyClicks(dialog.file.missing, "-999")
    preview(user)
    user.press("Merge labels", dialog)
    user.press("Cut the target", dialog)
    user.click_row(dialog.columns.table, 1)
    pick(dialog.columns.role, "ordered")
    preview(user)
    assert dialog.columns.levels.text() == "high, low"
    dialog.columns.levels.selectAll()
    QTest.keyClicks(dialog.columns.levels, "low, high")
    table = finish(user, dialog)
    assert table.values[:2, 0].tolist() == [1.25, 0] and table.attributes[2].text(table.values[2, 0]) == "missing"
    assert table.attribute("pain").levels == ("low", "high") and len(table.classes) == 4
    assert user.workspace.tree.target_bins == (19.5, 39.5, 59.5) and not user.workspace.is_unsaved


def test_a_project_shows_its_tree_without_data_and_asks_where_that_went(user, tmp_path):
    shutil.copy(EXAMPLES[0].path, "rows.csv")
    user.open(tmp_path / "rows.csv")
    user.workspace.assign_class(2)
    assert user.window.isWindowModified()
    with user.answering(user.naming("work")):
        user.press("Save project")
    assert not user.window.isWindowModified() and user.window.windowTitle().startswith("work.pbc")

    (tmp_path / "rows.csv").rename(tmp_path / "moved.csv")
    before = user.workspace
    user.window.documents.open(Source(tmp_path / "work.pbc"))
    dialog = shown(user, TreeDialog)
    assert "rows.csv" in dialog.notice.text()
    with user.answering(user.pressing("Locate data"), user.naming("moved.csv")):
        pass
    user.wait(lambda: user.workspace is not before)
    assert user.workspace.tree.root.label == 2 and user.workspace.is_held_out and user.window.isWindowModified()


def test_work_that_a_crash_left_is_offered_until_it_is_restored(user):
    crashed = Keeper(open_workspace(Source(EXAMPLES[0].path)))
    crashed.workspace.assign_class(2)
    crashed.close(keep_autosave=True)
    messages = []
    for answer in ("Not now", "Restore"):
        with user.answering(user.pressing(answer, messages)):
            user.window.documents.start(None)
    user.wait(lambda: user.workspace)
    assert "iris.csv" in messages[1] and user.workspace.tree.root.label == 2 and user.window.isWindowModified()


@pytest.mark.parametrize("with_preview", [False, True])
def test_opening_shows_its_progress_and_cancel_ends_the_reading(user, tmp_path, monkeypatch, with_preview):
    path, cancelled, shares = tmp_path / "a&b.csv", threading.Event(), []
    path.write_text("x,y\n" + "1,a\n2,b\n" * 800_000)

    def pausing(text, share, report=whole_file.report):
        report(text, share)
        shares.append(share)
        if share > 0.2:
            cancelled.wait(60)

    monkeypatch.setattr(whole_file, "report", pausing)
    user.window.documents.open(Source(path), ask=with_preview)
    dialog = shown(user, OpenDialog if with_preview else QProgressDialog)
    if with_preview:
        user.wait(lambda: any(line.text().startswith("a&b.csv: reading… 2") for line in dialog.findChildren(QLabel)))
    else:
        user.wait(lambda: dialog.findChild(QProgressBar).value() >= 20 and dialog.labelText() == "Reading a&b.csv")
    user.press("Cancel", dialog)
    user.wait(lambda: not user.window.findChildren(type(dialog)))
    cancelled.set()
    user.wait(lambda: not any(thread.name.startswith("pbc-") for thread in threading.enumerate()))
    assert max(shares) < 0.35 and user.workspace is None


def test_the_about_box_names_the_version(user):
    show_about(user.window)
    box = shown(user, QMessageBox)
    assert box.text().startswith(f"PBC {version('pbc-app')}") and not box.iconPixmap().isNull()
    user.press("OK", box)
