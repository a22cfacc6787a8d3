"""Tables of text whose cells are asked for only when they are painted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from pbc_app.ui.theme import swatch
from pbc_app.ui.widgets.basics import configured, tooltip

type Index = QModelIndex | QPersistentModelIndex

WIDEST_COLUMN = 200
_MEASURED_ROWS = 30
_SHOWN_END = 400

# Qt asks for seven roles of every cell that it paints, and looking these up each time shows.
DISPLAY, TOOLTIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
_ALIGNMENT, DECORATION = int(Qt.ItemDataRole.TextAlignmentRole), int(Qt.ItemDataRole.DecorationRole)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _shortened(text: str) -> str:
    """A rule can name thousands of categories, and Qt would lay them all out to show the first few."""
    return text if len(text) <= 2 * _SHOWN_END else f"{text[:_SHOWN_END]} … {text[-_SHOWN_END:]}"


class Cells(QAbstractTableModel):
    """`colours` and `tips` go with the first of the `headings`."""

    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    colours: Sequence[QColor | None] = ()
    tips: Sequence[str] = ()
    n_text_columns = 1

    def rowCount(self, _parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(self.headings)

    def text(self, row: int, column: int) -> str:
        return self.rows[row][column]

    def is_text(self, column: int) -> bool:
        """Text is set to the left, numbers to the right."""
        return column < self.n_text_columns

    def data(self, index: Index, role: int = 0) -> Any:
        if role == DISPLAY:
            return _shortened(self.text(index.row(), index.column()))
        if role == _ALIGNMENT:
            return _LEFT if self.is_text(index.column()) else _RIGHT
        return tooltip(_shortened(self.text(index.row(), index.column()))) if role == TOOLTIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == DECORATION and section < len(self.colours) and (colour := self.colours[section]):
            return swatch(colour)
        if role == TOOLTIP:
            return tooltip("\n".join([self.headings[section], *self.tips[section : section + 1]]).strip())
        return self.headings[section] if role == DISPLAY else None


class CellTable[C: Cells](QTableView):
    """One selectable row for each item."""

    picked = Signal(int)
    """The user, not the program, chose this row."""

    def __init__(self, cells: C) -> None:
        super().__init__()
        configured(self, showGrid=False, wordWrap=False, tabKeyNavigation=False)
        self.cells = cells
        cells.setParent(self)
        self.setModel(cells)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self._is_filling = False
        self.selectionModel().selectionChanged.connect(self._announce)

    def _announce(self) -> None:
        if not self._is_filling and (rows := self.selected_rows()):
            self.picked.emit(rows[0])

    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    @contextmanager
    def refilling(self) -> Iterator[None]:
        """Change the cells within this. The table stays scrolled as it was, and loses its selection."""
        self._is_filling, scrolled = True, self.verticalScrollBar().value()
        self.cells.beginResetModel()
        yield
        self.cells.endResetModel()
        self.verticalScrollBar().setValue(scrolled)
        self._is_filling = False

    def select_quietly(self, row: int | None, reveal: bool = False) -> None:
        self._is_filling, scrolled = True, self.verticalScrollBar().value()
        across = self.horizontalScrollBar().value()
        if row is None:
            self.clearSelection()
        else:
            flags = self.selectionModel().SelectionFlag
            self.selectionModel().setCurrentIndex(self.cells.index(row, 0), flags.ClearAndSelect | flags.Rows)
        self.horizontalScrollBar().setValue(across)
        if not reveal:
            self.verticalScrollBar().setValue(scrolled)
        self._is_filling = False

    def fit_columns(self, n_measured: int = _MEASURED_ROWS, padding: int = 18) -> None:
        cells, measure = self.cells, self.fontMetrics().horizontalAdvance
        n_rows = cells.rowCount()
        rows = [*range(min(n_rows, n_measured, _MEASURED_ROWS)), *range(n_rows)[-1:]]
        for column, heading in enumerate(cells.headings):
            widest = max((measure(_shortened(cells.text(row, column))) for row in rows), default=0)
            icon = 18 if column < len(cells.colours) and cells.colours[column] else 0
            self.setColumnWidth(column, min(max(widest, measure(heading) + icon) + padding, WIDEST_COLUMN))


class TextTable(CellTable[Cells]):
    """The first `n_text_columns` are set to the left, the others to the right, as numbers are."""

    def __init__(self, n_text_columns: int = 1) -> None:
        super().__init__(Cells())
        self.cells.n_text_columns = n_text_columns

    def fill(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        colours: Sequence[QColor | None] = (),
        selected: int | None = None,
    ) -> None:
        with self.refilling():
            self.cells.headings, self.cells.rows, self.cells.colours = headings, rows, colours
        self.fit_columns()
        if selected is not None:
            self.select_quietly(selected)
