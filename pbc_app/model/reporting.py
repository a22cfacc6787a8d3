"""The rows that a report measures the workspace's tree on, and what may truthfully be said of them."""

from pbc_app.files.exports.report import Rows
from pbc_app.model.workspace import Workspace

_HELD_OUT = "Held out: no split or label was learned from these rows."
_UNKNOWN = "Not held out: the tree came from a file, and may have been trained on these rows."
_USED = "No longer held out: these rows helped to shape the tree."


def reported_rows(workspace: Workspace, with_test: bool) -> list[Rows]:
    dataset, is_own = workspace.dataset, workspace.is_held_out
    seen = "The tree was built on these rows. New rows usually fare worse." if is_own else _UNKNOWN
    parts = [Rows("Training rows", seen, dataset.training)]
    if dataset.validation is not None:
        remark = _HELD_OUT if workspace.is_validation_held_out else _USED if is_own else _UNKNOWN
        parts.append(Rows("Validation rows", remark, dataset.validation))
    if with_test and dataset.test is not None:
        parts.append(Rows("Test rows", _HELD_OUT if is_own else _UNKNOWN, dataset.test))
    return parts
