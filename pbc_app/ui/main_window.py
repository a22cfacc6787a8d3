"""The main window: assembly only."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from pbc_app.files.resources import RESOURCES
from pbc_app.files.user_state import recent_files
from pbc_app.model.compiler import Compiler
from pbc_app.model.dataset import Source
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.actions import ACTIONS, TOOL_BAR
from pbc_app.ui.dialogs.messages import show_error
from pbc_app.ui.documents import Documents
from pbc_app.ui.panels.start_page import StartPage
from pbc_app.ui.preferences import preference, set_preference
from pbc_app.ui.runtime import favour_the_window, release_closed_table
from pbc_app.ui.theme import apply_theme, class_qcolours, swatch
from pbc_app.ui.widgets.basics import Line, configured, menu_text
from pbc_app.ui.workbench import Workbench
lazy from pbc_app.ui.dialogs.about import show_about
lazy from pbc_app.ui.dialogs.shortcuts import show_shortcuts

_RELEASE_MILLISECONDS = 300
"""Long enough for the closed table's searches to have ended."""


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        configured(self, acceptDrops=True, windowIcon=QIcon(str(RESOURCES / "icon.svg")))
        self.setWindowTitle("PBC")
        self.is_dark = preference("dark", QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark)
        apply_theme(self, self.is_dark)
        self.compiler = Compiler()
        self.documents = Documents(self)
        self.documents.opened.connect(self._show_workspace)
        self.documents.told.connect(lambda text: self.statusBar().showMessage(text, 8000))
        self._summary = Line("hint")
        self.statusBar().addWidget(self._summary, 1)
        self.named_actions: dict[str, QAction] = {}
        self._class_menu = QMenu(self)
        self._recent_menu = QMenu(self)
        self._add_actions()
        start = StartPage(self.named_actions, recent_files())
        start.recent_chosen.connect(self._open_file)
        start.example_chosen.connect(lambda path: self.documents.open(Source(path)))
        self.setCentralWidget(start)
        self._refresh_actions()
        self.resize(QSize(1560, 980).boundedTo(self.screen().availableSize() * 0.95))
        self.restoreGeometry(preference("geometry", QByteArray()))

    def _add_actions(self) -> None:
        menus = {title: self.menuBar().addMenu(title) for title in dict.fromkeys(action.menu for action in ACTIONS)}
        for record in ACTIONS:
            keys = QKeySequence.listFromString(record.keys) if record.keys else []
            tip = f"{record.tip} ({keys[0].toString(QKeySequence.SequenceFormat.NativeText)})" if keys else record.tip
            action = self.named_actions[record.name] = QAction(
                record.text, self, toolTip=tip, checkable=bool(record.checked)
            )
            action.setShortcuts(keys)
            if record.run is not None:
                action.triggered.connect(lambda _=False, run=record.run: run(self))
            if record.checked is not None:
                action.triggered.connect(self._refresh_actions)
            if record.starts_group:
                menus[record.menu].addSeparator()
            menus[record.menu].addAction(action)
            menus[record.menu].setToolTipsVisible(True)
        self.named_actions["assign"].setMenu(self._class_menu)
        self._class_menu.aboutToShow.connect(self._list_classes)
        self.named_actions["recent"].setMenu(self._recent_menu)
        self._recent_menu.aboutToShow.connect(self._list_recent_files)
        bar = self.addToolBar("Main")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        for group in TOOL_BAR:
            for name, title in group.items():
                self.named_actions[name].setIconText(title)
                bar.addAction(self.named_actions[name])
            bar.addSeparator()

    def set_theme(self, is_dark: bool) -> None:
        self.is_dark = is_dark
        set_preference("dark", is_dark)
        apply_theme(self, is_dark)

    def show_shortcuts(self) -> None:
        show_shortcuts(self, self.named_actions.values())

    def show_about(self) -> None:
        show_about(self)

    @property
    def bench(self) -> Workbench:
        bench = self.centralWidget()
        assert isinstance(bench, Workbench)
        return bench

    def _list_classes(self) -> None:
        workspace = self.bench.workspace
        classes, counts = workspace.table.classes, workspace.data.class_counts
        self._class_menu.clear()
        for label in sorted(range(len(classes)), key=lambda label: -counts[label]):
            icon, text = (
                swatch(class_qcolours(workspace.tree)[label]),
                f"{menu_text(classes[label])}\t{counts[label]:,}",
            )
            self._class_menu.addAction(icon, text).triggered.connect(
                lambda _=False, label=label: workspace.assign_class(label)
            )

    def _list_recent_files(self) -> None:
        self._recent_menu.clear()
        for path in recent_files():
            action = self._recent_menu.addAction(f"{menu_text(path.name)}\t{menu_text(str(path.parent))}")
            action.triggered.connect(lambda _=False, path=path: self._open_file(path))
        if self._recent_menu.isEmpty():
            self._recent_menu.addAction("No recent files").setEnabled(False)

    def _open_file(self, path: Path) -> None:
        self.documents.open(Source(path), ask=True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(_dropped_file(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            # A file manager would delete its file after a move, and waits for as long as a dialog is open.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            QTimer.singleShot(0, self, lambda: self._open_file(path))

    def _show_workspace(self, workspace: Workspace) -> None:
        self._leave_bench()
        old = self.takeCentralWidget()  # PySide never lets go of one that is merely replaced.
        assert old is not None
        if isinstance(old, Workbench):
            QTimer.singleShot(_RELEASE_MILLISECONDS, self, release_closed_table)
        old.deleteLater()
        self.setCentralWidget(Workbench(workspace, self.compiler, self.named_actions, self.documents.export_rules))
        workspace.subscribe(~(Change.SPLIT_LINE | Change.MARKS | Change.HINTS), self._refresh_actions)
        for dock in self.bench.docks.values():
            dock.visibilityChanged.connect(self._refresh_actions)
        self._summary.setText(workspace.dataset.summary)
        self._refresh_actions()

    def _refresh_actions(self) -> None:
        workspace = self.documents.workspace
        for record in ACTIONS:
            action = self.named_actions[record.name]
            action.setEnabled(record.enabled is None or (workspace is not None and bool(record.enabled(workspace))))
            if record.checked is not None and action.isEnabled():
                action.setChecked(record.checked(self))
            if workspace is not None and record.retitle is not None:
                action.setText(menu_text(record.retitle(workspace)))
        if keeper := self.documents.keeper:
            self.setWindowTitle(f"{(keeper.path or keeper.workspace.dataset.source.path).name}[*] – PBC")
            self.setWindowModified(keeper.is_unsaved)

    def _leave_bench(self) -> None:
        if isinstance(self.centralWidget(), Workbench):
            self.bench.leave()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.documents.close())
        if event.isAccepted():
            set_preference("geometry", self.saveGeometry())
            self._leave_bench()
            self.compiler.close()


def _dropped_file(content: QMimeData) -> Path | None:
    urls = content.urls()
    return Path(urls[0].toLocalFile()) if len(urls) == 1 and urls[0].isLocalFile() else None


def run_window(application: QApplication, source: Source | None) -> None:
    window = MainWindow()
    sys.excepthook = lambda _kind, error, _traceback: show_error(window, error)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    favour_the_window()
    window.show()
    QTimer.singleShot(0, window, lambda: window.documents.start(source))
    application.exec()
