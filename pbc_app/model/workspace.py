"""The one place where the app's state changes. Only the window's thread calls it."""

from collections.abc import Callable
from dataclasses import replace
from enum import Flag, auto
from functools import cache
from typing import Any

import numpy as np

from learners import edits
from learners.counting import recount
from learners.table import Table
from learners.tree import Node, Path, Split, Tree
from pbc_app.files.adoption import adopt
from pbc_app.model.colours import colours_of
from pbc_app.model.dataset import Dataset
from pbc_app.model.draft import Draft
from pbc_app.model.hints import Hint
from pbc_app.model.history import History, Step
from pbc_app.model.segments import NodeData, Segment, SortedTable
from pbc_app.model.trail import Trail
from pbc_app.model.viewing import MOST_IN_A_CIRCLE, Viewing

RARE_SHARE = 0.15


def _first_tree(table: Table) -> Tree:
    """Counting errors would erase a rare event, so two classes of very different size start out balanced."""
    tree, sizes = Tree.start(table), table.class_counts(table.all_rows())
    if len(sizes) == 2 and 0 < min(sizes) < RARE_SHARE * len(table):
        return edits.set_class_weights(tree, table.balancing_weights(), table)
    return tree


class Change(Flag):
    TREE = auto()
    SELECTION = auto()
    VIEWING = auto()
    HINTS = auto()
    DRAFT = auto()
    SPLIT_LINE = auto()
    MARKS = auto()
    SAVED = auto()
    SNAPSHOTS = auto()


