"""A button whose menu lets the user tick the attributes that the machine may split on."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidgetAction

from pbc_app.ui.widgets.basics import button, column, configured, panel, row


class AttributePicker(QPushButton):
    changed = Signal()
    """The menu closed with other ticks than it opened with."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        configured(self, toolTip="Choose the attributes that the machine may split on")
        self.list = QListWidget()
        for name in names:
            QListWidgetItem(name, self.list).setCheckState(Qt.CheckState.Checked)
        menu = QMenu(self)
        holder = QWidgetAction(menu)
        shortcuts = row(button("All", lambda: self._tick_all(True)), button("None", lambda: self._tick_all(False)))
        holder.setDefaultWidget(panel(column(self.list, shortcuts, margin=6)))
        menu.addAction(holder)
        menu.aboutToHide.connect(self._commit)
        self.setMenu(menu)
        self.chosen: frozenset[str] | None = None
        """None stands for all."""
        self._commit()

    def _tick_all(self, ticked: bool) -> None:
        for index in range(self.list.count()):
            self.list.item(index).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _commit(self) -> None:
        items = [self.list.item(index) for index in range(self.list.count())]
        ticked = frozenset(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        before, self.chosen = self.chosen, None if len(ticked) == len(items) else ticked
        self.setText("All attributes" if self.chosen is None else f"{len(ticked)} of {len(items)} attributes")
        if self.chosen != before:
            self.changed.emit()
