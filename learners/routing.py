"""Sends a table's rows through splits and trees, matching columns and categories by name."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from learners.arrays import Flags, Ints
from learners.kernels.descent import LEAF, ROUTE, Routes, descend
from learners.table import Table
from learners.tree import Node, Path, Split

_LEAF_ROUTE = (LEAF, 0, 0, 0, 0, 0, False, False)


class Arrival(NamedTuple):
    reached: Ints
    """For each row, its leaf's position in `Node.nodes()`."""
    guessed: Flags
    """For each row, whether it met a value that a node's training rows never showed."""
    met: Ints
    """For each node, the MET_MISSING and MET_OTHER bits."""


class Router:
    """A subtree compiled for one table. `splits` follows the order of `Node.nodes()`."""

    def __init__(self, splits: Sequence[Split | None], table: Table) -> None:
        self._values = table.values
        records = []
        keys: list[float] = []
        key_branches: list[int] = []
        first_child = 1
        for split in splits:
            if split is None:
                records.append(_LEAF_ROUTE)
                continue
            column = table.column_of(split.attribute)
            first_key = len(keys)
            for key, branch in _keys(split, table.attributes[column].level_codes):
                keys.append(key)
                key_branches.append(branch)
            keyed = (column, first_child, first_key, len(keys) - first_key)
            records.append((*keyed, split.missing, split.other, bool(split.groups), split.missing_guessed))
            first_child += split.n_branches
        self.routes = Routes(
            np.array(records, dtype=ROUTE), np.array(keys, np.float64), np.array(key_branches, np.int32)
        )

    def stop_at(self, positions: list[int]) -> None:
        """Treats those nodes as leaves from now on."""
        self.routes.nodes["column"][positions] = LEAF

    def send(self, rows: Ints) -> Arrival:
        met = np.zeros(len(self.routes.nodes), np.uint8)
        arrival = Arrival(np.empty(len(rows), np.int32), np.empty(len(rows), np.bool_), met)
        descend(self.routes, self._values, np.ascontiguousarray(rows, np.uint32), *arrival)
        return arrival


def _keys(split: Split, codes: dict[str, int]) -> list[tuple[float, int]]:
    if split.groups:
        return sorted((codes[c], b) for b, group in enumerate(split.groups) for c in group if c in codes)
    # x < cut is the same test as x <= the float just below it.
    return [(math.nextafter(cut, -math.inf) if split.strict else cut, 0) for cut in split.cuts]


def route(root: Node, table: Table, rows: Ints | None = None) -> Arrival:
    router = Router([node.split for node in root.nodes()], table)
    return router.send(table.all_rows() if rows is None else rows)


def branches(split: Split, table: Table, rows: Ints) -> Ints:
    """The branch of `split` that each row takes."""
    return Router([split, *[None] * split.n_branches], table).send(rows).reached - 1


def partition(split: Split, table: Table, rows: Ints) -> list[Ints]:
    """The rows of each branch of `split`."""
    taken = branches(split, table, rows)
    return [rows[taken == branch] for branch in range(split.n_branches)]


def rows_at(root: Node, path: Path, table: Table, rows: Ints | None = None) -> Ints:
    """Those of the rows at `root` that reach the node at `path`."""
    rows = table.all_rows() if rows is None else rows
    for branch in path:
        assert root.split is not None
        rows = rows[branches(root.split, table, rows) == branch]
        root = root.children[branch]
    return rows
