"""Applies a test to a growing node: shares out its rows and adds its children."""

import numpy as np

from learners.arrays import Ints
from learners.kernels.gains import CUT, CUT_MISSING_FIRST, EACH_CATEGORY, SHARE_OF_CLASS, SUBSET, unpack_test
from learners.kernels.jit import inlined, routine
from learners.kernels.structures import Coded, Growth, Limits, Tally
from learners.kernels.tallies import list_codes, order_by_share, own_code, take_census, tally_sparse

_BATCH = 56


@inlined
def place_node(growth: Growth, position: int, start: int, stop: int, depth: int) -> None:
    node = growth.nodes[position]
    node["start"], node["stop"], node["depth"], node["n_children"] = start, stop, depth, 0


@inlined
def plant(growth: Growth, rows: Ints, start: int, stop: int, depth: int) -> None:
    """Starts `growth` afresh, with `rows[start:stop]` at its root."""
    for index, row in enumerate(rows[start:stop]):
        growth.rows[np.uint64(index)] = row
    place_node(growth, 0, 0, stop - start, depth)


@inlined
def split_node(
    data: Coded, limits: Limits, growth: Growth, position: int, attribute: int, test: int, n_nodes: int, tally: Tally
) -> int:
    """Adds the children from position `n_nodes` on; returns the new number of nodes."""
    node = growth.nodes[position]
    start, stop, depth = node["start"], node["stop"], node["depth"] + 1
    kind, key = unpack_test(test)
    node["attribute"], node["first_child"], node["n_children"] = attribute, n_nodes, 2
    if kind == CUT or kind == CUT_MISSING_FIRST or data.attributes[attribute]["n_codes"] == 2:  # noqa: SIM109
        missing_first = data.attributes[attribute]["missing_code"] if kind == CUT_MISSING_FIRST else -1
        last_code = 0 if kind == SUBSET else key
        middle = _part_at_cut(data, growth.rows, start, stop, attribute, last_code, missing_first, tally)
        place_node(growth, n_nodes, start, middle, depth)
        place_node(growth, n_nodes + 1, middle, stop, depth)
    else:
        _part_by_categories(data, limits, growth, position, test, tally)
    return int(n_nodes + node["n_children"])


@inlined
def _part_at_cut(
    data: Coded, rows: Ints, start: int, stop: int, attribute: int, last_code: int, also: int, tally: Tally
) -> int:
    middle, n_later = start, 0
    for first in range(start, stop, _BATCH):
        # With no write between them, a batch's scattered reads overlap.
        end, are_later = min(first + _BATCH, stop), 0
        for index in range(end - 1, first - 1, -1):
            code = own_code(data, rows[np.uint64(index)], attribute)
            are_later = 2 * are_later + ((code > last_code) & (code != also))
        for index in range(np.uint64(first), np.uint64(end)):
            # Writing to both sides avoids a branch that the processor could not predict.
            rows[np.uint64(middle)] = tally.spare_rows[np.uint64(n_later)] = rows[index]
            middle, n_later, are_later = middle + 1 - (are_later & 1), n_later + (are_later & 1), are_later >> 1
    for index in range(n_later):
        rows[np.uint64(middle + index)] = tally.spare_rows[np.uint64(index)]
    return middle


@routine
def _part_by_categories(data: Coded, limits: Limits, growth: Growth, position: int, test: int, tally: Tally) -> None:
    node, rows = growth.nodes[position], growth.rows
    start, stop, attribute = node["start"], node["stop"], node["attribute"]
    kind, key = unpack_test(test)
    code_branches = tally.code_lines
    if kind >= SHARE_OF_CLASS:
        census = take_census(data, limits, rows, start, stop, tally)
        lines = tally_sparse(data, rows, census, attribute, 0, tally)
        branch = 0
        for line in tally.order[1 : 1 + order_by_share(tally, census, lines, kind - SHARE_OF_CLASS)]:
            code_branches[tally.line_codes[line]] = branch
            branch |= tally.line_codes[line] == key
    else:
        n_codes = list_codes(data, rows, start, stop, attribute, tally)
        if kind == EACH_CATEGORY:
            node["n_children"] = n_codes
        else:
            for place in range(n_codes):
                code_branches[tally.line_codes[place]] = 1 - (key >> place & 1)

    ends = tally.order
    for branch in range(node["n_children"]):
        ends[branch] = 0
    for index, row in enumerate(rows[start:stop]):
        tally.spare_rows[np.uint64(index)] = row
        ends[code_branches[own_code(data, row, attribute)]] += 1
    for branch in range(node["n_children"]):
        size, ends[branch] = ends[branch], start
        place_node(growth, node["first_child"] + branch, start, start + size, node["depth"] + 1)
        start += size
    for row in tally.spare_rows[: stop - node["start"]]:
        taken = code_branches[own_code(data, row, attribute)]
        rows[ends[taken]] = row
        ends[taken] += 1
