"""Drives the real window for a benchmark, and watches its thread for pauses."""

import gc
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget

from pbc_app.model.dataset import Source
from pbc_app.ui.dialogs.export_dialog import ExportDialog
from pbc_app.ui.launch import start_qt
from pbc_app.ui.main_window import MainWindow
from pbc_app.ui.runtime import favour_the_window


def idle(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait(until: Callable[[], object]) -> None:
    while not until():
        idle(1)


def move_mouse(widget: QWidget, place: QPointF, held: Qt.MouseButton = Qt.MouseButton.NoButton) -> None:
    """QTest would ask the display to move its pointer, and return before anything has happened."""
    none, plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QMouseEvent(QEvent.Type.MouseMove, place, widget.mapToGlobal(place), none, held, plain)
    QApplication.sendEvent(widget, event)


def click(widget: QWidget, place: QPointF | None = None) -> None:
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=(place or widget.rect().toRectF().center()).toPoint())


def finished(act: Callable[[], object], until: Callable[[], object]) -> tuple[float, float]:
    """The seconds from `act` until something holds, and the longest that the window's thread was held up meanwhile."""
    idle(30)
    beats, pulse = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    act()
    wait(until)
    for _ in range(3):  # A scene asks to be painted in one round of events, and is painted in a later one.
        QApplication.processEvents()
    pulse.stop()
    beats.append(time.perf_counter())
    return beats[-1] - beats[0], max(map(float.__sub__, beats[1:], beats[:-1], strict=True))


@contextmanager
def answering(*paths: Path, form: int = 0) -> Iterator[None]:
    """File dialogs get these paths in turn, the export dialog that format, and notices are closed."""
    pending, clock = list(paths), QTimer(interval=2)

    def answer() -> None:
        match dialog := QApplication.activeModalWidget():
            case QFileDialog():
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(pending.pop(0).resolve()))
            case ExportDialog():
                dialog.formats.setCurrentRow(form)
            case QMessageBox() if dialog.icon() == QMessageBox.Icon.Information:
                pass
            case QMessageBox():
                raise SystemExit(dialog.text())
            case _:
                return
        dialog.accept()

    clock.timeout.connect(answer)
    clock.start()
    yield
    clock.stop()


@contextmanager
def empty_window() -> Iterator[tuple[MainWindow, Path]]:
    """A window with the learners compiled, and a folder for its files."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PBC_STATE_DIR"] = folder
        QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        start_qt()
        window = MainWindow()
        favour_the_window()
        window.show()
        wait(lambda: not window.compiler.is_busy(everything=True))
        yield window, Path(folder)
        if window.documents.keeper:
            window.documents.keeper.save(Path(folder) / "left.pbc")
        window.close()
        gc.collect()


def is_drawn(window: MainWindow) -> bool:
    return window.documents.workspace is not None and window.bench.data.view.picture is not None


def open_table(window: MainWindow, csv: Path) -> tuple[float, float]:
    """Every row is a training row, so that the table is as large as its name says."""
    return finished(lambda: window.documents.open(Source(csv, row_split="none")), lambda: is_drawn(window))
