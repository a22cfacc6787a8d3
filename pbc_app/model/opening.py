"""Makes a workspace that is ready to be drawn. This runs in the background."""

import numpy as np

from learners.tree import Tree
from pbc_app.files.tables import Sheet
from pbc_app.model.circle import Picture
from pbc_app.model.dataset import Source, load_dataset
from pbc_app.model.segments import NodeData
from pbc_app.model.workspace import Workspace


def open_workspace(source: Source, sheet: Sheet | None = None, tree: Tree | None = None) -> Workspace:
    workspace = Workspace(load_dataset(source, sheet, tree), tree)
    # One small picture loads, or on a first start compiles, the kernels that the window's thread will call.
    table, whole = workspace.table, workspace.data.whole
    one_row = NodeData(whole, np.zeros(1, np.uint32)).segment(table.attributes[0].name)
    Picture([one_row], whole.labels, len(table.classes), 16)
    workspace.accuracy_on(table.take(one_row.order))
    return workspace
