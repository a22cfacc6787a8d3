"""Makes a workspace that is ready to be drawn. This runs in the background."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from learners.table import Attribute, Table
from learners.tree import Tree
from pbc_app.files.adoption import with_target_of
from pbc_app.files.autosave import Autosave
from pbc_app.files.options import without_option_names
from pbc_app.files.projects import Project
from pbc_app.files.tables import Sheet
from pbc_app.model.colours import class_colours
from pbc_app.model.dataset import Dataset, Source, load_dataset
from pbc_app.model.draft import Draft
from pbc_app.model.head_start import sheet_at
from pbc_app.model.keeping import Keeper
from pbc_app.model.picture import Picture
from pbc_app.model.segments import NodeData, SortedTable
from pbc_app.model.shapes import Circle
from pbc_app.model.workspace import Workspace


def open_workspace(source: Source, sheet: Sheet | None = None, tree: Tree | None = None) -> Workspace:
    return _ready(_loaded(source, sheet, tree), tree)


def open_project(
    project: Project, path: Path | None, was_moved: bool = False, autosave: Autosave | None = None
) -> Keeper:
    """`path` is the project's own file. If the data has changed, the tree is recounted and a note says so."""
    source = project.source
    dataset = _loaded(source, None, project.tree)
    has_other_rows = project.training_sha256 not in ("", dataset.training.fingerprint)
    notes = []
    if has_other_rows or dataset.sha256 != project.sha256:
        outcome = "The tree is recounted on it." if has_other_rows else "Its training rows are the same."
        notes.append(f"{source.path.name} has changed since the project was saved. {outcome}")
    if source.test_path and dataset.test_sha256 != project.test_sha256:
        notes.append(f"The test file {source.test_path.name} has changed since the project was saved.")
    workspace = _ready(replace(dataset, notes=(*notes, *dataset.notes)), project.tree)
    if has_other_rows:
        workspace.start_from(workspace.counted_tree)
    workspace.keep_snapshots(project.snapshots)
    return Keeper(workspace, path, bool(notes or was_moved or autosave), autosave)


def _loaded(source: Source, sheet: Sheet | None, tree: Tree | None) -> Dataset:
    with ThreadPoolExecutor(1, "pbc-reader") as pool:
        pool.submit(_rehearse_drawing)
        return load_dataset(source, sheet or sheet_at(source.path, source.options.layout), tree)


def _rehearse_drawing() -> None:
    """Loads, or on a first start compiles, the kernels that the window's thread will call."""
    table = Table((Attribute("x"),), np.arange(2.0)[None], np.arange(2, dtype=np.int32), ("a", "b"))
    segment = NodeData(SortedTable(table, 0), np.zeros(1, np.uint32)).segment("x")
    Picture([segment], class_colours(2), Circle(16, 1))
    Draft.start(table, segment).with_cuts([0.5]).counts.sum()


def _ready(dataset: Dataset, tree: Tree | None) -> Workspace:
    workspace = Workspace(replace(dataset, notes=tuple(map(without_option_names, dataset.notes))), tree)
    if tree is None and dataset.header is not None:
        workspace.start_from(with_target_of(workspace.tree, dataset.header))
    return workspace
