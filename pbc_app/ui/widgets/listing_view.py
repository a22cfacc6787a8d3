"""Shows a listing of any length. A click on a heading sorts it, in the background."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from pbc_app.files.resources import RESOURCES
from pbc_app.files.source import Source
from pbc_app.model.listing import Listing
from pbc_app.ui.background import with_progress
from pbc_app.ui.dialogs.choosers import choose_destination
from pbc_app.ui.saving import write_chosen
from pbc_app.ui.widgets.basics import configured
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.text_table import WIDEST_COLUMN, Cells, CellTable

_MEASURED_CELLS = 400


class _ListedCells(Cells):
    listing = Listing()

    def rowCount(self, _parent: Any = None) -> int:
        return len(self.listing.items)

    def text(self, row: int, column: int) -> str:
        return self.listing.text(row, column)

    def is_text(self, column: int) -> bool:
        return self.listing.columns[column].is_text


class _Bars(QStyledItemDelegate):
    def __init__(self, view: ListingView) -> None:
        super().__init__(view)
        self._view = view

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        listing, cell = self._view.listing, self._view.visualRect(index).adjusted(3, 3, -3, -3)
        super().paint(painter, option, index)
        if (bars := listing.columns[index.column()].bars) is not None:
            colour = self._view.palette().highlight().color()
            if self._view.selectionModel().isSelected(index):
                colour = self._view.palette().highlightedText().color()
            colour.setAlpha(80)
            cell.setWidth(round(cell.width() * bars[listing.items[index.row()]]))
            painter.fillRect(cell, colour)


class ListingView(CellTable[_ListedCells]):
    """The order that the user chose outlasts a new listing, as long as that has a column of the same title."""

    item_picked = Signal(int)

    def __init__(self, name: str, wide_column: int | None = None) -> None:
        super().__init__(_ListedCells())
        configured(self, accessibleName=name, showGrid=True)
        # Rules and IDs that start alike differ at their end.
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.sorting, self._wide_column = Latest(self), wide_column
        self._unsorted = Listing()
        self._order: tuple[int, str, bool] | None = None
        self._item: int | None = None
        self._bars = _Bars(self)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.picked.connect(self._pick)
        self.clicked.connect(lambda index: self._pick(index.row()))

    @property
    def listing(self) -> Listing:
        return self.cells.listing

    def _pick(self, row: int) -> None:
        self._item = int(self.listing.items[row])
        self.item_picked.emit(self._item)

    def show_listing(self, listing: Listing, item: int | None = None) -> None:
        self._unsorted, self._item = listing, item
        titles = [column.title for column in listing.columns]
        if self._order is not None and titles and titles[self._order[0] :][:1] != [self._order[1]]:
            self._order = None
        self._sort()

    def _sort_by(self, position: int) -> None:
        if position < len(self._unsorted.columns):
            title = self._unsorted.columns[position].title
            self._order = position, title, self._order == (position, title, False)
            self._sort()

    def _sort(self) -> None:
        listing, order = self._unsorted, self._order
        if order is None or not len(listing.items):
            self.sorting.stop()
            self._fill(listing)
        else:
            self.sorting.call(lambda: listing.sorted_by(order[0], order[2]), self._fill, len(listing.items) <= 20_000)

    def _fill(self, listing: Listing) -> None:
        titles, header = [column.title for column in listing.columns], self.horizontalHeader()
        has_new_columns = titles != self.cells.headings or not len(self.listing.items)
        with self.refilling():
            self.cells.listing, self.cells.headings = listing, titles
            self.cells.tips = [column.tip for column in listing.columns]
        if has_new_columns:
            self.fit_columns(_MEASURED_CELLS // (len(titles) or 1) + 1)
            for position, column in enumerate(listing.columns):
                self.setItemDelegateForColumn(position, self.itemDelegate() if column.bars is None else self._bars)
        for position, column in enumerate(listing.columns):
            needed = min(self.fontMetrics().horizontalAdvance(column.longest) + 18, WIDEST_COLUMN)
            self.setColumnWidth(position, max(self.columnWidth(position), needed))
        self._widen()
        position, _, descending = self._order or (-1, "", False)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(position, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder)
        self.select_item(self._item, reveal=False)

    def _widen(self) -> None:
        if self._wide_column is not None and self.cells.headings:
            spare = self.viewport().width() - self.horizontalHeader().length()
            self.setColumnWidth(self._wide_column, max(self.columnWidth(self._wide_column) + spare, WIDEST_COLUMN))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._widen()

    def select_item(self, item: int | None, reveal: bool = True) -> None:
        self._item = item
        rows = np.flatnonzero(self.listing.items == (-1 if item is None else item))
        self.select_quietly(int(rows[0]) if len(rows) else None, reveal)

    def export(self, source: Source, ending: str, done: Callable[[str], None]) -> None:
        """Asks for a file, and writes the listing there as it is sorted."""
        folder = source.path.parent if not source.path.is_relative_to(RESOURCES) else Path()
        suggested = folder / f"{source.path.name.split('.')[0]}_{ending}.csv"
        listing, path = self.listing, choose_destination(self, "Export the table", "CSV (*.csv)", suggested)
        if path and write_chosen(self, path, lambda _: None, [source.path, source.test_path]):
            with_progress(
                self,
                "Exporting…",
                listing.write_csv(path),
                lambda _: done(f"Exported {len(listing.items):,} lines to {path.name}."),
                describe=lambda share: ("Exporting…", share),
            )
