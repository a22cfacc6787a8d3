"""What a learner or pruner is asked to work on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from learners.arrays import Ints
from learners.coding import Sample, encoding
from learners.crew import Crew, Working
from learners.routing import Router, group_rows, rows_at
from learners.table import Table
from learners.tree import Costs, Node, Path, Tree, as_leaf


@dataclass(frozen=True)
class Task:
    """The subtree `start`, which holds `rows` of `table`. Locked nodes and their ancestors must stay.

    `attributes` limits what may be split on. `validation` holds the held-out rows that reach `start`.
    """

    table: Table
    rows: Ints
    start: Node
    attributes: frozenset[str] | None = None
    validation: Table | None = None
    costs: Costs | None = None
    free_id: int | None = None
    """If given, no node of the whole tree has an id beyond this one, so a learner may number new nodes at once."""

    @classmethod
    def at(cls, tree: Tree, path: Path, table: Table, validation: Table | None = None) -> Self:
        if validation is not None:
            validation = validation.take(rows_at(tree.root, path, validation))
        return cls(table, rows_at(tree.root, path, table), tree.root.at(path), None, validation, tree.costs)

    def freed(self) -> Self:
        """The same task without its locks."""
        return replace(self, start=self.start.rebuilt(lambda _, node, below: replace(node, children=below, lock=None)))

    def with_tunable_cuts(self) -> Self:
        """The same task with each locked split held to its attribute only."""

        def loosen(_: int, node: Node, below: tuple[Node, ...]) -> Node:
            return replace(node, children=below, lock="attribute" if node.lock and below else node.lock)

        return replace(self, start=self.start.rebuilt(loosen))

    def cleared(self) -> Self:
        """The same task with only the protected splits of `start`."""

        if not self.start.protected:
            return replace(self, start=as_leaf(self.start, self.costs))

        def cut(_: int, node: Node, below: tuple[Node, ...]) -> Node:
            return node.over(below) if node.protected else as_leaf(node, self.costs)

        return replace(self, start=self.start.rebuilt(cut))

    def sampling(self, rows: Ints, binary: bool, crew: Crew, only_once: bool = False) -> Working[Sample]:
        """With `only_once`, ranks that the table lacks are not kept, which saves half its size in memory."""
        ranked = replace(self.table) if only_once and not self.table.is_ranked else self.table
        yield from ranked.ranking(crew)
        sample = yield from encoding(ranked, rows, self.attributes, binary)
        return Sample(self.table, rows, sample.columns, sample.data)


def regrow(task: Task, is_target: Callable[[Node], bool], grow: Callable[[Ints, Path], Working[Node]]) -> Working[Node]:
    """Replaces each topmost unprotected node for which `is_target` holds by `grow(its rows, its path)`."""

    def regrown(node: Node, rows: Ints, path: Path) -> Working[Node]:
        new = as_leaf(node, task.costs) if node.is_pure else (yield from grow(rows, path))
        return new.named(node.id, node.note)

    if not task.start.protected and is_target(task.start):
        return (yield from regrown(task.start, task.rows, ()))
    nodes = task.start.nodes()
    topmost = task.start.walk(lambda node: node.protected or not is_target(node))
    targets = {node: path for path, node in topmost if not node.protected and is_target(node)}
    router = Router([node.split for node in nodes], task.table)
    router.stop_at([position for position, node in enumerate(nodes) if node in targets])
    parts = group_rows(task.rows, router.send(task.rows).reached, len(nodes))
    grown = {}
    for position, node in enumerate(nodes):
        if node in targets:
            grown[position] = yield from regrown(node, parts[position], targets[node])
            yield
    return task.start.rebuilt(lambda position, node, below: grown.get(position) or node.over(below))
