"""Reads off a grown tree what is needed to state it in the table's own values."""

import numpy as np

from learners.arrays import Floats, Ints, Records
from learners.kernels.jit import kernel
from learners.kernels.structures import Coded, Growth
from learners.kernels.tallies import own_code

SUMMARY = np.dtype([(name, np.int64) for name in ("position", "lowest_row", "highest_row", "has_missing")])
"""A node's rows as its parent's attribute sees them. The two rows are -1 if all values are missing."""


@kernel
def describe(data: Coded, growth: Growth, summaries: Records, counts: Ints, weights: Floats) -> int:
    """Fills one entry for each node, level by level, and returns how many. The arrays start as zeros."""
    n_listed, index = 1, 0
    while index < n_listed:
        node = growth.nodes[summaries[index]["position"]]
        for row in growth.rows[node["start"] : node["stop"]]:
            counts[index, data.labels[row]] += 1
            weights[index, data.labels[row]] += data.weights[row]
        for position in range(node["first_child"], node["first_child"] + node["n_children"]):
            child, summary = growth.nodes[position], summaries[n_listed]
            summary["position"], summary["lowest_row"], summary["highest_row"] = position, -1, -1
            lowest, highest = len(data.labels) + 1, -1
            for row in growth.rows[child["start"] : child["stop"]]:
                code = own_code(data, row, node["attribute"])
                if code == data.attributes[node["attribute"]]["missing_code"]:
                    summary["has_missing"] = 1
                    continue
                if code < lowest:
                    lowest, summary["lowest_row"] = code, row
                if code > highest:
                    highest, summary["highest_row"] = code, row
            n_listed += 1
        index += 1
    return n_listed
