"""The compact search's inner loop: pick a node, make another subtree for it, polish that, keep it if better."""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from learners.arrays import Ints, Records
from learners.kernels.atomics import stopped
from learners.kernels.chance import derive, uniform
from learners.kernels.growing import grow
from learners.kernels.jit import inlined, kernel, routine
from learners.kernels.reworking import (
    TINY,
    Goal,
    Scratch,
    copy_below,
    copy_test,
    loss_below,
    send_down,
    spell_tests,
    sum_up,
)
from learners.kernels.splitting import plant
from learners.kernels.structures import GREEDY, NODE, RANDOM, STOCHASTIC, UNLIMITED, Coded, Growth, Limits, Tally

ROW_OVERHEAD = 8
"""Sending a row down costs about as much as tallying this many of its cells."""
_MOST_POLISHES = 4
_STEERING = 3.0
"""How far the log of the leaf cost moves in one call, for a walk that is twice its size limit."""

STATE = np.dtype(
    [(name, np.int64) for name in ("n_roots", "n_nodes", "n_best", "best_size")]
    + [(name, np.float64) for name in ("leaf_cost", "best_loss")],
    align=True,
)


class Walk(NamedTuple):
    """One search: the forest that it is at, whose roots come first, and the best one that it has met."""

    current: Growth
    best: Records
    state: Records


class Effort(NamedTuple):
    """Search for about `work` cells, taking a worse subtree by chance if `heat` (in leaves) is positive.

    The best forest has the least loss plus `leaf_cost` times its size, within `most_size`. While the walk is above
    that size, the leaf cost that steers it rises, and below it falls back.
    """

    work: int
    heat: float
    leaf_cost: float
    most_size: int
    from_leaves: bool = False
    """First try to grow every leaf, which pays after the leaf cost has fallen."""


class Workshop(NamedTuple):
    """One thread's space for making subtrees."""

    trial: Growth
    spare: Records
    tally: Tally
    scratch: Scratch

    @classmethod
    def for_data(cls, data: Coded, n_roots: int) -> Self:
        tally = Tally.for_data(data)
        scratch = Scratch(np.empty(data.n_classes), np.empty(data.first_codes[-1]), tally.spare_rows)
        trial = roomy_growth(len(data.labels), n_roots)
        return cls(trial, np.zeros(len(trial.nodes), NODE), tally, scratch)


def roomy_growth(n_rows: int, n_roots: int) -> Growth:
    """With room for a forest and a second copy of it."""
    return Growth.for_rows(n_rows)._replace(nodes=np.zeros(4 * (n_rows + n_roots + 1), NODE))


@inlined
def _priced(goal: Goal, leaf_cost: float, max_depth: int) -> Goal:
    limits = goal.limits
    return Goal(Limits(limits.criterion, max_depth, limits.min_rows, 0.0, leaf_cost), goal.costs, goal.inner_size)


@inlined
def _price(goal: Goal, node: Any) -> float:
    return float(node["cost"] + goal.limits.leaf_cost * node["leaves"])


@routine
def _propose(
    data: Coded, goal: Goal, walk: Walk, old: int, is_bare: bool, seed: int, shop: Workshop, control: Ints
) -> int:
    """Puts another subtree for node `old` in the trial; returns its number of nodes.

    A bare node gets a deep and mostly greedy one.
    """
    nodes, trial = walk.current.nodes, shop.trial
    node, move = nodes[old], derive(seed, 0) % 10
    plant(trial, walk.current.rows, node["start"], node["stop"], node["depth"])
    trial.nodes[0]["above"] = node["above"]
    if move == 0 and node["n_children"]:
        trial.nodes[0] = node
        return copy_below(nodes, trial.nodes, 0, 1, -node["start"])

    # A test goes on top of two copies of the subtree, or a new subtree is grown, a little deeper than it.
    on_top = move < 5 and node["n_children"] > 0
    donor = node
    if on_top and move < 4:
        donor = nodes[derive(seed, 1) % walk.state[0]["n_nodes"]] if move == 3 else node
        for level in range(1 + derive(seed, 1) % 4 if move < 3 else 0):
            child = nodes[donor["first_child"] + derive(seed, 2 + level) % 2]
            donor = child if child["n_children"] else donor
    if on_top and donor["n_children"] and donor["depth"] != node["depth"]:
        copy_test(donor, trial.nodes[0])
        n_nodes = 3
    else:
        height = 1 if on_top else 1 + int(math.log2(node["leaves"])) + derive(seed, 6) % 5
        height += 4 * is_bare
        limits = _priced(goal, goal.limits.leaf_cost, min(goal.limits.max_depth, node["depth"] + height)).limits
        samplers = (
            RANDOM if derive(seed, 7) % 3 == 0 and not is_bare else STOCHASTIC,
            STOCHASTIC if move % 2 and not is_bare else GREEDY,
        )
        n_nodes = grow(data, limits, samplers, derive(seed, 8), len(trial.rows), trial, None, shop.tally, control)[1]
        spell_tests(data, trial, n_nodes)
    if on_top and n_nodes == 3:
        trial.nodes[0]["first_child"], trial.nodes[0]["n_children"] = 1, 2
        trial.nodes[1] = trial.nodes[2] = node
        n_nodes = copy_below(nodes, trial.nodes, 1, n_nodes, 0)
    return n_nodes


