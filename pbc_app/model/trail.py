"""The rows at each step from the root to the selected node, kept so that the next selection routes only what is new."""

from learners.arrays import Ints
from learners.routing import rows_at
from learners.table import Table
from learners.tree import Node, Path, Split

_MOST_STEPS = 8
"""In a lopsided tree each step holds nearly the whole table."""


class Trail:
    def __init__(self, table: Table) -> None:
        self._table, self._all_rows = table, table.all_rows()
        self._steps: list[tuple[Split | None, int, Ints]] = []

    def rows_at(self, root: Node, path: Path) -> Ints:
        rows, node = self._all_rows, root
        for depth, branch in enumerate(path[:_MOST_STEPS]):
            if depth >= len(self._steps) or self._steps[depth][:2] != (node.split, branch):
                self._steps[depth:] = [(node.split, branch, rows_at(node, (branch,), self._table, rows))]
            rows, node = self._steps[depth][2], node.children[branch]
        return rows_at(node, path[_MOST_STEPS:], self._table, rows)
