"""Rows: the selected node's training rows as a table."""

from learners.conditions import path_texts
from learners.spelling import count_text
from pbc_app.model.evaluation import Routed
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.widgets.basics import column
from pbc_app.ui.widgets.judging_panel import JudgingPanel
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.rows_view import RowsView


class RowsPanel(JudgingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Change.TREE | Change.SELECTION)
        self._listing = Latest(self)
        self._routed = Routed(workspace.tree, workspace.dataset.parts[0])
        self.rows = RowsView(workspace)
        self.setLayout(column(self.rows, margin=6))

    def refresh(self) -> None:
        workspace = self.workspace
        if self._routed.tree is not workspace.tree:
            self._routed = Routed(workspace.tree, self._routed.part)
        routed, rows = self._routed, workspace.data.rows
        place = " › ".join(path_texts(workspace.tree, workspace.path)) or "the root"
        title = f"{count_text(len(rows), 'training row')} at {place}"
        self._listing.call(lambda: routed.listing(rows), lambda listing: self.rows.show_rows(title, routed, listing))
