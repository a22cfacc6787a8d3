"""Which child a row reaches: the one routing rule."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Flags, Floats, Ints, Records
from learners.kernels.jit import inlined, kernel

LEAF = -1
MET_MISSING, MET_OTHER = 1, 2

ROUTE = np.dtype(
    [(name, np.int32) for name in ("column", "first_child", "first_key", "n_keys", "missing", "other")]
    + [("by_groups", np.bool_), ("missing_guessed", np.bool_)],
    align=True,
)


class Routes(NamedTuple):
    """A tree as flat arrays. A node's keys are its ascending cuts, or its ascending category codes."""

    nodes: Records
    keys: Floats
    key_branches: Ints


@inlined
def _keys_below(keys: Floats, first: int, count: int, value: float) -> int:
    low, high = 0, count
    while high - low > 4:
        middle = (low + high) >> 1
        if keys[first + middle] < value:
            low = middle + 1
        else:
            high = middle
    below = low
    for key in range(first + low, first + high):
        below += keys[key] < value
    return below


@kernel
def descend(routes: Routes, values: Floats, rows: Ints, reached: Ints, guessed: Flags, met: Ints) -> None:
    """Sends each row down from the root.

    Fills `reached` and `guessed` per row, and `met` per node with the kinds of special values that passed it.
    """
    for index, row in enumerate(rows):
        position, guess = 0, False
        while routes.nodes[position]["column"] != LEAF:
            node = routes.nodes[position]
            value = values[node["column"], row]
            branch = _keys_below(routes.keys, node["first_key"], node["n_keys"], value)
            if np.isnan(value):
                branch = node["missing"]
                guess |= node["missing_guessed"]
                met[position] |= MET_MISSING
            elif node["by_groups"]:
                key = node["first_key"] + branch
                if branch < node["n_keys"] and routes.keys[key] == value:
                    branch = routes.key_branches[key]
                else:
                    branch, guess = node["other"], True
                    met[position] |= MET_OTHER
            position = node["first_child"] + branch
        reached[index] = position
        guessed[index] = guess
