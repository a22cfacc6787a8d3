"""The compact search from start to end: a first tree, the leaf cost, then walkers that race each other."""

import itertools
import math
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from learners.compact.frontier import Frontier, Offer, loss_of
from learners.compact.leaf_cost import try_leaf_costs
from learners.compact.problem import MOST_CODES, Problem
from learners.compact.team import Team
from learners.compact.tuning import tune_cuts
from learners.compact.walker import Walker
from learners.crew import Anytime, Crew, Working
from learners.kernels.local_search import Effort
from learners.kernels.structures import UNLIMITED
from learners.pruning.size_limit import prune_to_size
from learners.settings import Settings
from learners.task import Task
from learners.tree import Node

DEFAULT_STEPS = 24
_HEAT_SHARES = (0.25, 0.5, 1.0, 2.0)
"""One for each walker, as the best heat differs from table to table."""
_N_WALKERS = len(_HEAT_SHARES)
_CYCLE = 8
"""Steps in which the heat falls to nothing. Then the worst walker starts over from the best."""
_HEAT = 0.6
_LEAST_COST = 1e-6
"""Of two trees with the same errors, the smaller still wins."""
_FIRST_TREE_SHARE = 200
"""The first tree's leaves must each save this fraction of the errors of no tree."""


def compact(task: Task, settings: Settings, crew: Crew) -> Anytime[Node]:
    with closing(compact_offers(task, settings, crew)) as offers:
        for offer in offers:
            yield None if offer is None else offer.best


def compact_offers(task: Task, settings: Settings, crew: Crew) -> Anytime[Offer]:
    """Yields the best trees of all sizes whenever one of them has changed."""
    return _Search(task, settings, crew).run()


def _is_tunable(node: Node) -> bool:
    return node.lock == "attribute"


