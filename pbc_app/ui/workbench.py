"""Puts the panels for one open table together."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QWidget

from learners.rules import RuleList
from pbc_app.model.compiler import Compiler
from pbc_app.model.workspace import Workspace
from pbc_app.ui.docks import Dock, DockWidget
from pbc_app.ui.judging import JUDGING
from pbc_app.ui.panels.coach import Coach
from pbc_app.ui.panels.data_panel import DataPanel
from pbc_app.ui.panels.improve_panel import ImprovePanel
from pbc_app.ui.panels.knowledge_panel import KnowledgePanel
from pbc_app.ui.panels.look_ahead_panel import LookAheadPanel
from pbc_app.ui.panels.prune_panel import PrunePanel
from pbc_app.ui.panels.split_editor import SplitEditor
from pbc_app.ui.panels.suggest_panel import SuggestPanel
from pbc_app.ui.preferences import preference, set_preference
from pbc_app.ui.widgets.basics import button, column, label, panel, row
lazy from pbc_app.ui.panels.attributes_panel import AttributesPanel
lazy from pbc_app.ui.panels.hints_panel import HintsPanel
lazy from pbc_app.ui.panels.histogram_panel import HistogramPanel

_LEFT = Qt.DockWidgetArea.LeftDockWidgetArea
DOCKS = (
    Dock("hints", "Hints", "Mark the best places to split, by the paper's strategy", "Ctrl+G",
         lambda bench: HintsPanel(bench.workspace), _LEFT),
    Dock("attributes", "Attributes", "Search, hide, reorder or sort the attributes", "Ctrl+F",
         lambda bench: AttributesPanel(bench.workspace), _LEFT),
    Dock("histogram", "Histogram", "The classes over the chosen attribute's values, with the gain of a cut", "Ctrl+D",
         lambda bench: HistogramPanel(bench.workspace)),
    *JUDGING,
)  # fmt: skip
_MOST_NOTES = 4
_DOCK_SHARE = 0.3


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
        if preference("bars", False):
            workspace.view(as_bars=True)
        self.data, self.editor = DataPanel(workspace, actions), SplitEditor(workspace, actions)
        self.knowledge = KnowledgePanel(workspace, actions)
        self.suggest = SuggestPanel(workspace, compiler, actions)
        self.improve = ImprovePanel(workspace, compiler)
        self.prune = PrunePanel(workspace, compiler, save_rules)
        self.look_ahead = LookAheadPanel(workspace, compiler)
        self.coach = Coach(workspace, actions)
        self.machine = QTabWidget()
        self.machine.addTab(self.suggest, "Suggest splits")
        self.machine.addTab(self.improve, "Improve this subtree")
        self.machine.addTab(self.prune, "Prune")
        self.machine.addTab(self.look_ahead, "Look ahead")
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
        self.setCentralWidget(panel(column(banner, self.coach, (middle, 1), margin=8)))
        self._splitters = {"data": left, "tree": right, "middle": middle}
        banner.setVisible(bool(notes))
        self.coach.go_to(self.coach.step)
        self.docks = {dock.name: DockWidget(dock, self) for dock in DOCKS}
        firsts: dict[Qt.DockWidgetArea, DockWidget] = {}
        for widget in self.docks.values():
            self.addDockWidget(widget.dock.area, widget)
            if (first := firsts.setdefault(widget.dock.area, widget)) is not widget:
                self.tabifyDockWidget(first, widget)
            widget.hide()
        self._first_layout = self._layout()
        self._set_layout({name: preference(f"layout/{name}", QByteArray()) for name in self._first_layout})

    def _layout(self) -> dict[str, QByteArray]:
        return {"docks": self.saveState()} | {name: part.saveState() for name, part in self._splitters.items()}

    def _set_layout(self, layout: dict[str, QByteArray]) -> None:
        self.restoreState(layout["docks"])
        for name, splitter in self._splitters.items():
            splitter.restoreState(layout[name])

    def reset_layout(self) -> None:
        self._set_layout(self._first_layout)

    def lay_out_as(self, bars: bool) -> None:
        set_preference("bars", bars)
        self.workspace.view(as_bars=bars)

    def toggle_dock(self, name: str) -> None:
        if self.docks[name].is_in_front:
            self.docks[name].hide()
        else:
            self.show_dock(name).setFocus()

    def show_dock(self, name: str) -> QWidget:
        """It takes the place of any panel that it shares tabs with: the tool bar is all the tabs that are needed."""
        widget = self.docks[name]
        panel, area = widget.panel, self.dockWidgetArea(widget)
        neighbours = [dock for dock in self.docks.values() if dock.isVisible() and self.dockWidgetArea(dock) == area]
        height = max((dock.height() for dock in neighbours), default=int(self.height() * _DOCK_SHARE))
        widget.show()
        for other in self.tabifiedDockWidgets(widget):
            other.hide()
        widget.raise_()
        if area == Qt.DockWidgetArea.BottomDockWidgetArea and not widget.isFloating():
            # Left to Qt, a plot would take half of the window.
            self.resizeDocks([widget], [height], Qt.Orientation.Vertical)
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

    def leave(self) -> None:
        """Stops all background work, and remembers the layout."""
        for name, state in self._layout().items():
            set_preference(f"layout/{name}", state)
        pages = (self.suggest, self.improve, self.prune, self.look_ahead)
        for page in (*pages, *(dock.widget() for dock in self.docks.values())):
            if forget := getattr(page, "forget", None):
                forget()
