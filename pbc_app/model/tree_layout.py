"""Where the nodes of a tree go: levels from left to right, a row for each leaf, parents centred on children."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from learners.arrays import Floats, Ints
from learners.tree import Node, Path


@dataclass(frozen=True, eq=False)
class TreeLayout:
    """The visible nodes in reading order, with each one's parent, branch number, level and row."""

    nodes: list[Node]
    parents: Ints
    branches: list[int]
    levels: Ints
    rows: Floats

    def path_of(self, index: int) -> Path:
        path = []
        while index:
            path.append(self.branches[index])
            index = int(self.parents[index])
        return tuple(reversed(path))

    def index_of(self, path: Path) -> int:
        """The node at `path` or, if that is hidden, its nearest visible ancestor."""
        index = 0
        for branch in path:
            children = np.flatnonzero(self.parents == index)
            if not len(children):
                break
            index = int(children[branch])
        return index


def lay_out(root: Node, collapsed: Collection[int | None] = ()) -> TreeLayout:
    nodes: list[Node] = []
    parents, branches, levels = [], [], []
    rows: list[float] = []
    stack, n_rows = [(root, -1, 0, 0)], 0
    while stack:
        node, parent, branch, level = stack.pop()
        index = len(nodes)
        nodes.append(node)
        parents.append(parent)
        branches.append(branch)
        levels.append(level)
        if node.children and node.id not in collapsed:
            rows.append(0.0)
            stack.extend([(node.children[b], index, b, level + 1) for b in range(len(node.children) - 1, -1, -1)])
        else:
            rows.append(n_rows)
            n_rows += 1
    for index in range(len(nodes) - 1, 0, -1):
        parent = parents[index]
        if branches[index] in (0, len(nodes[parent].children) - 1):
            rows[parent] += rows[index] / 2
    return TreeLayout(nodes, np.array(parents), branches, np.array(levels), np.array(rows, np.float64))
