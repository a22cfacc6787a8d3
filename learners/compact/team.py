"""Runs walkers side by side. What each does depends on its seed alone, never on which thread takes it."""

import copy
import itertools
from functools import cache
from typing import Self

import numpy as np

from learners.arrays import Ints
from learners.coding import encode
from learners.compact.problem import Problem
from learners.compact.relevance import needed_attributes
from learners.compact.walker import Walker
from learners.crew import Crew, Working
from learners.grower import grow
from learners.kernels.local_search import ROW_OVERHEAD, Effort, Workshop
from learners.kernels.structures import GREEDY, UNLIMITED, Limits
from learners.settings import Settings
from learners.tree import Node, as_leaf

_USUAL_WORK = 4_000_000
"""Cells for one walker in one step: some hundredths of a second."""
_PASSES = 1000
"""A tiny table is done with after this many passes over its cells."""
_MOST_PARITY_NODES = 10_000


class Team:
    def __init__(self, problem: Problem, settings: Settings, crew: Crew) -> None:
        self.problem, self._settings, self._crew = problem, settings, crew
        self.shop = cache(lambda _hand: Workshop.for_data(problem.data, len(problem.free)))
        self.rows = np.arange(len(problem.roots), dtype=np.uint32)
        cells = len(self.rows) * (len(problem.sample.columns) + ROW_OVERHEAD)
        self.work = min(_PASSES * cells, max(_USUAL_WORK, 8 * cells))
        self.least_leaf_cost = float(problem.data.weights.min(initial=np.inf)) / 2
        self._rounds = itertools.count()
        self._needed: list[str] = []

    def on(self, problem: Problem) -> Self:
        """The same team on another problem about the same rows."""
        twin = copy.copy(self)
        twin.problem = problem
        return twin

    def walker(self, subtrees: list[Node], rows: Ints) -> Walker:
        return Walker.starting_at(self.problem, subtrees, rows, self.shop(0))

    def bare_walker(self, rows: Ints) -> Walker:
        return self.walker([as_leaf(node) for _, node in self.problem.free], rows)

    def find_needed_attributes(self) -> Working[None]:
        self._needed = yield from needed_attributes(self.problem.sample, self._settings.seed)

    def parity_walkers(self, rows: Ints) -> Working[list[Walker]]:
        """One that starts at a full tree on the attributes that matter together, if there are such."""
        if not self._needed:
            return []
        subtrees = []
        for number, (_, node) in enumerate(self.problem.free):
            if len(own := rows[self.problem.roots[rows] == number]):
                halved = encode(self.problem.sample.table, own, self._needed, binary=True, most_codes=2)
                grown = yield from grow(halved, Limits(), GREEDY, self._crew)
                node = grown.root() if grown.n_nodes <= _MOST_PARITY_NODES else as_leaf(node)
            subtrees.append(node)
        return [self.walker(subtrees, rows)]

    def cheapest(self, walkers: list[Walker], leaf_cost: float) -> Walker:
        """A copy of the walker whose forest, once pruned, is best at this leaf cost."""
        twins = [walker.copy().aim_at(leaf_cost) for walker in walkers]
        for twin in twins:
            twin.advance(Effort(0, 0.0, leaf_cost, UNLIMITED), leaf_cost, 0, self.shop(0), np.zeros(2, np.int64))
        return min(twins, key=lambda twin: twin.price(leaf_cost))

    def advance(self, walkers: list[Walker], *efforts: Effort) -> Working[None]:
        """The walkers take the efforts in turn."""
        round_number = next(self._rounds)

        def work(number: int, hand: int, control: Ints) -> None:
            seed = self._settings.seed_for(round_number, number)
            walkers[number].advance(
                efforts[number % len(efforts)], self.least_leaf_cost, seed, self.shop(hand), control
            )

        yield from self._crew.map(work, range(len(walkers)))
