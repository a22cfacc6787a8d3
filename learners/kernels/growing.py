"""Top-down induction (Figure 2 of the anytime paper), choosing splits as ID3, SID3 (Figure 4) or at random."""

from learners.arrays import Ints
from learners.kernels.atomics import stopped
from learners.kernels.chance import derive, draw_by_gain
from learners.kernels.gains import list_tests, score_attributes
from learners.kernels.jit import inlined, kernel, routine
from learners.kernels.orders import Orders, share_out
from learners.kernels.splitting import split_node
from learners.kernels.structures import GAIN_RATIO, GREEDY, RANDOM, Census, Coded, Growth, Limits, Tally
from learners.kernels.sweeping import sweep_attributes
from learners.kernels.tallies import take_census

ZERO_GAIN_CHANCE = 1e-3
"""Added to each gain (in nats times rows), so that a test without gain can still be drawn."""

ROUNDING = 1e-10
"""Impurities that differ by less than this for each unit of weight count as equal."""


@inlined
def visit(data: Coded, limits: Limits, growth: Growth, position: int, tally: Tally) -> Census:
    node = growth.nodes[position]
    census = take_census(data, limits, growth.rows, node["start"], node["stop"], tally)
    node["weight"], node["errors"] = census.weight, census.errors
    return census


@inlined
def may_split(limits: Limits, census: Census, depth: int) -> bool:
    is_mixed = census.n_classes > 1 and census.errors >= limits.leaf_cost
    return is_mixed and depth < limits.max_depth and census.stop - census.start >= 2 * limits.min_rows


@inlined
def _pick_greedily(limits: Limits, greatest: float, tally: Tally) -> int:
    least = greatest
    if limits.criterion == GAIN_RATIO:
        # As in C4.5, only attributes of at least average gain compete: a tiny branch inflates the ratio.
        total, count = 0.0, 0
        for best in tally.best:
            if best["gain"] >= 0:
                total, count = total + best["gain"], count + 1
        least = min(total / count * (1 - ROUNDING), greatest)
    picked, picked_score = -1, -1.0
    for attribute, best in enumerate(tally.best):
        if best["gain"] >= least:
            score = best["gain"] / max(best["spread"], ROUNDING) if limits.criterion == GAIN_RATIO else 0.0
            if score > picked_score:
                picked, picked_score = attribute, score
    return picked


@inlined
def _pick_by_chance(sampler: int, census: Census, greatest: float, seed: int, tally: Tally) -> int:
    perfect = census.impurity - ROUNDING * census.weight
    if sampler == RANDOM or greatest >= perfect:
        least = 0.0 if sampler == RANDOM else max(perfect, 0.0)
        for best in tally.best:
            best["gain"] = 1.0 if best["gain"] >= least else -1.0
    return draw_by_gain(tally.best, len(tally.best), ZERO_GAIN_CHANCE, seed)


@routine
def grow(
    data: Coded,
    limits: Limits,
    samplers: tuple[int, int],
    seed: int,
    most_leaves: int,
    growth: Growth,
    orders: Orders | None,
    tally: Tally,
    control: Ints,
) -> tuple[int, int]:
    """Grows the planted root; gives up once past `most_leaves`. Returns the numbers of leaves and nodes.

    The first of `samplers` picks the root's split, the second all others. `orders` only saves time.
    """
    n_leaves, n_nodes, n_pending = 1, 1, 1
    growth.pending[0] = 0
    while n_pending and n_leaves <= most_leaves and not stopped(control):
        n_pending -= 1
        position = growth.pending[n_pending]
        census = visit(data, limits, growth, position, tally)
        if not may_split(limits, census, growth.nodes[position]["depth"]):
            continue
        sampler = samplers[1] if position else samplers[0]
        greatest = score_attributes(data, limits, growth.rows, census, orders, tally, control)
        if orders is not None:
            only_winners = sampler == GREEDY and limits.criterion != GAIN_RATIO
            greatest = sweep_attributes(data, limits, orders, census, greatest, only_winners, tally, control)
        if greatest < limits.min_gain * census.weight:
            continue
        if sampler == GREEDY:
            attribute = _pick_greedily(limits, greatest, tally)
        else:
            attribute = _pick_by_chance(sampler, census, greatest, derive(seed, position), tally)
        test = tally.best[attribute]["test"]
        if sampler == RANDOM:
            n_tests = list_tests(data, limits, growth.rows, census, attribute, tally)
            test = tally.tests[derive(seed, -2 - position) % n_tests]["test"]
        first_child, n_nodes = (n_nodes, split_node(data, limits, growth, position, attribute, test, n_nodes, tally))
        if orders is not None:
            share_out(orders, growth, position, tally, control)
        n_leaves += n_nodes - first_child - 1
        for child in range(first_child, n_nodes):
            growth.pending[n_pending] = child
            n_pending += 1
    return n_leaves, n_nodes


@kernel
def grow_tree(
    data: Coded,
    limits: Limits,
    sampler: int,
    seed: int,
    most_leaves: int,
    growth: Growth,
    orders: Orders,
    tally: Tally,
    control: Ints,
) -> int:
    """Grows the planted root until it is past `most_leaves`; returns the number of nodes."""
    return grow(data, limits, (sampler, sampler), seed, most_leaves, growth, orders, tally, control)[1]


@kernel
def list_open(data: Coded, limits: Limits, growth: Growth, first: int, n_nodes: int, tally: Tally) -> int:
    """Lists in `growth.pending` those nodes from `first` on that may be split; returns how many."""
    n_open = 0
    for position in range(first, n_nodes):
        if may_split(limits, visit(data, limits, growth, position, tally), growth.nodes[position]["depth"]):
            growth.pending[n_open] = position
            n_open += 1
    return n_open


@kernel
def split_open(
    data: Coded, limits: Limits, growth: Growth, attributes: Ints, tests: Ints, n_nodes: int, tally: Tally
) -> int:
    """Splits each node in `growth.pending` as chosen (attribute -1: not at all); returns the number of nodes."""
    for index, attribute in enumerate(attributes):
        if attribute >= 0:
            n_nodes = split_node(data, limits, growth, growth.pending[index], attribute, tests[index], n_nodes, tally)
    return n_nodes
