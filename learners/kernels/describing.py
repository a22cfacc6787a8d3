"""Reads off a grown tree what is needed to state it in the table's own values."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Floats, Ints, Records
from learners.kernels.jit import kernel
from learners.kernels.structures import Coded, Growth

SUMMARY = np.dtype([(name, np.int64) for name in ("position", "lowest_row", "highest_row", "has_missing")])
"""A node's rows as its parent's attribute sees them. The two rows are -1 if all values are missing."""


class Source(NamedTuple):
    """The value behind `codes[row, attribute]` is `values[columns[attribute], rows[row]]`."""

    values: Floats
    rows: Ints
    columns: Ints


@kernel
def describe(data: Coded, source: Source, growth: Growth, summaries: Records, counts: Ints, weights: Floats) -> int:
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
            lowest, highest = np.inf, -np.inf
            for row in growth.rows[child["start"] : child["stop"]]:
                value = source.values[source.columns[node["attribute"]], source.rows[row]]
                summary["has_missing"] |= np.isnan(value)
                if value <= lowest:
                    lowest, summary["lowest_row"] = value, row
                if value >= highest:
                    highest, summary["highest_row"] = value, row
            n_listed += 1
        index += 1
    return n_listed
