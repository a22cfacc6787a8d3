"""The immutable tree that hand-built and learned trees share. Nothing here recurses: depth is no limit."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, Self

import numpy as np

from learners.arrays import Floats, Ints
from learners.bulk import collector_paused
from learners.crew import HEARTBEAT_SECONDS, Working, finish
from learners.table import Attribute, Table

type Path = tuple[int, ...]
"""The branch taken at each split from the root down to a node."""

type Lock = Literal["attribute", "all"]
type Origin = Literal["hand", "learned"]
type Costs = tuple[tuple[float, ...], ...]
"""`costs[actual][predicted]`"""


@dataclass(frozen=True, slots=True)
class Split:
    """A test on one attribute: by `groups` of categories or, if there are none, by `cuts`.

    `missing` and `other` (categories in no group) are branch numbers. A branch of its own for missing values
    comes last. `missing_guessed` says that neither the training rows nor the user decided `missing`.
    """

    attribute: str
    cuts: tuple[float, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    missing: int = 0
    other: int = 0
    strict: bool = False
    missing_guessed: bool = False

    @property
    def n_value_branches(self) -> int:
        return len(self.groups) or len(self.cuts) + 1

    @property
    def n_branches(self) -> int:
        return max(self.n_value_branches, self.missing + 1)


@dataclass(frozen=True, slots=True, eq=False, init=False)
class Node:
    """A leaf, or a split with its subtrees. `label` and `counts` follow the order of the tree's classes."""

    label: int
    counts: tuple[int, ...]
    split: Split | None
    children: tuple[Node, ...] = field(repr=False)
    weighted_counts: tuple[float, ...] | None
    origin: Origin | None
    lock: Lock | None
    open: bool
    id: int | None
    note: str
    n_leaves: int = field(init=False)
    """Leaves that some training row reaches."""
    n_nodes: int = field(init=False)
    n_open: int = field(init=False)
    errors: float = field(init=False)
    """The weight of the training rows that the subtree gets wrong."""
    protected: bool = field(init=False)
    """Whether this node or one below it is locked."""
    last_id: int = field(init=False, repr=False)
    """The greatest id in the subtree, or 0."""
    lacks_ids: bool = field(init=False, repr=False)
    """Whether this node or one below it has no id."""

    def __init__(
        self,
        label: int,
        counts: tuple[int, ...],
        split: Split | None = None,
        children: tuple[Node, ...] = (),
        weighted_counts: tuple[float, ...] | None = None,
        origin: Origin | None = None,
        lock: Lock | None = None,
        open: bool = False,
        id: int | None = None,
        note: str = "",
    ) -> None:
        protected, last_id, lacks_ids = lock is not None, id or 0, id is None
        if children:
            n_leaves, n_nodes, n_open, errors = 0, 1, 0, 0.0
            for child in children:
                n_leaves += child.n_leaves
                n_nodes += child.n_nodes
                n_open += child.n_open
                errors += child.errors
                protected, lacks_ids = protected or child.protected, lacks_ids or child.lacks_ids
                last_id = child.last_id if child.last_id > last_id else last_id
        else:
            weights = weighted_counts or counts
            n_leaves, n_nodes, n_open, errors = int(any(counts)), 1, int(open), sum(weights) - weights[label]
        object.__setattr__(self, "__class__", _Thawed)
        new: Any = self
        new.label, new.counts, new.split, new.children = label, counts, split, children
        new.weighted_counts, new.origin, new.lock, new.open, new.id = weighted_counts, origin, lock, open, id
        new.note, new.n_leaves, new.n_nodes, new.n_open, new.errors = note, n_leaves, n_nodes, n_open, errors
        new.protected, new.last_id, new.lacks_ids = protected, last_id, lacks_ids
        new.__class__ = Node

    def over(self, children: tuple[Node, ...]) -> Node:
        """This node with other subtrees; itself, if they are the same."""
        return self if children == self.children else self._copy(children, self.id, self.note)

    def named(self, id: int | None, note: str) -> Node:
        return self if (id, note) == (self.id, self.note) else self._copy(self.children, id, note)

    def _copy(self, children: tuple[Node, ...], id: int | None, note: str) -> Node:
        own = self.weighted_counts, self.origin, self.lock, self.open
        return Node(self.label, self.counts, self.split, children, *own, id, note)

    @property
    def n_rows(self) -> int:
        return sum(self.counts)

    @property
    def weights(self) -> Sequence[float]:
        return self.weighted_counts or self.counts

    @property
    def is_pure(self) -> bool:
        return max(self.counts) == self.n_rows

    def at(self, path: Path) -> Node:
        node = self
        for branch in path:
            node = node.children[branch]
        return node

    def with_subtree(self, path: Path, subtree: Node) -> Node:
        """A copy with `subtree` at `path`, sharing every node that is not above it."""
        ancestors = [self]
        for branch in path[:-1]:
            ancestors.append(ancestors[-1].children[branch])
        for parent, branch in reversed(list(zip(ancestors, path, strict=False))):
            children = (*parent.children[:branch], subtree, *parent.children[branch + 1 :])
            subtree = parent.over(children)
        return subtree

    def nodes(self) -> list[Node]:
        """The subtree level by level, so that siblings stand together: the order of every flat form."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes

    def walk(self, enter: Callable[[Node], bool] = lambda _: True) -> Iterator[tuple[Path, Node]]:
        """The subtree in reading order, going below only the nodes for which `enter` holds."""
        stack: list[tuple[Path, Node]] = [((), self)]
        while stack:
            path, node = stack.pop()
            yield path, node
            if node.children and enter(node):
                stack.extend(((*path, b), node.children[b]) for b in reversed(range(len(node.children))))

    def rebuilt(self, change: Callable[[int, Node, tuple[Node, ...]], Node]) -> Node:
        """A copy made from the leaves up by `change(position in nodes(), node, its new children)`."""
        return finish(self.rebuilding(change))

    def rebuilding(self, change: Callable[[int, Node, tuple[Node, ...]], Node]) -> Working[Node]:
        """`rebuilt`, in a way that can be stopped."""
        nodes = self.nodes()
        n_children = [len(node.children) for node in nodes]
        return (yield from folding_up(n_children, lambda p, below: change(p, nodes[p], below)))[0]


class _Thawed(Node):
    """A node while it is being made. Setting each field past the frozen class would take three times as long."""

    __slots__ = ()
    __setattr__, __delattr__ = object.__setattr__, object.__delattr__


@dataclass(frozen=True, eq=False)
class Tree:
    """A root with all that scoring needs. `trained_on` is the fingerprint of the training rows, if known."""

    root: Node
    target: str
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    costs: Costs | None = None
    class_weights: tuple[float, ...] | None = None
    target_bins: tuple[float, ...] = ()
    target_aliases: frozendict[str, str] = frozendict()
    trained_on: str | None = None
    validation_used: bool = False
    """Whether the validation rows helped to shape the tree, so that they no longer count as held out."""
    colours: frozendict[str, str] = frozendict()
    """The "#rrggbb" that the user chose for a class, by its name."""

    @classmethod
    def start(cls, table: Table, costs: Costs | None = None) -> Self:
        """One open leaf that holds every row of `table`."""
        leaf = leaf_of(table, table.all_rows(), costs)
        root = Node(leaf.label, leaf.counts, weighted_counts=leaf.weighted_counts, open=True, id=0)
        return cls(root, table.target, table.classes, table.attributes, costs, trained_on=table.fingerprint)

    @cached_property
    def attributes_by_name(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes}

    def attribute(self, name: str) -> Attribute:
        return self.attributes_by_name[name]

    def with_subtree(self, path: Path, subtree: Node) -> Self:
        """A tree with `subtree` at `path`. It takes over the old node's id; its new nodes get fresh ones."""
        next_id = 1 + max(self.root.last_id, subtree.last_id)

        def numbered(position: int, node: Node, children: tuple[Node, ...]) -> Node:
            return (
                node.over(children) if node.id is not None else node._copy(children, next_id + position - 1, node.note)
            )

        old = self.root.at(path)
        subtree = subtree.named(old.id, subtree.note or old.note)
        if subtree.lacks_ids:
            subtree = subtree.rebuilt(numbered)
        return replace(self, root=self.root.with_subtree(path, subtree))

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would otherwise recurse once per level.
        nodes = self.root.nodes()
        fields = {name: getattr(self, name) for name in self.__match_args__[1:]}
        return _unpickle, ([_OWN_FIELDS(node) for node in nodes], [len(n.children) for n in nodes], fields)


