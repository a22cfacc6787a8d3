"""One seeded local search on some of a problem's rows."""

from typing import Self

import numpy as np

from learners.arrays import Ints, Records
from learners.compact.problem import Problem
from learners.kernels.local_search import STATE, Effort, Walk, Workshop, resume, search, total_loss
from learners.kernels.reworking import Goal
from learners.kernels.structures import NODE, Growth
from learners.tree import Node


class Walker:
    def __init__(self, problem: Problem, growth: Growth, n_nodes: int) -> None:
        self._problem = problem
        self.walk = Walk(growth, np.zeros(len(growth.nodes), NODE), np.zeros(1, STATE))
        self.state = self.walk.state[0]
        self.state["n_roots"], self.state["n_nodes"], self.state["best_loss"] = len(problem.free), n_nodes, np.inf

    @classmethod
    def starting_at(cls, problem: Problem, subtrees: list[Node], rows: Ints, shop: Workshop) -> Self:
        walker = cls(problem, *problem.growth_of(subtrees, rows))
        resume(problem.data, walker._goal(0), walker.walk, False, shop.scratch)
        return walker

    def _goal(self, leaf_cost: float) -> Goal:
        goal = self._problem.goal
        return goal._replace(limits=goal.limits._replace(leaf_cost=float(leaf_cost)))

    def copy(self) -> Self:
        current, n_nodes = self.walk.current, int(self.state["n_nodes"])
        twin = type(self)(
            self._problem,
            Growth(current.rows.copy(), np.zeros(len(current.nodes), NODE), current.pending.copy()),
            n_nodes,
        )
        twin.walk.current.nodes[:n_nodes] = current.nodes[:n_nodes]
        twin.walk.best[: len(self.best)] = self.best
        twin.walk.state[:] = self.walk.state
        return twin

    @property
    def best(self) -> Records:
        return self.walk.best[: self.state["n_best"]]

    def aim_at(self, leaf_cost: float) -> Self:
        """Forgets the best forest, which was the best for another cost."""
        self.state["leaf_cost"], self.state["best_loss"] = leaf_cost, np.inf
        return self

    def price(self, leaf_cost: float) -> float:
        return float(self.state["best_loss"] + leaf_cost * self.state["best_size"])

    def advance(self, effort: Effort, least_leaf_cost: float, seed: int, shop: Workshop, control: Ints) -> None:
        search(self._problem.data, self._goal(least_leaf_cost), effort, seed, self.walk, shop, control)

    def go_to(self, nodes: Records, shop: Workshop) -> None:
        """Makes a forest on the same rows the current one."""
        self.walk.current.nodes[: len(nodes)] = nodes
        self.state["n_nodes"] = len(nodes)
        resume(self._problem.data, self._goal(0), self.walk, True, shop.scratch)

    def loss_on(self, rows: Ints) -> float:
        return total_loss(self._problem.data, self._goal(0), self.walk.best, rows, self._problem.roots)

    def best_tree(self, shop: Workshop) -> Node:
        twin = self.copy()
        twin.go_to(self.best, shop)
        return self._problem.tree_of(twin.walk.current, int(twin.state["n_nodes"]))
