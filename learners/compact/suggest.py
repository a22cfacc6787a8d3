"""Ranks the ways to split one node by the best compact subtree that is found under each."""

from contextlib import closing
from dataclasses import replace

from learners.compact.problem import Problem
from learners.compact.search import compact_offers
from learners.compact.team import Team
from learners.counting import gain_in_bits
from learners.crew import Anytime, Crew, outcome
from learners.kernels.local_search import Effort
from learners.kernels.structures import UNLIMITED
from learners.settings import Settings
from learners.suggest import Suggestion, suggest
from learners.task import Task

_MOST_CANDIDATES = 40
_ROUNDS = 12
_HEAT = 0.1


def suggest_compact(task: Task, settings: Settings) -> Anytime[list[Suggestion]]:
    """Yields a ranking by gain, then ever sharper ones. `task.attributes` limits the candidates only."""
    with closing(suggest(task, replace(settings, binary=True))) as by_gain:
        while (ranking := next(by_gain)) is None:
            yield None
    yield ranking
    if not ranking:
        return
    whole = replace(task.freed().cleared(), attributes=None)
    with Crew(settings.n_jobs) as crew:
        offer = yield from outcome(compact_offers(whole, replace(settings, steps=0), crew))
        cost, top = offer.leaf_cost, offer.best.split
        # The search's own first split may have a better cut than gain can see.
        ranking = [
            Suggestion(top, gain_in_bits(offer.best)) if top and one.split.attribute == top.attribute else one
            for one in ranking
        ]
        ranking.sort(key=lambda one: one.split is not top)
        yield None
        team = Team(Problem(whole, settings.limits, 0, settings.seed), settings, crew)
        yield from team.find_needed_attributes()
        walkers = []
        for one in ranking[:_MOST_CANDIDATES]:
            below = team.on(team.problem.below(one.split))
            starts = [below.bare_walker(team.rows), *(yield from below.parity_walkers(team.rows))]
            if one.split is top:
                starts.append(below.walker(list(offer.best.children), team.rows))
            walkers.append(below.cheapest(starts, cost))
            yield None
        for done in range(1, _ROUNDS + 1):
            yield from team.advance(walkers, Effort(team.work, _HEAT, cost, UNLIMITED))
            judged = [
                (walker.price(cost), -one.gain, walker.state[["best_size", "best_loss"]].item(), one)
                for walker, one in zip(walkers, ranking, strict=False)
            ]
            judged.sort(key=lambda entry: entry[:2])
            found = [replace(one, leaves=size, errors=loss, samples=done) for _, _, (size, loss), one in judged]
            yield found + ranking[_MOST_CANDIDATES:]
