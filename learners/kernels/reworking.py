"""Works on a grown binary tree in place: re-tunes its tests, lifts branches and prunes, for a given leaf cost.

Here a node's test is spelled out, so that rows can be sent down again: a code goes to the first child if it is at
most `last_code`, is `also`, or has its bit in `mask`. `above` is the parent's attribute, and `leaves` holds the
subtree's size as the goal counts it.
"""

from typing import Any, NamedTuple

import numpy as np

from learners.arrays import Floats, Ints, Records
from learners.kernels.jit import inlined, routine
from learners.kernels.structures import BY_TWO_GROUPS, Coded, Growth, Limits

TINY = 1e-9


class Goal(NamedTuple):
    """The least `costs[actual, predicted]` plus `limits.leaf_cost` times the size.

    The size counts each leaf, and `inner_size` for each split that cannot be folded into its parent's.
    """

    limits: Limits
    costs: Floats
    inner_size: int


class Scratch(NamedTuple):
    totals: Floats
    leaning: Floats
    """For each code, the loss of sending its rows to the first child rather than the second."""
    spare_rows: Ints


@inlined
def goes_first(data: Coded, node: Any, row: int) -> int:
    code = np.int64(data.codes[row, np.uint64(node["attribute"])])
    return int((code <= node["last_code"]) | (code == node["also"]) | (node["mask"] >> (code & 63)) & 1)


@inlined
def loss_below(data: Coded, goal: Goal, nodes: Records, position: int, row: int) -> float:
    node = nodes[np.uint64(position)]
    while node["n_children"]:
        node = nodes[np.uint64(node["first_child"] + 1 - goes_first(data, node, row))]
    return float(goal.costs[data.labels[row], np.uint64(node["label"])] * data.weights[row])


@inlined
def copy_test(source: Any, target: Any) -> None:
    target["attribute"], target["last_code"] = source["attribute"], source["last_code"]
    target["also"], target["mask"] = source["also"], source["mask"]


@inlined
def _missing_code(data: Coded, attribute: int) -> int:
    own = data.attributes[attribute]["missing_code"]
    return int(own + data.first_codes[attribute]) if own >= 0 else -1


@routine
def spell_tests(data: Coded, growth: Growth, n_nodes: int) -> None:
    """Reads each split's test off the rows of its children. Codes that neither has follow the larger."""
    for node in growth.nodes[:n_nodes]:
        if not node["n_children"]:
            continue
        attribute, middle = node["attribute"], growth.nodes[node["first_child"]]["stop"]
        missing, first_is_larger = _missing_code(data, attribute), 2 * middle >= node["start"] + node["stop"]
        highest, lowest = np.int64(data.first_codes[attribute]) - 1, np.int64(data.first_codes[attribute + 1])
        first_mask, second_mask, missing_first = 0, 0, first_is_larger
        for index in range(node["start"], node["stop"]):
            code = np.int64(data.codes[growth.rows[index], attribute])
            if index < middle:
                first_mask |= 1 << (code & 63)
                highest = highest if code == missing else max(highest, code)
            else:
                second_mask |= 1 << (code & 63)
                lowest = min(lowest, code)
            missing_first = index < middle if code == missing else missing_first
        node["last_code"], node["also"], node["mask"] = (highest + lowest - 1) >> 1, missing if missing_first else -1, 0
        if data.attributes[attribute]["form"] == BY_TWO_GROUPS:
            node["last_code"], node["also"], node["mask"] = -1, -1, ~second_mask if first_is_larger else first_mask


@inlined
def _label(data: Coded, goal: Goal, rows: Ints, node: Any, totals: Floats) -> None:
    for label in range(data.n_classes):
        totals[label] = 0.0
    for row in rows[node["start"] : node["stop"]]:
        totals[data.labels[row]] += data.weights[row]
    node["errors"] = np.inf
    for label in range(data.n_classes):
        loss = 0.0
        for actual in range(np.uint64(data.n_classes)):
            loss += totals[actual] * goal.costs[actual, label]
        if loss < node["errors"]:
            node["label"], node["errors"] = label, loss


@inlined
def _best_cut(leaning: Floats, first: int, end: int, sign: float) -> tuple[float, int]:
    """The least signed sum over a prefix of the codes, and the middle of the stretch of cuts that reach it."""
    total, least, since, until = 0.0, np.inf, first, first
    for code in range(first, end):
        total += sign * leaning[np.uint64(code)]
        if total < least - TINY:
            least, since, until = total, code, code
        elif total <= least + TINY and until == code - 1:
            until = code
    return least, (since + until) >> 1


