"""Puts the panels for one open table together."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QWidget

from learners.rules import RuleList
from pbc_app.model.compiler import Compiler
from pbc_app.model.workspace import Workspace
from pbc_app.ui.docks import DockWidget
from pbc_app.ui.judging import JUDGING
from pbc_app.ui.panels.data_panel import DataPanel
from pbc_app.ui.panels.improve_panel import ImprovePanel
from pbc_app.ui.panels.knowledge_panel import KnowledgePanel
from pbc_app.ui.panels.prune_panel import PrunePanel
from pbc_app.ui.panels.split_editor import SplitEditor
from pbc_app.ui.panels.suggest_panel import SuggestPanel
from pbc_app.ui.widgets.basics import button, column, label, panel, row

DOCKS = JUDGING
_MOST_NOTES = 4


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=8)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([100 * share for _, share in parts])
    return splitter


class Workbench(QMainWindow):
    def __init__(
        self,
        workspace: Workspace,
        compiler: Compiler,
        actions: dict[str, QAction],
        save_rules: Callable[[RuleList], None],
    ) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.workspace, self.compiler = workspace, compiler
        self.data, self.editor = DataPanel(workspace), SplitEditor(workspace, actions)
        self.knowledge = KnowledgePanel(workspace, actions)
        self.suggest = SuggestPanel(workspace, compiler, actions)
        self.improve = ImprovePanel(workspace, compiler)
        self.prune = PrunePanel(workspace, compiler, save_rules)
        self.machine = QTabWidget()
        self.machine.addTab(self.suggest, "Suggest splits")
        self.machine.addTab(self.improve, "Improve this subtree")
        self.machine.addTab(self.prune, "Prune")
        self.machine.currentChanged.connect(self.suggest.stop)
        self.machine.setCornerWidget(button("Hide", self.machine.hide, "Hide this panel; searches go on"))
        left = _splitter(Qt.Orientation.Vertical, (self.data, 79), (self.editor, 21))
        right = _splitter(Qt.Orientation.Vertical, (self.knowledge, 56), (self.machine, 44))
        self.machine.hide()

        notes = workspace.dataset.notes
        more = [f"… and {len(notes) - _MOST_NOTES} more."] if len(notes) > _MOST_NOTES else []
        self.notice = label("  ".join((*notes[:_MOST_NOTES], *more)), "notice", wrap=True)
        banner = panel(row((self.notice, 1), button("OK", lambda: banner.hide())))
        middle = _splitter(Qt.Orientation.Horizontal, (left, 54), (right, 46))
        self.setCentralWidget(panel(column(banner, (middle, 1), margin=8)))
        banner.setVisible(bool(notes))
        self.docks = {dock.name: DockWidget(dock, self) for dock in DOCKS}
        firsts: dict[Qt.DockWidgetArea, DockWidget] = {}
        for widget in self.docks.values():
            self.addDockWidget(widget.dock.area, widget)
            if (first := firsts.setdefault(widget.dock.area, widget)) is not widget:
                self.tabifyDockWidget(first, widget)
            widget.hide()

    def show_dock(self, name: str) -> QWidget:
        widget = self.docks[name]
        panel = widget.panel
        widget.show()
        widget.raise_()
        return panel

    def ask(self) -> None:
        """Opens the machine's panel. It suggests at once, unless it was left on another page."""
        self.machine.show()
        if self.machine.currentWidget() is self.suggest or not self.workspace.node.children:
            self.show_page(self.suggest)
            self.suggest.start()

    def show_page(self, page: QWidget) -> None:
        self.machine.show()
        self.machine.setCurrentWidget(page)

    def stop_searches(self) -> None:
        for page in (self.suggest, self.improve, self.prune, *(dock.widget() for dock in self.docks.values())):
            if forget := getattr(page, "forget", None):
                forget()
