"""Reads off a grown tree what is needed to state it in the table's own values."""

from typing import NamedTuple

import numpy as np

from learners.arrays import Floats, Ints, Records
from learners.kernels.jit import kernel
from learners.kernels.structures import Coded, Growth

SUMMARY = np.dtype(
    [(name, np.int64) for name in ("position", "first_child", "n_children", "attribute", "start", "stop", "n_missing")]
    + [("lowest", np.float64), ("highest", np.float64)]
)
"""A node, and its rows as its parent's attribute sees them. `first_child` is an index among the summaries."""


class Source(NamedTuple):
    """The value behind `codes[row, attribute]` is `values[columns[attribute], rows[row]]`."""

    values: Floats
    rows: Ints
    columns: Ints


@kernel
def list_nodes(data: Coded, growth: Growth, summaries: Records, counts: Ints, weights: Floats) -> int:
    """Fills one entry for each node, level by level, and returns how many. The arrays start as zeros."""
    n_listed, index = 1, 0
    while index < n_listed:
        summary, node = summaries[index], growth.nodes[summaries[index]["position"]]
        summary["first_child"], summary["n_children"] = n_listed, node["n_children"]
        summary["attribute"], summary["start"], summary["stop"] = node["attribute"], node["start"], node["stop"]
        for branch in range(node["n_children"]):
            summaries[n_listed + branch]["position"] = node["first_child"] + branch
        n_listed, index = n_listed + node["n_children"], index + 1
    for index in range(n_listed - 1, -1, -1):
        summary = summaries[index]
        for child in range(summary["first_child"], summary["first_child"] + summary["n_children"]):
            for label in range(data.n_classes):
                counts[index, label] += counts[child, label]
                weights[index, label] += weights[child, label]
        if not summary["n_children"]:
            for row in growth.rows[summary["start"] : summary["stop"]]:
                counts[index, data.labels[row]] += 1
                weights[index, data.labels[row]] += 1.0 if data.unit_weights else data.weights[row]
    return n_listed


@kernel
def find_ends(source: Source, rows: Ints, summaries: Records, parents: Ints, most_rows: int) -> int:
    """Sums up the values in the children of `parents`, until past `most_rows`. Returns how many parents are done."""
    for done, index in enumerate(parents):
        if most_rows < 0:
            return done
        parent = summaries[index]
        for child in summaries[parent["first_child"] : parent["first_child"] + parent["n_children"]]:
            values, lowest, highest, n_missing = source.values[source.columns[parent["attribute"]]], np.inf, -np.inf, 0
            for row in rows[child["start"] : child["stop"]]:
                value = values[source.rows[row]]
                lowest, highest = value if value < lowest else lowest, value if value > highest else highest
                n_missing += np.isnan(value)
            child["lowest"], child["highest"], child["n_missing"] = lowest, highest, n_missing
            most_rows -= child["stop"] - child["start"]
    return len(parents)
