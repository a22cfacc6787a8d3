"""The splitting strategy of the PBC paper, computed: the best attribute under each of its four options."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from learners.arrays import Floats
from learners.crew import Anytime
from learners.spelling import count_text, percent_text
from learners.table import Table
from pbc_app.model.best_splits import chance_gain
from pbc_app.model.draft import Draft
from pbc_app.model.profiles import Profile, Profiler, best_paying, cut_price, information
from pbc_app.model.segments import NodeData

_PURE, _DOMINANT = 0.01, 0.25
"""The greatest share of other classes in a partition that is pure, or that one class clearly dominates."""
_LEAST_SHARE = 0.05
_LEAST_GAIN = 0.02
"""In nats a row. A cut is one more branch to read, so on many rows it must do more than beat chance."""
_MOST_PARTITIONS = 6
_EDGES = 60

type _Stretches = list[tuple[int, int]]


@dataclass(frozen=True)
class Hint:
    """`strategy` is a place in STRATEGIES. `stretches` are the parts of the segment that `reason` is about."""

    strategy: int
    draft: Draft
    stretches: tuple[tuple[int, int], ...]
    reason: str


class _Survey:
    """What all strategies ask of one profile. The more attributes are searched, the more chance can do."""

    def __init__(self, profiler: Profiler, profile: Profile, n_attributes: int) -> None:
        self.profile, self._totals, self._between = profile, profiler.totals, profile.between
        self.price, self.chance = cut_price(profiler.totals), chance_gain(profiler) + math.log(n_attributes)
        self.size = float(profiler.totals.sum())
        self.information = information(self._between)

    def dominated(self, tolerance: float) -> Floats:
        """For each stretch that one class dominates, its weight less a charge for the others; else zero.

        It must also stand out from the node as a whole, by more than chance would have it.
        """
        weight, label = self._between.sum(axis=-1), self._between.argmax(axis=-1)
        others, shares = weight - self._between.max(axis=-1), self._totals / self.size
        allowed = np.clip((1 - shares[label]) * math.sqrt(tolerance), 1e-12, tolerance)
        surprise = self.information - self._between @ np.log(shares)
        is_clear = (others <= allowed * weight) & (weight >= _LEAST_SHARE * self.size)
        by_chance = self.chance + math.log(weight.size) + min(len(shares), 4)
        return np.where(is_clear & (surprise > by_chance), weight - others / (2 * allowed), 0)

    def parted(self, worth: Floats) -> tuple[float, _Stretches]:
        total, edges = best_paying(worth, _MOST_PARTITIONS, _LEAST_SHARE * self.size / 4)
        return total, [stretch for stretch in pairwise((0, *edges, len(worth) - 1)) if worth[stretch] > 0]

    def cuts_around(self, stretches: _Stretches) -> list[int]:
        """The ends of the stretches, and whatever other cuts pay in the rest, as the paper advises."""
        worth = self.information.copy()
        for first, end in stretches:
            worth[:end, first + 1 :] = -np.inf
            worth[first, end] = 0
        price = max(self.price + self.chance, _LEAST_GAIN * self.size)
        return best_paying(worth, max(_MOST_PARTITIONS, 2 * len(stretches) + 1), price)[1]


def _best_pure(survey: _Survey) -> tuple[float, _Stretches]:
    return survey.parted(survey.dominated(_PURE))


def _largest_cluster(survey: _Survey) -> tuple[float, _Stretches]:
    worth = survey.dominated(_DOMINANT)
    first, end = divmod(int(worth.argmax()), len(worth))
    return float(worth.max()), [(first, end)]


def _best_complete(survey: _Survey) -> tuple[float, _Stretches]:
    return survey.parted(survey.dominated(_DOMINANT))


def _different_distributions(survey: _Survey) -> tuple[float, _Stretches]:
    gaining = best_paying(survey.information, _MOST_PARTITIONS, survey.price)
    gain = gaining[0] - survey.information[0, -1] - survey.chance
    edges = survey.cuts_around([]) or best_paying(survey.information, 2, 0)[1]
    return gain, list(pairwise((0, *edges, len(survey.information) - 1)))


@dataclass(frozen=True)
class Strategy:
    title: str
    absence: str
    judge: Callable[[_Survey], tuple[float, _Stretches]]


STRATEGIES = (
    Strategy("Best Pure Partitions", "No attribute has a large stretch of one class.", _best_pure),
    Strategy("Largest Cluster", "No attribute has a large stretch that one class dominates.", _largest_cluster),
    Strategy("Best Complete Partitioning", "No attribute falls into stretches of one colour each.", _best_complete),
    Strategy("Different Distributions", "No attribute changes the mix by more than chance.", _different_distributions),
)


def find_hints(table: Table, data: NodeData, names: Sequence[str]) -> Anytime[tuple[Hint, ...]]:
    """One hint for each strategy that applies to any of these attributes."""
    leaders: dict[int, tuple[float, Profiler, Profile]] = {}
    for name in names:
        yield None
        profiler = Profiler(table, data.segment(name))
        if len(profiler.borders) < 3 or len(profiler.classes) < 2:
            continue
        survey = _Survey(profiler, profiler.coarse(_EDGES), len(names))
        for number, strategy in enumerate(STRATEGIES):
            if (score := strategy.judge(survey)[0]) > (leaders[number][0] if number in leaders else 0):
                leaders[number] = score, profiler, survey.profile
    hints = []
    for number, (_, profiler, profile) in sorted(leaders.items()):
        yield None
        borders, stretches = profiler.sharpened(profile, partial(_solve, STRATEGIES[number], profiler, len(names)))
        if borders or profiler.segment.n_missing:
            draft = Draft.at_borders(table, profiler.segment, borders)
            hints.append(Hint(number, draft, tuple(stretches), _reason(number, draft, stretches)))
    yield tuple(hints)


def _solve(
    strategy: Strategy, profiler: Profiler, n_attributes: int, profile: Profile
) -> tuple[list[int], tuple[list[int], _Stretches]]:
    survey, edges = _Survey(profiler, profile, n_attributes), profile.edges.tolist()
    stretches = strategy.judge(survey)[1]
    cuts = survey.cuts_around(stretches)
    return cuts, ([edges[cut] for cut in cuts], [(edges[first], edges[end]) for first, end in stretches])


def _reason(strategy: int, draft: Draft, stretches: _Stretches) -> str:
    """In raw counts, though weights decide which class leads a partition."""
    table, segment = draft.table, draft.segment
    counts, leading = [], []
    for first, end in stretches:
        weights = None if table.weights is None else table.weights[segment.order[first:end]]
        counts.append(np.bincount(segment.labels[first:end], minlength=len(table.classes)))
        leading.append(int(np.bincount(segment.labels[first:end], weights).argmax()))
    n_rows = int(np.sum(counts))
    if strategy == len(STRATEGIES) - 1:
        shares = np.array(counts) / np.sum(counts, axis=1, keepdims=True)
        # Two classes swing alike, and then the rarer one is the news.
        label = int(np.lexsort((np.sum(counts, axis=0), -np.ptp(shares, axis=0).round(9)))[0])
        low, high = (percent_text(share, 1) for share in (shares[:, label].min(), shares[:, label].max()))
        return f"The share of “{table.classes[label]}” runs from {low} to {high} over {len(stretches)} partitions."
    names = " or ".join(f"“{table.classes[label]}”" for label in dict.fromkeys(leading))
    right = percent_text(sum(int(row[label]) for row, label in zip(counts, leading, strict=True)), n_rows)
    where = f"{count_text(len(stretches), 'partition')} with {percent_text(n_rows, len(segment))} of the rows"
    return f"{where}: {right} {names}."
