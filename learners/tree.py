"""The immutable tree that hand-built and learned trees share. Nothing here recurses: depth is no limit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from learners.arrays import Floats, Ints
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


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A leaf, or a split with its subtrees. `label` and `counts` follow the order of the tree's classes."""

    label: int
    counts: tuple[int, ...]
    split: Split | None = None
    children: tuple[Node, ...] = field(default=(), repr=False)
    weighted_counts: tuple[float, ...] | None = None
    origin: Origin | None = None
    lock: Lock | None = None
    open: bool = False
    id: int | None = None
    note: str = ""
    n_leaves: int = field(init=False)
    """Leaves that some training row reaches."""
    n_nodes: int = field(init=False)
    n_open: int = field(init=False)
    errors: float = field(init=False)
    """The weight of the training rows that the subtree gets wrong."""
    protected: bool = field(init=False)
    """Whether this node or one below it is locked."""

    def __post_init__(self) -> None:
        n_leaves, n_nodes, n_open, errors, protected = 0, 1, 0, 0.0, self.lock is not None
        for child in self.children:
            n_leaves += child.n_leaves
            n_nodes += child.n_nodes
            n_open += child.n_open
            errors += child.errors
            protected |= child.protected
        if not self.children:
            n_leaves, n_open = int(any(self.counts)), int(self.open)
            errors = sum(self.weights) - self.weights[self.label]
        object.__setattr__(self, "n_leaves", n_leaves)
        object.__setattr__(self, "n_nodes", n_nodes)
        object.__setattr__(self, "n_open", n_open)
        object.__setattr__(self, "errors", errors)
        object.__setattr__(self, "protected", protected)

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
            subtree = replace(parent, children=children)
        return subtree

    def nodes(self) -> list[Node]:
        """The subtree level by level, so that siblings stand together: the order of every flat form."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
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
        nodes = self.nodes()
        return fold_up([len(node.children) for node in nodes], lambda p, below: change(p, nodes[p], below))[0]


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
        root = replace(leaf_of(table, table.all_rows(), costs), open=True, id=0)
        return cls(root, table.target, table.classes, table.attributes, costs, trained_on=table.fingerprint)

    @cached_property
    def attributes_by_name(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes}

    def attribute(self, name: str) -> Attribute:
        return self.attributes_by_name[name]

    def with_subtree(self, path: Path, subtree: Node) -> Self:
        """A tree with `subtree` at `path`. It takes over the old node's id; its new nodes get fresh ones."""
        next_id = 1 + max(node.id or 0 for node in (*self.root.nodes(), *subtree.nodes()))

        def numbered(position: int, node: Node, children: tuple[Node, ...]) -> Node:
            if node.id is not None and children == node.children:
                return node
            return replace(node, children=children, id=next_id + position - 1 if node.id is None else node.id)

        old = self.root.at(path)
        subtree = replace(subtree, id=old.id, note=subtree.note or old.note).rebuilt(numbered)
        return replace(self, root=self.root.with_subtree(path, subtree))

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle would otherwise recurse once per level.
        nodes = self.root.nodes()
        fields = {name: getattr(self, name) for name in self.__match_args__[1:]}
        return _unpickle, ([replace(n, children=()) for n in nodes], [len(n.children) for n in nodes], fields)


def fold_up[T](n_children: Sequence[int], combine: Callable[[int, tuple[T, ...]], T]) -> list[T]:
    """`combine(position, results of its children)` for each node of a tree listed level by level."""
    end = len(n_children)
    results: list[Any] = [None] * end
    for position in reversed(range(end)):
        start = end - n_children[position]
        results[position] = combine(position, tuple(results[start:end]))
        end = start
    return results


def _unpickle(bare: list[Node], n_children: list[int], fields: dict[str, Any]) -> Tree:
    nodes: list[Node] = fold_up(n_children, lambda position, below: replace(bare[position], children=below))
    return Tree(nodes[0], **fields)


def best_labels(weights: Floats | Ints, costs: Costs | None = None) -> Ints:
    """For each row of class weights, the majority class or, with costs, the cheapest."""
    return np.asarray(weights.argmax(-1) if costs is None else (weights @ np.array(costs)).argmin(-1))


def best_label(node: Node, costs: Costs | None = None) -> int:
    return int(best_labels(np.array(node.weights), costs)) if node.n_rows else node.label


def leaf_of(table: Table, rows: Ints, costs: Costs | None = None, label_if_empty: int = 0) -> Node:
    weighted = None
    if table.weights is not None:
        weighted = tuple(np.bincount(table.labels[rows], table.weights[rows], len(table.classes)).tolist())
    leaf = Node(label_if_empty, table.class_counts(rows), weighted_counts=weighted)
    return replace(leaf, label=best_label(leaf, costs))


def as_leaf(node: Node, costs: Costs | None = None) -> Node:
    """`node` without its split, predicting its majority class."""
    return replace(node, split=None, children=(), label=best_label(node, costs), lock=None, open=False)
