"""The classes with their colours and counts. A click highlights one; its menu changes the colours."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QColorDialog, QListWidget, QListWidgetItem, QMenu

from learners.spelling import count_text, percent_text
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import class_qcolours, swatch
from pbc_app.ui.widgets.basics import configured, menu_text, tooltip

_WIDEST_LINE, _WIDEST_COLUMN = 480, 190
_HOW = "Click to highlight this class. Right-click to change its colour."


class Legend(QListWidget):
    def __init__(self, workspace: Workspace, palettes: list[QAction]) -> None:
        super().__init__()
        self._workspace, self._palettes = workspace, palettes
        configured(self, accessibleName="Classes", horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        configured(self, textElideMode=Qt.TextElideMode.ElideMiddle, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setProperty("role", "canvas")
        classes = workspace.table.classes
        self.addItems(classes)
        widths = [self.fontMetrics().horizontalAdvance(f"{name} ({len(workspace.table):,})") + 46 for name in classes]
        self.is_one_line = sum(widths) <= _WIDEST_LINE
        if self.is_one_line:
            self.setFlow(QListWidget.Flow.LeftToRight)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setFixedHeight(self.sizeHintForRow(0) + 2)
        else:
            self.setFixedWidth(min(max(widths), _WIDEST_COLUMN))
        self.itemSelectionChanged.connect(self._highlight)
        self.customContextMenuRequested.connect(self._show_menu)
        workspace.subscribe(Change.SELECTION | Change.TREE, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._workspace
        counts, colours = workspace.data.class_counts, class_qcolours(workspace.tree)
        for index, (name, count, colour) in enumerate(zip(workspace.table.classes, counts, colours, strict=True)):
            item = self.item(index)
            item.setText(f"{name} ({count:,})  ")
            item.setIcon(swatch(colour))
            share = percent_text(count, len(workspace.data.rows))
            item.setToolTip(tooltip(f"{name}: {count_text(count, 'training row')}, {share}\n{_HOW}"))

    def _highlight(self) -> None:
        """At most one class is highlighted, and a second click lets it go."""
        before, chosen = self._workspace.viewing.highlighted, [self.row(item) for item in self.selectedItems()]
        if len(chosen) > 1:
            self.item(before if before in chosen else chosen[0]).setSelected(False)
        else:
            self._workspace.view(highlighted=chosen[0] if chosen else None)

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        item: QListWidgetItem | None = self.itemAt(place)
        if item is not None:
            name = self._workspace.table.classes[self.row(item)]
            menu.addAction(f"Colour of {menu_text(name)}…", partial(self._pick_colour, self.row(item)))
            menu.addSeparator()
        menu.addActions(self._palettes)
        menu.popup(self.mapToGlobal(place))

    def _pick_colour(self, label: int) -> None:
        tree = self._workspace.tree
        colour = QColorDialog.getColor(class_qcolours(tree)[label], self.window(), "Class colour")
        if colour.isValid():
            self._workspace.recolour(tree.colours | {tree.classes[label]: colour.name()})
