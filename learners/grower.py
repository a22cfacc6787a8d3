"""The one top-down grower. Learners differ only in how they choose a split."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from learners.arrays import Flags, Ints, Records
from learners.coding import Sample
from learners.crew import Crew, Working, finish
from learners.decoding import decode
from learners.kernels.growing import grow_tree, list_open, split_open
from learners.kernels.orders import Orders, sort_rows
from learners.kernels.settling import settle
from learners.kernels.size_lookahead import VERDICT, Bench, Question
from learners.kernels.structures import UNLIMITED, Growth, Limits, Tally
from learners.tree import Costs, Node

BRIEF_CELLS = 20_000
"""Work on fewer cells than this ends before a thread could be woken for it."""
MOST_SUBTREE_ROWS = 20_000
"""The largest node that one thread grows to the end."""


@dataclass(frozen=True)
class Lookahead:
    """Chooses splits by a kernel that judges every candidate at every open node.

    `passes` is roughly how often it reads each cell of a node.
    """

    judge: Callable[[Question, Bench, Ints], None]
    passes: float


class Grown:
    """A tree on codes. It is cheap to measure, so that only a tree worth keeping is turned into nodes."""

    def __init__(self, sample: Sample, limits: Limits) -> None:
        self.sample = sample
        self.limits = limits
        self.growth = Growth.for_rows(len(sample.rows))
        self.growth.nodes[0]["stop"] = len(sample.rows)
        self.n_nodes = 1
        self.tally = Tally.for_data(sample.data)
        self._benches: dict[int, Bench] = {}

    def _bench(self, hand: int) -> Bench:
        if hand not in self._benches:
            self._benches[hand] = Bench.for_data(self.sample.data)
        return self._benches[hand]

    def list_open(self, first: int = 0) -> int:
        return list_open(self.sample.data, self.limits, self.growth, first, self.n_nodes, self.tally)

    def question(self, n_open: int, candidates: Flags | None = None) -> Question:
        """Asks for the winner at each open node or, given `candidates`, for a full verdict on each of them."""
        verdicts = np.zeros((n_open, len(self.sample.columns)), VERDICT)
        verdicts["cost"] = np.inf
        if candidates is not None:
            return Question(self.growth, candidates, np.empty(0, np.int64), verdicts)
        return Question(self.growth, np.ones(verdicts.shape[1], np.bool_), np.full(n_open, UNLIMITED), verdicts)

    def answer(self, question: Question, lookahead: Lookahead, crew: Crew) -> Working[None]:
        open_nodes = self.growth.nodes[self.growth.pending[: len(question.verdicts)]]
        cells = (open_nodes["stop"] - open_nodes["start"]).sum() * len(self.sample.columns)
        brief = cells * lookahead.passes < BRIEF_CELLS
        yield from crew.run(lambda hand, control: lookahead.judge(question, self._bench(hand), control), brief)

    def split_open(self, attributes: Ints, tests: Ints) -> None:
        arguments = (self.growth, attributes, tests, self.n_nodes, self.tally)
        self.n_nodes = split_open(self.sample.data, self.limits, *arguments)

    def graft(self, position: int, subtree: Records) -> None:
        """Puts a subtree that was grown apart in the place of a leaf."""
        first, self.n_nodes = self.n_nodes, self.n_nodes + len(subtree) - 1
        subtree["first_child"] += first - 1
        self.growth.nodes[position], self.growth.nodes[first : self.n_nodes] = subtree[0], subtree[1:]

    def drop_idle_splits(self) -> None:
        """Removes the subtrees that save no error, and measures `errors` and `n_leaves` of what remains."""
        self.n_leaves = settle(self.growth.nodes, self.n_nodes, False)
        self.errors = float(self.growth.nodes[0]["cost"])

    def root(self, costs: Costs | None = None) -> Node:
        return finish(self.decoding(costs))

    def decoding(self, costs: Costs | None = None, first_id: int | None = None) -> Working[Node]:
        return decode(self.sample, self.growth, self.n_nodes, costs, first_id)


def grow(sample: Sample, limits: Limits, chooser: int | Lookahead, crew: Crew, seed: int = 0) -> Working[Grown]:
    """`chooser` is a lookahead, or one of the kernel's own rules: GREEDY, STOCHASTIC or RANDOM."""
    grown = Grown(sample, limits)
    if isinstance(chooser, int):
        yield from _grow_by_rule(grown, chooser, crew, seed)
        return grown
    # A whole level is judged at once, which gives every thread work near the root and near the leaves.
    first = 0
    while (n_open := grown.list_open(first)) and sample.columns:
        question = grown.question(n_open)
        yield from grown.answer(question, chooser, crew)
        first = grown.n_nodes
        grown.split_open(*_winners(question.verdicts, limits, grown.growth))
        yield
    return grown