class _Search:
    def __init__(self, task: Task, settings: Settings, crew: Crew) -> None:
        self._task, self._settings, self._crew = task, settings, crew
        self._frontier = Frontier(task, settings)
        self._is_limited = settings.max_leaves is not None or settings.max_nodes is not None
        self._chooses_size = settings.leaf_cost is None and not self._is_limited
        self._leaf_cost = float(settings.leaf_cost or 0)

    def run(self) -> Anytime[Offer]:
        settings, frontier = self._settings, self._frontier
        start = self._task.start.rebuilt(lambda _, node, below: replace(node, children=below, open=False))
        bare = replace(self._task, start=start).cleared().start
        frontier.add(start)
        frontier.add(prune_to_size(bare, settings.max_leaves, settings.max_nodes, self._task.costs))
        team = self._team_for(start)
        yield None
        if not team.problem.sample.columns or not loss_of(bare, self._task):
            frontier.add((yield from tune_cuts(self._task, start, _is_tunable)))
            yield frontier.offer(self._leaf_cost)
            return

        size, cost = self._most_size(team), self._first_cost(team, loss_of(bare, self._task))
        judging_cost = self._leaf_cost if self._is_limited else cost
        starts = [team.walker([node for _, node in team.problem.free], team.rows)]
        first = team.cheapest(starts, cost).aim_at(cost)
        yield from team.advance([first], Effort(team.work // 4, 0.0, judging_cost, size, from_leaves=True))
        yield from self._record(team, first, exactly=False)
        yield frontier.offer(judging_cost)

        yield from team.find_needed_attributes()
        starts += [first, *(yield from team.parity_walkers(team.rows))]
        if self._chooses_size:
            starts.append((yield from self._choose_leaf_cost(team, starts, cost)))
            cost = self._leaf_cost
            yield frontier.offer(cost)
        yield from self._race(team, team.cheapest(starts, cost), cost)

    def _first_cost(self, team: Team, bare_loss: float) -> float:
        """The leaf cost that steers the search until a better one is known."""
        if self._is_limited:
            return max(bare_loss / (4 * self._most_size(team)), self._leaf_cost, team.least_leaf_cost)
        if self._chooses_size:
            return max(bare_loss / _FIRST_TREE_SHARE, team.least_leaf_cost)
        return max(self._leaf_cost, _LEAST_COST)

    def _choose_leaf_cost(
        self, team: Team, starts: list[Walker], first_cost: float
    ) -> Generator[Offer | None, None, Walker]:
        """Returns the walker that searched at the chosen cost."""
        with closing(try_leaf_costs(team, starts, self._settings.seed)) as trials:
            for trial in trials:
                if trial is None:
                    yield None
                    continue
                chosen = trial.chosen or trial
                self._leaf_cost = chosen.leaf_cost
                yield from self._record(team, trial.walker, exactly=False)
                yield self._frontier.offer(first_cost if trial.leaf_cost > first_cost else chosen.leaf_cost)
        return chosen.walker

    def _team_for(self, start: Node) -> Team:
        settings = self._settings
        problem = Problem(
            replace(self._task, start=start), settings.limits, int(settings.max_nodes is not None), settings.seed
        )
        if self._chooses_size:
            problem.line_up_categories()
        return Team(problem, settings, self._crew)

    def _most_size(self, team: Team) -> int:
        leaves, nodes = self._settings.max_leaves, self._settings.max_nodes
        if nodes is not None:
            # A split has at least two branches, so this many nodes hold no more leaves than allowed, unless folded.
            return min(nodes, 2 * leaves - 1 if leaves else nodes) - team.problem.fixed_size
        return UNLIMITED if leaves is None else leaves - team.problem.fixed_size

    def _record(self, team: Team, walker: Walker, exactly: bool) -> Working[bool]:
        """Offers a walker's best forest to the frontier, with its cuts moved between the bins if `exactly`."""
        if math.isinf(walker.state["best_loss"]):
            return False
        settings = self._settings
        root = prune_to_size(walker.best_tree(team.shop(0)), settings.max_leaves, None, self._task.costs)
        is_new = self._frontier.add(root)
        yield
        is_coarse = team.problem.is_sampled or (team.problem.data.attributes["n_codes"] > MOST_CODES // 2).any()
        if exactly and is_coarse:
            is_new |= self._frontier.add((yield from tune_cuts(self._task, root, lambda node: not node.protected)))
        return is_new

    def _race(self, team: Team, leader: Walker, steering_cost: float) -> Anytime[Offer]:
        settings, leaf_cost = self._settings, max(self._leaf_cost, _LEAST_COST)
        steps = settings.steps if settings.steps is not None else DEFAULT_STEPS if settings.seconds is None else None
        walkers = [leader.copy().aim_at(steering_cost) for _ in range(_N_WALKERS)]
        size, recorded = self._most_size(team), math.inf
        for step in itertools.count() if steps is None else range(steps):
            heat = _HEAT * (1 - (step % _CYCLE + 1) / _CYCLE)
            yield from team.advance(
                walkers, *(Effort(team.work, heat * share, leaf_cost, size) for share in _HEAT_SHARES)
            )
            leader = min(walkers, key=lambda walker: walker.price(leaf_cost))
            is_new = False
            if leader.price(leaf_cost) < recorded:
                recorded = leader.price(leaf_cost)
                is_new = yield from self._record(team, leader, exactly=True)
            if step % _CYCLE == _CYCLE - 1 and math.isfinite(recorded):
                worst = max(range(_N_WALKERS), key=lambda n: walkers[n].price(leaf_cost))
                walkers[worst] = leader.copy()
                walkers[worst].go_to(leader.best, team.shop(0))
            best = self._frontier.offer(self._leaf_cost).best
            if step % 2 == 0 and any(map(_is_tunable, best.nodes())):
                tuned = yield from tune_cuts(self._task, best, _is_tunable)
                if self._frontier.add(tuned):
                    team, is_new, recorded = self._team_for(tuned), True, math.inf
                    leader = team.walker([node for _, node in team.problem.free], team.rows)
                    walkers = [leader.copy().aim_at(steering_cost) for _ in range(_N_WALKERS)]
            yield self._frontier.offer(self._leaf_cost) if is_new else None
