"""Chooses the cost of a leaf from the training rows alone, by cross-validating the search itself."""

from dataclasses import dataclass

import numpy as np

from learners.compact.team import Team
from learners.compact.walker import Walker
from learners.crew import Anytime
from learners.holdout import deal
from learners.kernels.local_search import Effort
from learners.kernels.structures import UNLIMITED

_STEP = 1.5
_MOST_GIVEN_UP = 0.005
"""For a smaller tree, give up one standard error of held-out accuracy, but never more than this."""
_HEAT = 0.1
_SMALL_TABLE, _LARGE_TABLE = 1000, 20_000


@dataclass(frozen=True)
class Trial:
    """`walker` has searched all rows at `leaf_cost`; `chosen` is the best trial so far, if not this one."""

    leaf_cost: float
    walker: Walker
    chosen: Trial | None = None


def try_leaf_costs(team: Team, starts: list[Walker], seed: int) -> Anytime[Trial]:
    """From a cost that leaves a stump down to one that keeps every leaf, or until held-out errors clearly rise."""
    data, rows = team.problem.data, team.rows
    n_folds = 10 if len(rows) <= _SMALL_TABLE else 5
    folds = deal(data.labels, [1] * n_folds, seed)
    used = np.unique(folds)[: 2 if len(rows) > _LARGE_TABLE else None]
    held_out = [rows[folds == fold] for fold in used]
    weight = sum(data.weights[part].sum() for part in held_out)
    # A fold's search must not start from a tree that has seen its held-out rows.
    rivals = [starts]
    for fold in used:
        rivals.append((yield from team.parity_walkers(rows[folds != fold])))
    walkers = [team.bare_walker(own) for own in (rows, *(rows[folds != fold] for fold in used))]

    unit = float(np.median(data.weights))
    leaf_cost = max(float(walkers[0].walk.current.nodes["errors"][: len(team.problem.free)].max()) / 6, unit)

    def held_out_loss(fold_walkers: list[Walker]) -> float:
        return sum(walker.loss_on(part) for walker, part in zip(fold_walkers, held_out, strict=True))

    # A parity concept looks hopeless until leaves are cheap enough for all of it.
    promise = held_out_loss([team.cheapest(own, unit / 2) for own in rivals[1:]]) if rivals[1] else np.inf
    trials: list[Trial] = []
    losses: list[float] = []
    while True:
        walkers = [team.cheapest([w, *others], leaf_cost) for w, others in zip(walkers, rivals, strict=True)]
        yield from team.advance(walkers, Effort(team.work, _HEAT, leaf_cost, UNLIMITED, from_leaves=True))
        losses.append(held_out_loss(walkers[1:]))
        trials.append(Trial(leaf_cost, walkers[0]))
        least = min(losses)
        standard_error = np.sqrt(unit * max(least, unit) * max(1 - least / weight, 0))
        chosen = trials[int(np.argmax(np.array(losses) <= least + min(standard_error, _MOST_GIVEN_UP * weight)))]
        yield Trial(leaf_cost, walkers[0], chosen)
        is_rising = len(losses) > 2 and min(losses[-2:]) > least + standard_error
        if leaf_cost < 0.75 * unit or (is_rising and promise >= least):
            return
        leaf_cost /= _STEP
