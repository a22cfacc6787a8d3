"""Some rows as a table. Picking one shows its path through the tree."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pbc_app.model.evaluation import Routed
from pbc_app.model.listing import Listing
from pbc_app.model.workspace import Workspace
from pbc_app.ui.widgets.basics import Line, button, column, row
from pbc_app.ui.widgets.listing_view import ListingView


class RowsView(QWidget):
    """`title` says which rows these are or, once one is picked, why that gets its class."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._routed: Routed | None = None
        self._way = frozenset[int | None]()
        self.title = Line(elide=Qt.TextElideMode.ElideMiddle)
        self.table = ListingView("Rows")
        self.table.item_picked.connect(self._show_path)
        self.export_button = button("Export rows…", self._export, "Save these rows, in this order, as CSV")
        self.setLayout(column(row((self.title, 1), self.export_button), (self.table, 1), spacing=2))

    def show_rows(self, title: str, routed: Routed | None = None, listing: Listing | None = None) -> None:
        self._routed = routed
        if self._workspace.traced == self._way:
            self._workspace.trace(frozenset())
        self.table.show_listing(listing or Listing())
        has_rows = listing is not None and len(listing.items) > 0
        self.export_button.setEnabled(has_rows)
        self.title.setText(f"{title}. Click one to see its path." if has_rows else title)

    def _show_path(self, item: int) -> None:
        routed = self._routed
        if routed is not None and routed.tree is self._workspace.tree and not self.table.sorting.is_busy:
            self.title.setText(routed.story_of(item))
            self._way = routed.way_of(np.array([item]))
            self._workspace.trace(self._way)

    def _export(self) -> None:
        self.table.export(self._workspace.dataset.source, "rows", self.title.setText)