@inlined
def _retune(data: Coded, goal: Goal, growth: Growth, node: Any, scratch: Scratch) -> int:
    """Gives the node the best test for its two subtrees as they are. Returns a child to lift instead, or -1."""
    nodes, leaning, first_child = growth.nodes, scratch.leaning, node["first_child"]
    for code in range(len(leaning)):
        leaning[code] = 0.0
    all_first, all_second, least, n_first = 0.0, 0.0, 0.0, 0
    for row in growth.rows[node["start"] : node["stop"]]:
        if_first = loss_below(data, goal, nodes, first_child, row)
        if_second = loss_below(data, goal, nodes, first_child + 1, row)
        is_first = goes_first(data, node, row)
        all_first, all_second, n_first = all_first + if_first, all_second + if_second, n_first + is_first
        least += if_first if is_first else if_second
        if if_first != if_second:
            for own in data.codes[row]:
                leaning[own] += if_first - if_second

    swapped, kept = False, node["attribute"]
    for attribute in range(len(data.attributes)):
        first, end = np.int64(data.first_codes[attribute]), np.int64(data.first_codes[attribute + 1])
        if data.attributes[attribute]["form"] == BY_TWO_GROUPS:
            mask = node["mask"] if attribute == node["attribute"] else -(2 * n_first > node["stop"] - node["start"])
            loss = all_second
            for code in range(first, end):
                loss += min(leaning[code], 0.0)
                if leaning[code] != 0:
                    mask = mask & ~(1 << (code & 63)) | (leaning[code] < 0) << (code & 63)
            if loss < least - TINY:
                least, swapped = loss, False
                node["attribute"], node["last_code"], node["also"], node["mask"] = attribute, -1, -1, mask
            continue
        missing = _missing_code(data, attribute)
        for swap in range(2):
            sign = 1.0 - 2 * swap
            loss, last_code = _best_cut(leaning, first, end - 1, sign)
            missing_gain = min(sign * leaning[missing], 0.0) if missing >= 0 else 0.0
            loss += (all_first if swap else all_second) + missing_gain
            if loss < least - TINY or (attribute == kept == node["attribute"] and missing < 0 and loss < least + TINY):
                least, swapped = loss, swap == 1
                node["attribute"], node["last_code"], node["mask"] = attribute, last_code, 0
                node["also"] = missing if missing_gain < 0 else -1

    leaf_cost, split_size = goal.limits.leaf_cost, goal.inner_size * (node["attribute"] != node["above"])
    first_saves = least - all_first + leaf_cost * (nodes[first_child + 1]["leaves"] + split_size)
    second_saves = least - all_second + leaf_cost * (nodes[first_child]["leaves"] + split_size)
    if max(first_saves, second_saves) >= 0:
        return int(first_child + (second_saves > first_saves))
    if swapped:
        nodes[len(nodes) - 1] = nodes[first_child]
        nodes[first_child] = nodes[first_child + 1]
        nodes[first_child + 1] = nodes[len(nodes) - 1]
    return -1


@inlined
def _part(data: Coded, rows: Ints, node: Any, spare_rows: Ints) -> int:
    middle, n_later = node["start"], 0
    for row in rows[node["start"] : node["stop"]]:
        is_first = goes_first(data, node, row)
        rows[np.uint64(middle)] = spare_rows[np.uint64(n_later)] = row
        middle, n_later = middle + is_first, n_later + 1 - is_first
    for index in range(n_later):
        rows[np.uint64(middle + index)] = spare_rows[np.uint64(index)]
    return int(middle)


@routine
def send_down(data: Coded, goal: Goal, growth: Growth, root: int, retune_from: int, scratch: Scratch) -> None:
    """Shares the root's rows out again, re-tuning the tests from depth `retune_from` on, within the limits."""
    nodes, limits = growth.nodes, goal.limits
    growth.pending[0], n_pending = root, 1
    while n_pending:
        n_pending -= 1
        node = nodes[growth.pending[n_pending]]
        _label(data, goal, growth.rows, node, scratch.totals)
        if node["errors"] <= limits.leaf_cost or node["depth"] >= limits.max_depth:
            node["n_children"] = 0
        while node["n_children"]:
            lifted = _retune(data, goal, growth, node, scratch) if node["depth"] >= retune_from else -1
            if lifted < 0:
                middle = _part(data, growth.rows, node, scratch.spare_rows)
                n_first, n_second = middle - node["start"], node["stop"] - middle
                if min(n_first, n_second) >= limits.min_rows:
                    for side in range(2):
                        child = nodes[node["first_child"] + side]
                        child["start"], child["stop"] = (middle, node["stop"]) if side else (node["start"], middle)
                        child["depth"], child["above"] = node["depth"] + 1, node["attribute"]
                        growth.pending[n_pending + side] = node["first_child"] + side
                    n_pending += 2
                    break
                lifted = node["first_child"] + (n_second > n_first)
            copy_test(nodes[lifted], node)
            node["first_child"], node["n_children"] = nodes[lifted]["first_child"], nodes[lifted]["n_children"]


@routine
def sum_up(goal: Goal, nodes: Records, n_nodes: int) -> None:
    """Measures each subtree's `cost` and size, and makes a leaf of each that does not pay for itself."""
    for position in range(n_nodes - 1, -1, -1):
        node = nodes[position]
        if node["n_children"]:
            first, second = nodes[node["first_child"]], nodes[node["first_child"] + 1]
            node["cost"] = first["cost"] + second["cost"]
            node["leaves"] = first["leaves"] + second["leaves"] + goal.inner_size * (node["attribute"] != node["above"])
            if node["errors"] - node["cost"] > goal.limits.leaf_cost * (node["leaves"] - 1) + TINY:
                continue
        node["cost"], node["leaves"], node["n_children"] = node["errors"], 1, 0


@routine
def copy_below(source: Records, target: Records, first: int, n_nodes: int, row_shift: int) -> int:
    """Completes `target[first:n_nodes]`, which were copied from `source`; returns the new number of nodes."""
    position = first
    while position < n_nodes:
        node = target[position]
        node["start"] += row_shift
        node["stop"] += row_shift
        if node["n_children"]:
            target[n_nodes], target[n_nodes + 1] = source[node["first_child"]], source[node["first_child"] + 1]
            node["first_child"] = n_nodes
            n_nodes += 2
        position += 1
    return n_nodes
