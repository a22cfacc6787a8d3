"""Drives the window by mouse and keyboard."""

from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from pbc_app.model.dataset import Source

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 300_000
"""Long enough for a slow machine to compile the learners."""


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def bench(self):
        return self.window.bench

    @property
    def workspace(self):
        return self.window.documents.workspace

    def wait(self, until):
        self.qtbot.waitUntil(lambda: bool(until()), timeout=PATIENCE)

    def settle(self):
        self.window.activateWindow()
        self.qtbot.wait(30)

    def open(self, path, **choices):
        before = self.workspace
        self.window.documents.open(Source(path, **choices))
        self.wait(lambda: self.workspace is not before)
        self.settle()

    def press(self, text, within=None):
        """Clicks the visible button that starts with this text."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        button = next(b for b in buttons if b.isVisible() and b.text().replace("&", "").startswith(text))
        assert button.isEnabled(), f"{text} is greyed out"
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.qtbot.wait(5)

    def click(self, widget, place, button=LEFT):
        widget.setFocus()
        QTest.mouseClick(widget, button, pos=QPointF(place).toPoint())

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=start.toPoint())
        for share in (0.3, 0.7, 1):
            QTest.mouseMove(widget, (start + (end - start) * share).toPoint())
            self.qtbot.wait(15)
        QTest.mouseRelease(widget, LEFT, pos=end.toPoint())

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(QApplication.focusWidget() or self.window, sequence)

    def circle_place(self, name, position):
        circle, segment = self.bench.data.view, self.workspace.data.segment(name)
        return circle.to_screen().map(
            QPointF(*circle.picture.centre_of(circle.picture.segments.index(segment), position))
        )

    def click_circle(self, name, position):
        self.click(self.bench.data.view.viewport(), self.circle_place(name, position))

    def strip_place(self, position):
        return QPointF(self.bench.data.strip.x_of(position), self.bench.data.strip.height() / 2)

    def set_point(self, name, cut):
        """Picks the split line that holds the cut, then the exact point in the magnified strip."""
        border = self.workspace.data.segment(name).position_of(cut)
        self.click_circle(name, border)
        self.click(self.bench.data.strip, self.strip_place(border))

    def choose(self, *titles, menu=None):
        """Walks down from the menu bar, or through a menu that is open."""
        menu = menu or self.window.menuBar()
        for title in titles:
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title.replace("&", "")))
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            self.qtbot.wait(20)
            menu = QApplication.activePopupWidget()
        self.settle()

    def click_node(self, *path):
        view = self.bench.knowledge.view
        self.click(view, view.card_on_screen(path).center())

    def click_row(self, table, row):
        self.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())

    def open_tab(self, page):
        bar = self.bench.machine.tabBar()
        self.click(bar, bar.tabRect(self.bench.machine.indexOf(page)).center())
        self.qtbot.wait(5)

    @contextmanager
    def answering(self, *answers):
        """Each modal dialog that opens meanwhile goes to the next of `answers`."""
        pending, in_hand, timer = list(answers), [], QTimer(interval=20)

        def give(answer, dialog):
            answer(dialog)
            in_hand.remove(dialog)

        def look():
            dialog = QApplication.activeModalWidget()
            is_new = dialog is not None and dialog.isVisible() and dialog not in in_hand
            if pending and is_new and not dialog.inherits("QProgressDialog"):
                in_hand.append(dialog)
                QTimer.singleShot(0, partial(give, pending.pop(0), dialog))

        timer.timeout.connect(look)
        timer.start()
        yield
        self.wait(lambda: not pending)
        timer.stop()
        self.settle()

    def naming(self, path):
        def answer(dialog):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.selectAll()
            QTest.keyClicks(field, str(Path.cwd() / path))
            QTest.keyClick(field, Qt.Key.Key_Return)

        return answer

    def pressing(self, text, messages=None):
        def answer(box):
            if messages is not None:
                messages.append(box.text())
            self.press(text, box)

        return answer
