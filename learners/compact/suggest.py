"""Ranks the ways to split one node by the best compact subtree that is found under each."""

import math
from contextlib import closing
from dataclasses import replace

from learners.compact import problem
from learners.compact.search import compact_offers
from learners.compact.team import Team
from learners.compact.tuning import tune_cuts
from learners.counting import gain_in_bits, recount
from learners.crew import Anytime, Crew, Working, outcome
from learners.kernels.local_search import Effort
from learners.kernels.structures import UNLIMITED
from learners.settings import Settings
from learners.suggest import Suggestion, suggest
from learners.task import Task
from learners.tree import Node, Split

_MOST_CANDIDATES = 40
_ROUNDS = 12
_HEAT = 0.1
_ROWS_LOOKED_AHEAD = 10_000
"""On a large table: one subtree is searched for each candidate, so each gets fewer rows than a search of its own."""


def suggest_compact(task: Task, settings: Settings) -> Anytime[list[Suggestion]]:
    """Yields a ranking by gain, then ever sharper ones. `task.attributes` limits the candidates only."""
    is_large = len(task.rows) > problem.MOST_ROWS
    searched = task
    if is_large:
        searched = problem.thinned(task, _ROWS_LOOKED_AHEAD, settings.seed)
        yield (yield from _by_gain(searched, settings))
    ranking = yield from _by_gain(task, settings)
    yield ranking
    if not ranking:
        return
    whole = replace(searched.freed().cleared(), attributes=None)
    with Crew(settings.n_jobs) as crew:
        offer = yield from outcome(compact_offers(whole, replace(settings, steps=0), crew))
        cost, best = offer.leaf_cost, offer.best
        if is_large:
            counted = recount(best, task.table, task.rows, task.costs)
            best = yield from tune_cuts(task, counted, lambda node: node.split == counted.split)
        top = best.split
        # The search's own first split may have a better cut than gain can see.
        ranking = [
            Suggestion(top, gain_in_bits(best)) if top and one.split.attribute == top.attribute else one
            for one in ranking
        ]
        ranking.sort(key=lambda one: one.split is not top)
        yield None
        team = Team(problem.Problem(whole, settings.limits, 0, settings.seed), settings, crew)
        yield from team.find_needed_attributes()
        walkers, idle, row_weight = [], set(), float(team.problem.data.weights.mean())
        for one in ranking[:_MOST_CANDIDATES]:
            below = team.on(team.problem.below(one.split))
            if _is_idle(below.problem.task.start, one.gain, len(task.rows)):
                idle.add(one.split)
            starts = [below.bare_walker(team.rows), *(yield from below.parity_walkers(team.rows))]
            if one.split is top:
                starts.append(below.walker(list(best.children), team.rows))
            walkers.append(below.cheapest(starts, cost))
            yield None
        for done in range(1, _ROUNDS + 1):
            yield from team.advance(walkers, Effort(team.work, _HEAT, cost, UNLIMITED))
            found = [
                replace(
                    one, leaves=int(walker.state["best_size"]), errors=float(walker.state["best_loss"]), samples=done
                )
                for walker, one in zip(walkers, ranking, strict=False)
            ]
            yield _ranked(found, idle, cost, row_weight) + ranking[_MOST_CANDIDATES:]


def _by_gain(task: Task, settings: Settings) -> Working[list[Suggestion]]:
    with closing(suggest(task, replace(settings, binary=True))) as rankings:
        while (ranking := next(rankings)) is None:
            yield
    return ranking


def _is_idle(stump: Node, gain: float, n_rows: int) -> bool:
    """Whether a split parts off a few rows that are like the rest, and so leaves the whole task to its subtree."""
    is_lopsided = max(child.n_rows for child in stump.children) > 0.9 * stump.n_rows
    return is_lopsided and gain * n_rows < 1.5 * math.log2(n_rows)


def _ranked(found: list[Suggestion], idle: set[Split], leaf_cost: float, row_weight: float) -> list[Suggestion]:
    """Idle splits come last. Subtrees within a standard error of each other go by gain, not by luck."""

    def price(one: Suggestion) -> float:
        return (one.errors or 0) + leaf_cost * (one.leaves or 0)

    best = min(found, key=price)
    luck = max(math.sqrt(row_weight * (best.errors or 0)), leaf_cost / 2, 1e-9)
    return sorted(found, key=lambda one: (one.split in idle, (price(one) - price(best)) // luck, -one.gain))