def fold_up[T](n_children: Sequence[int], combine: Callable[[int, tuple[T, ...]], T]) -> list[T]:
    """`combine(position, results of its children)` for each node of a tree listed level by level."""
    return finish(folding_up(n_children, combine))


def folding_up[T](n_children: Sequence[int], combine: Callable[[int, tuple[T, ...]], T]) -> Working[list[T]]:
    """`fold_up`, in a way that can be stopped."""
    end = len(n_children)
    results: list[Any] = [None] * end
    next_pause = time.monotonic() + HEARTBEAT_SECONDS
    with collector_paused():
        for position in reversed(range(end)):
            start = end - n_children[position]
            results[position] = combine(position, tuple(results[start:end]) if start < end else ())
            end = start
            if position % 16 == 15 and time.monotonic() > next_pause:
                yield
                next_pause = time.monotonic() + HEARTBEAT_SECONDS
    return results


def parents_of(nodes: Sequence[Node]) -> Ints:
    """For each of `Node.nodes()`, its parent's position; -1 for the root."""
    return np.repeat(np.arange(-1, len(nodes)), [1, *(len(node.children) for node in nodes)])


_OWN_FIELDS = attrgetter("label", "counts", "split", "weighted_counts", "origin", "lock", "open", "id", "note")


def _unpickle(own: list[tuple[Any, ...]], n_children: list[int], fields: dict[str, Any]) -> Tree:
    def node(position: int, below: tuple[Node, ...]) -> Node:
        label, counts, split, *others = own[position]
        return Node(label, counts, split, below, *others)

    return Tree(fold_up(n_children, node)[0], **fields)


def best_labels(weights: Floats | Ints, costs: Costs | None = None) -> Ints:
    """For each row of class weights, the majority class or, with costs, the cheapest."""
    return np.asarray(weights.argmax(-1) if costs is None else (weights @ np.array(costs)).argmin(-1))


def best_label(node: Node, costs: Costs | None = None) -> int:
    return _best_label(node.weights, costs) if any(node.counts) else node.label


def _best_label(weights: Sequence[float], costs: Costs | None) -> int:
    return weights.index(max(weights)) if costs is None else int(best_labels(np.array(weights), costs))


def leaf_of(table: Table, rows: Ints, costs: Costs | None = None, label_if_empty: int = 0) -> Node:
    counts, weighted = table.class_counts(rows), None
    if table.weights is not None:
        weighted = tuple(np.bincount(table.labels[rows], table.weights[rows], len(table.classes)).tolist())
    label = _best_label(weighted or counts, costs) if len(rows) else label_if_empty
    return Node(label, counts, weighted_counts=weighted)


def as_leaf(node: Node, costs: Costs | None = None) -> Node:
    """`node` without its split, predicting its majority class."""
    label = best_label(node, costs)
    return Node(label, node.counts, None, (), node.weighted_counts, node.origin, None, False, node.id, node.note)
