"""Sends a table's rows through splits and trees, matching columns and categories by name."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from learners.arrays import Flags, Ints, Records
from learners.bulk import NODES_AT_A_TIME, ROWS_PACED_FROM
from learners.crew import Working
from learners.kernels.descent import N_LANES, ROUTE, STEP, Routes, descend
from learners.table import Table
from learners.tree import Node, Path, Split

_MOST_BRANCHES_PICKED_OUT = 8
_ROWS_SENT_AT_A_TIME = 200_000


class Arrival(NamedTuple):
    reached: Ints
    """For each row, its leaf's position in `Node.nodes()`."""
    guessed: Flags
    """For each row, whether it met a value that a node's training rows never showed."""
    met: Ints
    """For each node, the MET_MISSING and MET_OTHER bits."""


class Router:
    """A subtree compiled for one table's columns. `splits` follows the order of `Node.nodes()`."""

    def __init__(self, splits: Sequence[Split | None], table: Table) -> None:
        self._values = table.values
        steps, nodes = np.zeros(len(splits), STEP), np.zeros(len(splits), ROUTE)
        steps["cut"], steps["first_child"] = math.inf, np.arange(len(splits))
        keys: list[float] = []
        key_branches: list[int] = []
        first_child = 1
        for start in range(0, len(splits), NODES_AT_A_TIME):
            positions, own_steps, own_nodes = [], [], []
            for position, split in enumerate(splits[start : start + NODES_AT_A_TIME], start):
                if split is None:
                    continue
                column, first_key = table.column_of(split.attribute), len(keys)
                if len(split.cuts) == 1 and not split.strict:
                    cut, n_keys, n_branches = split.cuts[0], 0, 2 + (split.missing > 1)
                else:
                    for key, branch in _keys(split, table.attributes[column].level_codes):
                        keys.append(key)
                        key_branches.append(branch)
                    cut, n_keys, n_branches = math.nan, len(keys) - first_key, split.n_branches
                positions.append(position)
                own_steps.append((cut, column, first_child))
                own_nodes.append(
                    (first_key, n_keys, split.missing, split.other, split.groups != (), split.missing_guessed)
                )
                first_child += n_branches
            places = np.array(positions, np.int64)
            steps[places], nodes[places] = np.array(own_steps, STEP), np.array(own_nodes, ROUTE)
        self._routes = Routes(steps, nodes, np.array(keys, np.float64), np.array(key_branches, np.int32))
        self._is_leaf = splits[0] is None

    def stop_at(self, positions: list[int]) -> None:
        """Treats those nodes as leaves from now on."""
        steps = self._routes.steps
        steps["cut"][positions], steps["first_child"][positions] = math.inf, positions
        self._is_leaf |= 0 in positions

    def send(self, rows: Ints, values: Records | None = None) -> Arrival:
        """`values`, of any number type, stand in for the table's."""
        met = np.zeros(len(self._routes.nodes), np.uint8)
        arrival = Arrival(np.zeros(len(rows), np.int32), np.zeros(len(rows), np.bool_), met)
        if self._is_leaf:
            return arrival
        values = self._values if values is None else values
        if not values.flags.forc:
            values = np.ascontiguousarray(values)
        # As one read-only line of cells, every layout is served by the same compiled code.
        cells, strides = values.ravel("K"), (values.shape[1], 1) if values.flags.c_contiguous else (1, len(values))
        cells.setflags(write=False)
        lanes = np.empty((3, N_LANES), np.uint64)
        descend(self._routes, cells, strides, np.ascontiguousarray(rows, np.uint32), lanes, *arrival)
        return arrival


def _keys(split: Split, codes: dict[str, int]) -> list[tuple[float, int]]:
    if split.groups:
        return sorted((codes[c], b) for b, group in enumerate(split.groups) for c in group if c in codes)
    # x < cut is the same test as x <= the float just below it.
    return [(math.nextafter(cut, -math.inf) if split.strict else cut, 0) for cut in split.cuts]


def route(root: Node, table: Table, rows: Ints | None = None) -> Arrival:
    router = Router([node.split for node in root.nodes()], table)
    return router.send(table.all_rows() if rows is None else rows)


def routing(nodes: Sequence[Node], table: Table, rows: Ints) -> Working[Arrival]:
    """`route` for a root's `nodes()`, in a way that can be stopped."""
    router, parts = Router([node.split for node in nodes], table), []
    if len(rows) < ROWS_PACED_FROM:
        return router.send(rows)
    for start in range(0, len(rows), _ROWS_SENT_AT_A_TIME):
        yield
        parts.append(router.send(rows[start : start + _ROWS_SENT_AT_A_TIME]))
    reached, guessed, met = zip(*parts, strict=True)
    return Arrival(np.concatenate(reached), np.concatenate(guessed), np.bitwise_or.reduce(met))


def branches(split: Split, table: Table, rows: Ints) -> Ints:
    """The branch of `split` that each row takes."""
    return Router([split, *[None] * split.n_branches], table).send(rows).reached - 1


def partition(split: Split, table: Table, rows: Ints) -> list[Ints]:
    """The rows of each branch of `split`."""
    taken = branches(split, table, rows)
    if split.n_branches > _MOST_BRANCHES_PICKED_OUT:
        return group_rows(rows, taken, split.n_branches)
    return [rows.compress(taken == branch) for branch in range(split.n_branches)]


def group_rows(rows: Ints, groups: Ints, n_groups: int) -> list[Ints]:
    """The rows of each group, in their order."""
    # NumPy sorts the smallest whole-number types by radix.
    ordered = rows[groups.astype(np.min_scalar_type(n_groups)).argsort(kind="stable")]
    ends = np.bincount(groups, minlength=n_groups).cumsum().tolist()
    return [ordered[start:stop] for start, stop in pairwise((0, *ends))]


def rows_at(root: Node, path: Path, table: Table, rows: Ints | None = None) -> Ints:
    """Those of the rows at `root` that reach the node at `path`."""
    rows = table.all_rows() if rows is None else rows
    if not path:
        return rows
    # A tree of the path alone: every other branch ends at once.
    splits: list[Split | None] = [None]
    position = 0
    for branch in path:
        splits[position], position = root.split, len(splits) + branch
        splits += [None] * len(root.children)
        root = root.children[branch]
    return rows.compress(Router(splits, table).send(rows).reached == position)
