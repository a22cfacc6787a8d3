"""Which attributes are drawn, and in what order."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from learners.crew import Anytime
from learners.table import Table
from pbc_app.model.best_splits import usefulness
from pbc_app.model.segments import NodeData
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.widgets.basics import bind_keys, button, column, configured, label, row, tooltip
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.watching import WatchingPanel

_HOW = "Untick to hide, drag to reorder, double-click to split on it."


def _by_usefulness(table: Table, data: NodeData, names: Sequence[str]) -> Anytime[tuple[str, ...]]:
    gains = {}
    for name in names:
        yield None
        gains[name] = usefulness(table, data.segment(name)) if len(data.rows) else 0.0
    yield tuple(sorted(names, key=lambda name: -gains[name]))


class AttributesPanel(WatchingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Change.VIEWING)
        self.search = configured(QLineEdit(), placeholderText="Search", clearButtonEnabled=True)
        self.search.setToolTip("Draw only the attributes whose names hold this text")
        self.search.textChanged.connect(lambda text: workspace.view(search=text))
        self.list = configured(QListWidget(), accessibleName="Attributes", uniformItemSizes=True)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.itemChanged.connect(self._commit)
        self.list.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._commit))
        self.list.itemActivated.connect(self._split_on)
        bind_keys(self.list, "Alt+Up", lambda: self._move(-1))
        bind_keys(self.list, "Alt+Down", lambda: self._move(1))
        self._sorting = Latest(self)
        in_file = tuple(attribute.name for attribute in workspace.table.attributes)
        self._useful = button("Usefulness", self._sort, "Sort by information gain at the selected node")
        orders = row(
            label("Sort"), self._useful, button("File", lambda: workspace.view(order=in_file), "As in the file"), None
        )
        ticks = row(
            label("Show"),
            button("All", lambda: self._tick(True), "Tick every listed attribute"),
            button("None", lambda: self._tick(False), "Untick every listed attribute"),
            None,
        )
        self.setLayout(column(self.search, (self.list, 1), orders, ticks, label(_HOW, "hint", wrap=True), margin=6))
        self.setFocusProxy(self.search)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(index) for index in range(self.list.count())]

    def refresh(self) -> None:
        viewing = self.workspace.viewing
        self.list.blockSignals(True)
        if tuple(item.text() for item in self._items()) != viewing.order:
            self.list.clear()
            for name in viewing.order:
                tip = f"{name} ({self.workspace.table.attribute(name).kind})"
                QListWidgetItem(name, self.list).setToolTip(tooltip(tip))
        for name, item in zip(viewing.order, self._items(), strict=True):
            item.setCheckState(Qt.CheckState.Unchecked if name in viewing.hidden else Qt.CheckState.Checked)
            item.setHidden(not viewing.matches(name))
        self.list.blockSignals(False)

    def _commit(self) -> None:
        items = self._items()
        hidden = frozenset(item.text() for item in items if item.checkState() == Qt.CheckState.Unchecked)
        self.workspace.view(order=tuple(item.text() for item in items), hidden=hidden)

    def _tick(self, is_shown: bool) -> None:
        viewing = self.workspace.viewing
        listed = set(filter(viewing.matches, viewing.order))
        self.workspace.view(hidden=viewing.hidden - listed if is_shown else viewing.hidden | listed)

    def _move(self, step: int) -> None:
        if (place := self.list.currentRow()) >= 0 and 0 <= place + step < self.list.count():
            self.list.insertItem(place + step, self.list.takeItem(place))
            self.list.clearSelection()
            self.list.setCurrentRow(place + step)
            self._commit()

    def _split_on(self, item: QListWidgetItem) -> None:
        if len(self.workspace.data.rows):
            self.workspace.pick_split_line(self.workspace.data.segment(item.text()), None)

    def _sort(self) -> None:
        self._useful.setText("Sorting…")
        workspace = self.workspace
        self._sorting.start(_by_usefulness(workspace.table, workspace.data, workspace.viewing.order), self._sorted)

    def _sorted(self, order: tuple[str, ...]) -> None:
        self._useful.setText("Usefulness")
        self.workspace.view(order=order)

    def forget(self) -> None:
        self._sorting.stop()
