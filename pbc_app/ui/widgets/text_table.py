"""A read-only table of text, one selectable row for each item."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from pbc_app.ui.theme import swatch
from pbc_app.ui.widgets.basics import configured, tooltip

type _Index = QModelIndex | QPersistentModelIndex

_WIDEST_COLUMN = 200
_MEASURED_ROWS = 30


class _Cells(QAbstractTableModel):
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    colours: Sequence[QColor | None] = ()
    n_text_columns = 1

    def rowCount(self, _parent: _Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, _parent: _Index | None = None) -> int:
        return len(self.headings)

    def data(self, index: _Index, role: int = 0) -> Any:
        if role == _DISPLAY:
            return self.rows[index.row()][index.column()]
        if role == _ALIGNMENT:
            return _LEFT if index.column() < self.n_text_columns else _RIGHT
        return tooltip(self.rows[index.row()][index.column()]) if role == _TOOLTIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == _DECORATION and section < len(self.colours) and (colour := self.colours[section]):
            return swatch(colour)
        return self.headings[section] if role == _DISPLAY else None


# Qt asks for seven roles of every cell that it paints, and looking these up each time shows.
_DISPLAY, _TOOLTIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
_ALIGNMENT, _DECORATION = int(Qt.ItemDataRole.TextAlignmentRole), int(Qt.ItemDataRole.DecorationRole)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TextTable(QTableView):
    """The first `n_text_columns` are set to the left, the others to the right, as numbers are."""

    picked = Signal(int)
    """The user, not the program, chose this row."""

    def __init__(self, n_text_columns: int = 1) -> None:
        super().__init__()
        configured(self, showGrid=False, wordWrap=False, tabKeyNavigation=False)
        self.cells = _Cells(self)
        self.cells.n_text_columns = n_text_columns
        self.setModel(self.cells)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self._is_filling = False
        self.selectionModel().selectionChanged.connect(self._announce)

    def _announce(self) -> None:
        if not self._is_filling and (rows := self.selected_rows()):
            self.picked.emit(rows[0])

    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def fill(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        colours: Sequence[QColor | None] = (),
        selected: int | None = None,
    ) -> None:
        self._is_filling, scrolled = True, self.verticalScrollBar().value()
        self.cells.beginResetModel()
        self.cells.headings, self.cells.rows, self.cells.colours = headings, rows, colours
        self.cells.endResetModel()
        measure = self.fontMetrics().horizontalAdvance
        for column, heading in enumerate(headings):
            widest = max((measure(cells[column]) for cells in rows[:_MEASURED_ROWS]), default=0)
            icon = 18 if column < len(colours) and colours[column] else 0
            self.setColumnWidth(column, min(max(widest, measure(heading) + icon) + 18, _WIDEST_COLUMN))
        if selected is not None:
            self.selectRow(selected)
        self.verticalScrollBar().setValue(scrolled)
        self._is_filling = False
