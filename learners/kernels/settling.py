"""Cuts a grown tree back from the leaves up, and C4.5's estimate of a leaf's errors."""

import math

from learners.arrays import Records
from learners.kernels.jit import inlined, kernel

CONFIDENCE = 0.25
_DEVIATIONS = 0.6744897501960817  # of a normal variable, exceeded with probability CONFIDENCE
SIMPLER_WINS_BY = 0.1
"""C4.5 prefers the simpler tree unless the other is estimated to be better by this many errors."""


@inlined
def _upper_bound(weight: float, errors: float) -> float:
    if errors + 0.5 >= weight:
        return weight
    rate, z = (errors + 0.5) / weight, _DEVIATIONS
    spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)


@inlined
def estimated_errors(weight: float, errors: float) -> float:
    """The upper confidence limit for the errors of a leaf: exact for none, else by normal approximation."""
    if weight <= 0:
        return 0.0
    if errors >= 1:
        return _upper_bound(weight, errors)
    flawless = weight * (1 - math.exp(math.log(CONFIDENCE) / weight))
    return flawless + errors * (_upper_bound(weight, 1.0) - flawless)


@kernel
def settle(nodes: Records, n_nodes: int, pessimistic: bool) -> int:
    """Makes a leaf of each node whose subtree has no fewer (estimated) errors; returns the leaves that remain."""
    for position in range(n_nodes - 1, -1, -1):
        node = nodes[position]
        own = estimated_errors(node["weight"], node["errors"]) if pessimistic else node["errors"]
        cost, leaves = 0.0, 0
        for child in range(node["first_child"], node["first_child"] + node["n_children"]):
            cost += nodes[child]["cost"]
            leaves += nodes[child]["leaves"]
        if leaves == 0 or own <= cost + (SIMPLER_WINS_BY if pessimistic else 1e-12 * node["weight"]):
            cost, leaves, node["n_children"] = own, 1, 0
        node["cost"], node["leaves"] = cost, leaves
    return int(nodes[0]["leaves"])