class _Desk:
    """One thread's space for growing parts of a tree by one of the kernel's own rules."""

    def __init__(self, grown: Grown, sampler: int, orders: Orders, tally: Tally) -> None:
        self._grown, self._sampler, self._data = grown, sampler, grown.sample.data
        self._orders, self._tally = orders, tally

    @cached_property
    def _room(self) -> Growth:
        return Growth.for_rows(len(self._data.labels))

    def sort(self, attribute: int) -> None:
        sort_rows(self._data, attribute, self._orders, self._tally)

    def grow(self, growth: Growth, seed: int, most_leaves: int, control: Ints) -> int:
        rule = self._grown.limits, self._sampler, seed, most_leaves
        return grow_tree(self._data, *rule, growth, self._orders, self._tally, control)

    def subtree(self, node: Any, seed: int, control: Ints) -> Records:
        """A large node is split once. A smaller one is grown to the end, on a copy of its rows that fits the cache."""
        room, start, stop = self._room, int(node["start"]), int(node["stop"])
        room.nodes[0] = node
        if _is_large(node):
            return room.nodes[: self.grow(room._replace(rows=self._grown.growth.rows), seed, 1, control)].copy()
        rows, places = self._grown.growth.rows[start:stop], np.arange(stop - start, dtype=np.uint32)
        near = copy.copy(self)
        near._data, near._orders = self._data.take(rows), self._orders.take(rows, start)
        room.nodes[0]["start"], room.nodes[0]["stop"] = 0, len(rows)
        nodes = room.nodes[: near.grow(room._replace(rows=places), seed, UNLIMITED, control)].copy()
        rows[:] = rows[places]
        nodes["start"] += start
        nodes["stop"] += start
        return nodes


def _is_large(node: Any) -> bool:
    return bool(node["stop"] - node["start"] > MOST_SUBTREE_ROWS)


def _grow_by_rule(grown: Grown, sampler: int, crew: Crew, seed: int) -> Working[None]:
    """The tasks and their seeds do not depend on the number of threads, and so neither does the tree."""
    data, nodes, brief = grown.sample.data, grown.growth.nodes, grown.sample.n_cells < BRIEF_CELLS
    orders = Orders.for_data(data)
    desks = {0: _Desk(grown, sampler, orders, grown.tally)}

    def desk(hand: int) -> _Desk:
        if hand not in desks:
            desks[hand] = _Desk(grown, sampler, orders.for_another_thread(data), Tally.for_data(data))
        return desks[hand]

    yield from crew.map(lambda attribute, hand, _: desk(hand).sort(attribute), orders.attributes(), brief)
    if not _is_large(nodes[0]):
        [grown.n_nodes] = yield from crew.run(
            lambda _, control: desk(0).grow(grown.growth, seed, UNLIMITED, control), brief, hands=1
        )
        return
    waiting = [0]
    while waiting:
        positions, waiting = waiting, []
        subtrees = yield from crew.map(
            lambda position, hand, control: desk(hand).subtree(nodes[position], seed + position, control), positions
        )
        for position, subtree in zip(positions, subtrees, strict=True):
            first = grown.n_nodes
            grown.graft(position, subtree)
            if _is_large(subtree[0]):
                waiting += range(first, grown.n_nodes)


def _winners(verdicts: Records, limits: Limits, growth: Growth) -> tuple[Ints, Ints]:
    attributes = np.lexsort((-verdicts["gain"], verdicts["cost"]))[:, 0].copy()
    winners = verdicts[np.arange(len(verdicts)), attributes]
    least_gain = limits.min_gain * growth.nodes["weight"][growth.pending[: len(verdicts)]]
    attributes[np.isinf(winners["cost"]) | (winners["gain"] < least_gain)] = -1
    return attributes, winners["test"].copy()
