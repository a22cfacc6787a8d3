"""The rows that a report measures the workspace's tree on, and what may truthfully be said of them."""

from pbc_app.files.exports.report import Rows
from pbc_app.model.workspace import Workspace


def reported_rows(workspace: Workspace, with_test: bool) -> list[Rows]:
    parts = [part for part in workspace.dataset.parts if with_test or part.role != "test"]
    return [Rows(f"{part.title.capitalize()} rows", part.remark(workspace.tree), part.table) for part in parts]
