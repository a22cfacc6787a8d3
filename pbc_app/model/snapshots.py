"""Named copies of the tree. They are kept as they were taken, whatever becomes of the table."""

import itertools
from dataclasses import replace

from learners.counting import recount
from learners.errors import InputError
from learners.models import used_attributes
from learners.table import Table
from learners.tree import Tree
from pbc_app.files.adoption import adopt
from pbc_app.model.workspace import Workspace


def free_name(workspace: Workspace) -> str:
    return next(name for n in itertools.count(1) if (name := f"Snapshot {n}") not in workspace.snapshots)


def _new_name(workspace: Workspace, typed: str) -> str:
    name = " ".join(typed.split()) or free_name(workspace)
    if name in workspace.snapshots:
        raise InputError(f"There is a snapshot named {name!r} already. Choose another name.")
    return name


def take_snapshot(workspace: Workspace, name: str) -> None:
    workspace.keep_snapshots(frozendict({**workspace.snapshots, _new_name(workspace, name): workspace.tree}))


def rename_snapshot(workspace: Workspace, old: str, typed: str) -> None:
    if " ".join(typed.split()) not in ("", old):
        new = _new_name(workspace, typed)
        workspace.keep_snapshots(frozendict({new if n == old else n: tree for n, tree in workspace.snapshots.items()}))


def delete_snapshot(workspace: Workspace, name: str) -> None:
    workspace.keep_snapshots(frozendict({n: tree for n, tree in workspace.snapshots.items() if n != name}))


def on_table(snapshot: Tree, table: Table) -> Tree:
    """The snapshot in the table's terms. The data may have changed since it was taken."""
    if snapshot.classes == table.classes and snapshot.attributes is table.attributes:
        return snapshot
    kinds = {attribute.name: attribute.kind for attribute in table.attributes}
    lacking = [f"the class {name!r}" for name in snapshot.classes if name not in table.classes]
    lacking += [f"the {a.kind} column {a.name!r}" for a in used_attributes(snapshot) if kinds.get(a.name) != a.kind]
    if lacking:
        raise InputError(f"This snapshot needs {lacking[0]}, which the table lacks.")
    return adopt(snapshot, table)


def restored(snapshot: Tree, present: Tree, training: Table) -> Tree:
    """The snapshot with its own labels and costs, counted on the training rows and in the present colours."""
    tree = on_table(snapshot, training)
    root = recount(tree.root, training.weighted_by_class(tree.class_weights), training.all_rows(), relabel=False)
    trained_on = tree.trained_on if tree.trained_on == training.fingerprint else None
    return replace(tree, root=root, trained_on=trained_on, colours=present.colours)
