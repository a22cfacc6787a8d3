"""The one top-down grower. Learners differ only in how they choose a split."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from learners.arrays import Flags, Ints, Records
from learners.coding import Sample
from learners.crew import Crew, Working
from learners.decoding import decode
from learners.kernels.growing import grow_tree, list_open, split_open
from learners.kernels.settling import settle
from learners.kernels.size_lookahead import VERDICT, Bench, Question
from learners.kernels.structures import UNLIMITED, Growth, Limits, Tally
from learners.tree import Costs, Node

BRIEF_CELLS = 20_000
"""Work on fewer cells than this ends before a thread could be woken for it."""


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
        self._bench = cache(lambda _hand: Bench.for_data(sample.data))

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

    def drop_idle_splits(self) -> None:
        """Removes the subtrees that save no error, and measures `errors` and `n_leaves` of what remains."""
        self.n_leaves = settle(self.growth.nodes, self.n_nodes, False)
        self.errors = float(self.growth.nodes[0]["cost"])

    def root(self, costs: Costs | None = None) -> Node:
        return decode(self.sample, self.growth, self.n_nodes, costs)


def grow(sample: Sample, limits: Limits, chooser: int | Lookahead, crew: Crew, seed: int = 0) -> Working[Grown]:
    """`chooser` is a lookahead, or one of the kernel's own rules: GREEDY, STOCHASTIC or RANDOM."""
    grown = Grown(sample, limits)
    if isinstance(chooser, int):

        def task(_hand: int, control: Ints) -> int:
            return grow_tree(sample.data, limits, chooser, seed, grown.growth, grown.tally, control)

        [grown.n_nodes] = yield from crew.run(task, sample.n_cells < BRIEF_CELLS, hands=1)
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


def _winners(verdicts: Records, limits: Limits, growth: Growth) -> tuple[Ints, Ints]:
    attributes = np.lexsort((-verdicts["gain"], verdicts["cost"]))[:, 0].copy()
    winners = verdicts[np.arange(len(verdicts)), attributes]
    least_gain = limits.min_gain * growth.nodes["weight"][growth.pending[: len(verdicts)]]
    attributes[np.isinf(winners["cost"]) | (winners["gain"] < least_gain)] = -1
    return attributes, winners["test"].copy()