@routine
def _polish(data: Coded, goal: Goal, n_nodes: int, shop: Workshop, control: Ints) -> None:
    trial, root = shop.trial, shop.trial.nodes[0]
    before = np.inf
    for turn in range(_MOST_POLISHES + 1):
        # The root's new test is left alone until its subtrees have adapted, or it would just be undone.
        send_down(data, goal, trial, 0, UNLIMITED if turn == 0 else root["depth"] + (turn == 1), shop.scratch)
        sum_up(goal, trial.nodes, n_nodes)
        if not root["n_children"] or (turn > 1 and _price(goal, root) > before - TINY) or stopped(control):
            return
        before = _price(goal, root)


@routine
def _take_stock(goal: Goal, effort: Effort, walk: Walk, shop: Workshop) -> int:
    """Prunes the current forest, closes the gaps in its nodes, and keeps it if it is the best; returns its size."""
    nodes, state = walk.current.nodes, walk.state[0]
    sum_up(goal, nodes, state["n_nodes"])
    loss, size = 0.0, 0
    for root in range(state["n_roots"]):
        shop.spare[root] = nodes[root]
        loss, size = loss + nodes[root]["cost"], size + nodes[root]["leaves"]
    state["n_nodes"] = copy_below(nodes, shop.spare, 0, state["n_roots"], 0)
    gain = state["best_loss"] - loss + effort.leaf_cost * (state["best_size"] - size)
    is_best = size <= effort.most_size and gain > TINY
    if is_best:
        state["n_best"], state["best_size"], state["best_loss"] = state["n_nodes"], size, loss
    for position in range(state["n_nodes"]):
        nodes[position] = shop.spare[position]
        if is_best:
            walk.best[position] = shop.spare[position]
    return size


@kernel
def resume(data: Coded, goal: Goal, walk: Walk, are_spelled: bool, scratch: Scratch) -> None:
    """Sends the rows down a forest that was put in `walk.current` from outside."""
    if not are_spelled:
        spell_tests(data, walk.current, walk.state[0]["n_nodes"])
    for root in range(walk.state[0]["n_roots"]):
        send_down(data, goal, walk.current, root, UNLIMITED, scratch)
    sum_up(goal, walk.current.nodes, walk.state[0]["n_nodes"])


@kernel
def search(data: Coded, aim: Goal, effort: Effort, seed: int, walk: Walk, shop: Workshop, control: Ints) -> None:
    nodes, state, work = walk.current.nodes, walk.state[0], 0
    size = _take_stock(_priced(aim, state["leaf_cost"], aim.limits.max_depth), effort, walk, shop)
    n_to_grow = state["n_nodes"] if effort.from_leaves else 0
    for move in range(UNLIMITED):
        work = work if move > n_to_grow else 0
        if work >= effort.work or stopped(control):
            return
        move_seed = derive(seed, move)
        work, work_before = work + 100, work
        goal = _priced(aim, state["leaf_cost"], aim.limits.max_depth)
        old = derive(move_seed, 0) % state["n_nodes"]
        if derive(move_seed, 1) % 3 == 0:  # The nodes stand level by level, so this favours the upper ones.
            old = int(state["n_nodes"] * uniform(derive(move_seed, 0)) ** 3)
        is_bare = move < n_to_grow
        if is_bare:  # From the last node up, so that growing one does not renumber those to come.
            old = min(n_to_grow - move, state["n_nodes"]) - 1
        node = nodes[old]
        has_changed = False
        if (
            not (is_bare and node["n_children"])
            and node["errors"] > goal.limits.leaf_cost
            and node["depth"] < goal.limits.max_depth
        ):
            cells = (node["stop"] - node["start"]) * (len(data.attributes) + ROW_OVERHEAD)
            work += int(cells * (2 + math.log2(node["leaves"]))) + 300 * node["leaves"]
            n_trial = _propose(data, goal, walk, old, is_bare, derive(move_seed, 2), shop, control)
            _polish(data, goal, n_trial, shop, control)
            slack = -effort.heat * goal.limits.leaf_cost * math.log(1 - uniform(derive(move_seed, 3)))
            has_changed = _price(goal, shop.trial.nodes[0]) <= _price(goal, node) + slack + TINY and not stopped(
                control
            )
        if has_changed:
            start, end = node["start"], state["n_nodes"]
            for index in range(node["stop"] - start):
                walk.current.rows[start + index] = shop.trial.rows[index]
            nodes[end] = shop.trial.nodes[0]
            state["n_nodes"] = copy_below(shop.trial.nodes, nodes, end, end + 1, start)
            nodes[old] = nodes[end]
        if effort.most_size < UNLIMITED:
            excess = min((size - effort.most_size - 0.5) / max(effort.most_size, 1), 1.0)
            push = (_STEERING * excess + math.copysign(0.3, excess)) * min((work - work_before) / effort.work, 0.2)
            state["leaf_cost"] = max(state["leaf_cost"] * math.exp(push), effort.leaf_cost, aim.limits.leaf_cost)
        if has_changed or size > effort.most_size:
            size = _take_stock(goal, effort, walk, shop)


@kernel
def total_loss(data: Coded, goal: Goal, nodes: Records, rows: Ints, roots: Ints) -> float:
    loss = 0.0
    for row in rows:
        loss += loss_below(data, goal, nodes, roots[row], row)
    return loss