class Workspace:
    """`split_line` is the stretch of the draft's segment that is magnified; `point` the chosen split point.

    `marked` holds the ids of the nodes that a pruning or proposal would remove, `traced` those that the rows picked
    in a table pass through.
    """

    def __init__(self, dataset: Dataset, tree: Tree | None = None) -> None:
        self.dataset = dataset
        self._weighted: Callable[[Table, tuple[float, ...] | None], Table] = cache(Table.weighted_by_class)
        whole = SortedTable(dataset.training, dataset.source.seed)
        first = (
            Step(_first_tree(dataset.training))
            if tree is None
            else Step(adopt(tree, dataset.training), is_counted=False)
        )
        self.history = History(first)
        self._saved = first.tree
        self._listeners: list[tuple[Change, Callable[[], None]]] = []
        self.path: Path = ()
        self._trail = Trail(dataset.training)
        self.data = NodeData(whole, self.table.all_rows())
        names = tuple(attribute.name for attribute in dataset.training.attributes)
        self.viewing = Viewing(names, as_bars=len(names) > MOST_IN_A_CIRCLE)
        self.hints: tuple[Hint, ...] = ()
        self.marked: frozenset[int | None] = frozenset()
        self.traced: frozenset[int | None] = frozenset()
        self.snapshots: frozendict[str, Tree] = frozendict()
        self.draft: Draft | None = None
        self.split_line: tuple[int, int] | None = None
        self.point: int | None = None
        self._show(())

    def start_from(self, tree: Tree) -> None:
        """Before any edit: replaces the first tree by one with the same splits, counted on the training rows."""
        self.history, self._saved = History(Step(tree)), tree

    def subscribe(self, changes: Change, listener: Callable[[], None]) -> None:
        self._listeners.append((changes, listener))

    def _announce(self, change: Change) -> None:
        for changes, listener in self._listeners:
            if changes & change:
                listener()

    @property
    def tree(self) -> Tree:
        return self.history.current.tree

    def weighted(self, table: Table) -> Table:
        return self._weighted(table, self.tree.class_weights)

    @property
    def table(self) -> Table:
        """The training rows, with the tree's class weights."""
        return self.weighted(self.dataset.training)

    @property
    def node(self) -> Node:
        return self.tree.root.at(self.path)

    @property
    def counted_tree(self) -> Tree:
        """The tree with the counts of the training rows, as every edit and search needs it."""
        if self.history.current.is_counted:
            return self.tree
        return replace(self.tree, root=recount(self.tree.root, self.table, self.table.all_rows(), relabel=False))

    @property
    def is_unsaved(self) -> bool:
        return self.tree is not self._saved

    def mark_saved(self) -> None:
        self._saved = self.tree
        self._announce(Change.SAVED)

    @property
    def is_held_out(self) -> bool:
        """Whether the tree is known to stem from these training rows alone."""
        return self.tree.trained_on == self.table.fingerprint

    @property
    def is_validation_held_out(self) -> bool:
        return self.is_held_out and not self.tree.validation_used

    # Looking

    def select(self, path: Path) -> None:
        if path != self.path:
            self._show(path)

    def _show(self, path: Path, change: Change = Change.SELECTION) -> None:
        rows = self._trail.rows_at(self.tree.root, path)
        if not np.array_equal(rows, self.data.rows):
            self.data, self.hints = NodeData(self.data.whole, rows), ()
        self.path, self.split_line, self.point = path, None, None
        split = self.node.split
        self.draft = self._draft_of(split) if split and len(rows) else None
        self._announce(change | Change.SELECTION | Change.DRAFT | Change.SPLIT_LINE)

    def _draft_of(self, split: Split) -> Draft:
        return Draft.of(self.table, self.data.segment(split.attribute), split)

    @property
    def used_above(self) -> set[str]:
        used, node = set(), self.tree.root
        for branch in self.path:
            assert node.split is not None
            used.add(node.split.attribute)
            node = node.children[branch]
        return used

    @property
    def shown(self) -> list[str]:
        """The attributes to draw."""
        drafted = self.draft.segment.attribute.name if self.draft else None
        return self.viewing.shown(self.used_above, drafted) if len(self.data.rows) else []

    def view(self, **changes: Any) -> None:
        """Sets fields of `viewing`."""
        self.viewing = replace(self.viewing, **changes)
        self._announce(Change.VIEWING)

    def show_hints(self, hints: tuple[Hint, ...]) -> None:
        self.hints = hints
        self._announce(Change.HINTS)

    def select_next_open_leaf(self) -> None:
        walk = self.tree.root.walk(lambda node: node.n_open > 0)
        if leaves := [path for path, node in walk if node.n_open and not node.children]:
            self.select(next((path for path in leaves if path > self.path), leaves[0]))

    def mark(self, ids: frozenset[int | None]) -> None:
        if ids != self.marked:
            self.marked = ids
            self._announce(Change.MARKS)

    def trace(self, ids: frozenset[int | None]) -> None:
        if ids != self.traced:
            self.traced = ids
            self._announce(Change.MARKS)

    def keep_snapshots(self, snapshots: frozendict[str, Tree]) -> None:
        self.snapshots = snapshots
        self._announce(Change.SNAPSHOTS)

    # Drafting a split

    def pick_split_line(self, segment: Segment, line: tuple[int, int] | None) -> None:
        """Moving to another attribute starts a new draft, or returns to the node's own split."""
        change = Change.SPLIT_LINE
        if self.draft is None or self.draft.segment is not segment:
            split = self.node.split
            is_own = split is not None and split.attribute == segment.attribute.name
            self.draft = self._draft_of(split) if split and is_own else Draft.start(self.table, segment)
            self.point = None
            change |= Change.DRAFT
        self.split_line = line
        self._announce(change)

    def set_draft(self, draft: Draft | None, point: int | None = None) -> None:
        if draft is None or self.draft is None or draft.segment is not self.draft.segment:
            self.split_line = None
        self.draft, self.point = draft, point
        self._announce(Change.DRAFT | Change.SPLIT_LINE)

    def draft_split(self, split: Split) -> None:
        draft = self._draft_of(split)
        self.set_draft(draft, 0 if draft.borders else None)

    def add_point(self, position: float) -> None:
        """Sets a split point at the border nearest to `position`."""
        if self.draft and (border := self.draft.segment.nearest_border(position)) is not None:
            draft = self.draft.with_point(border)
            self.set_draft(draft, draft.borders.index(border))

    def move_point(self, border: int | None) -> None:
        if self.draft and self.point is not None and border is not None:
            draft = self.draft.with_point_moved(self.point, border)
            if draft is not self.draft and border in draft.borders:
                self.set_draft(draft, draft.borders.index(border))

    def nudge_point(self, direction: int) -> None:
        if self.draft and self.point is not None:
            self.move_point(self.draft.segment.next_border(self.draft.borders[self.point], direction))

    def remove_point(self) -> None:
        if self.draft and self.point is not None:
            draft = self.draft.without_point(self.point)
            self.set_draft(draft, min(self.point, len(draft.borders) - 1) if draft.borders else None)

    def discard_draft(self) -> None:
        self._show(self.path)

    # Editing

    def edit(self, title: str, tree: Tree, path: Path) -> None:
        """One undo step. `tree` has the counts of the training rows; `path` is selected afterwards."""
        if not tree.root.children and not tree.root.lock:
            # Nothing is left that other rows could have shaped.
            tree = replace(tree, trained_on=self.table.fingerprint, validation_used=False)
        elif tree.trained_on != self.table.fingerprint:
            tree = replace(tree, trained_on=None)
        self.history.push(Step(tree, title, path))
        self._show(path, Change.TREE)

    @property
    def can_apply_draft(self) -> bool:
        return self.draft is not None and self.draft.is_complete and self.draft.split != self.node.split

    def apply_draft(self) -> None:
        if self.draft and self.can_apply_draft:
            split = self.draft.split
            self.edit(
                f"split on {split.attribute}",
                edits.set_split(self.counted_tree, self.path, split, self.table),
                self.path,
            )

    def remove_split(self) -> None:
        """Also reopens a finished leaf."""
        title = "remove split" if self.node.children else "reopen leaf"
        self.edit(title, edits.remove_split(self.counted_tree, self.path), self.path)

    def assign_class(self, label: int) -> None:
        tree = edits.assign_class(self.counted_tree, self.path, label)
        self.edit(f"assign {tree.classes[label]}", tree, self.path)

    def finish_open_leaves(self) -> None:
        self.edit("finish open leaves", edits.finish_open_leaves(self.counted_tree), self.path)

    def toggle_lock(self) -> None:
        title = "unlock" if self.node.lock else "lock"
        self.edit(title, edits.set_lock(self.counted_tree, self.path, None if self.node.lock else "all"), self.path)

    def recolour(self, colours: frozendict[str, str]) -> None:
        """An undo step that leaves counts and draft as they are."""
        step = self.history.current
        if colours_of(tree := replace(step.tree, colours=colours)) != colours_of(step.tree):
            self.history.push(Step(tree, "change colours", self.path, step.is_counted))
            self._announce(Change.TREE | Change.DRAFT)

    def accept(self, title: str, path: Path, subtree: Node, validation_used: bool) -> None:
        tree = self.counted_tree.with_subtree(path, subtree)
        self.edit(title, replace(tree, validation_used=tree.validation_used or validation_used), path)

    def import_tree(self, tree: Tree) -> None:
        self.history.push(Step(adopt(tree, self.table), "import", is_counted=False))
        self._saved = self.tree
        self._show((), Change.TREE)

    def undo(self) -> None:
        if step := self.history.undo():
            self._show(step.path, Change.TREE)

    def redo(self) -> None:
        if step := self.history.redo():
            self._show(step.path, Change.TREE)
