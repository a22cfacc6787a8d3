"""Which child a row reaches: the one routing rule."""

from typing import Any, NamedTuple

import numpy as np

from learners.arrays import Flags, Floats, Ints, Records
from learners.kernels.jit import inlined, kernel

MET_MISSING, MET_OTHER = 1, 2
N_LANES = 256

STEP = np.dtype([("cut", np.float64), ("column", np.uint32), ("first_child", np.uint32)])
"""All that most rows need of a node. `cut` is NaN unless the split has just one. A leaf is its own first child."""

ROUTE = np.dtype(
    [(name, np.int32) for name in ("first_key", "n_keys", "missing", "other")]
    + [("by_groups", np.bool_), ("missing_guessed", np.bool_)],
    align=True,
)


class Routes(NamedTuple):
    """A tree as flat arrays. A node's keys are its ascending cuts, or its ascending category codes."""

    steps: Records
    nodes: Records
    keys: Floats
    key_branches: Ints


@inlined
def _keys_below(keys: Floats, first: int, count: int, value: float) -> int:
    low = first
    while count > 1:
        half = count >> 1
        low += half * (keys[np.uint64(low + half - 1)] < value)
        count -= half
    return int(low - first + (count > 0 and keys[np.uint64(low)] < value))


@inlined
def _branch(routes: Routes, position: int, value: float, met: Ints) -> tuple[int, bool]:
    """The branch, and whether it is a guess."""
    node = routes.nodes[position]
    if np.isnan(value):
        met[position] |= MET_MISSING
        return node["missing"], node["missing_guessed"]
    below = _keys_below(routes.keys, node["first_key"], node["n_keys"], value)
    if not node["by_groups"]:
        return below, False
    if below < node["n_keys"] and routes.keys[node["first_key"] + below] == value:
        return int(routes.key_branches[node["first_key"] + below]), False
    met[position] |= MET_OTHER
    return node["other"], True


@kernel
def descend(
    routes: Routes,
    cells: Any,
    strides: tuple[int, int],
    rows: Ints,
    lanes: Ints,
    reached: Ints,
    guessed: Flags,
    met: Ints,
) -> None:
    """Sends each row down from the root, which is a split. `strides` are those of a column and a row in `cells`.

    Fills `reached` and `guessed` per row, and `met` per node with the kinds of special values that passed it. The rows
    in `lanes` take each step together, so that none waits for its own reads from memory.
    """
    steps, indices, offsets, positions = routes.steps, lanes[0], lanes[1], lanes[2]
    column_stride, n_active, n_started = np.uint64(strides[0]), 0, 0
    while n_active or n_started < len(rows):
        n_new = min(N_LANES - n_active, len(rows) - n_started)
        for new in range(n_new):
            free, index = np.uint64(n_active + new), np.uint64(n_started + new)
            indices[free], offsets[free], positions[free] = index, rows[index] * strides[1], 0
        n_active, n_started, n_arrived = n_active + n_new, n_started + n_new, 0
        while 3 * n_arrived < n_active:
            n_arrived = 0
            for lane in range(np.uint64(n_active)):
                position = positions[lane]
                step = steps[position]
                value = np.float64(cells[offsets[lane] + step["column"] * column_stride])
                child = np.uint64(step["first_child"] + np.uint32(value > step["cut"]))
                if (np.isnan(value) | np.isnan(step["cut"])) and child != position:
                    branch, is_guess = _branch(routes, position, value, met)
                    child += np.uint64(branch)
                    guessed[indices[lane]] |= is_guess
                positions[lane] = child
                n_arrived += steps[child]["first_child"] == child
        n_left = 0
        for lane in range(np.uint64(n_active)):
            index, offset, position = indices[lane], offsets[lane], positions[lane]
            reached[index], place = position, np.uint64(n_left)
            indices[place], offsets[place], positions[place] = index, offset, position
            n_left += steps[position]["first_child"] != position
        n_active = n_left
