"""The best cuts or groups for one attribute, by information gain."""

import math

import numpy as np

from learners.arrays import Floats, Ints
from learners.table import Table
from pbc_app.model.draft import Draft
from pbc_app.model.profiles import Profile, Profiler, best_partitions, best_paying, cut_price, information
from pbc_app.model.segments import Segment

MOST_BRANCHES = 8
_EDGES = 160
_MOST_MOVES = 200


def best_draft(table: Table, segment: Segment, n_branches: int | None) -> Draft:
    """With `n_branches` for the values that are present or, if that is None, as many as pay; but at least two."""
    if not segment.n_present:
        return Draft.start(table, segment)
    profiler = Profiler(table, segment)

    def solve(profile: Profile) -> tuple[list[int], list[int]]:
        worth = information(profile.between)
        paying = n_branches or 1 + len(best_paying(worth, MOST_BRANCHES, cut_price(profiler.totals))[1])
        edges = best_partitions(worth, max(paying, 2))[-1][1]
        return edges, profile.edges[edges].tolist()

    draft = Draft.at_borders(table, segment, profiler.sharpened(profiler.coarse(_EDGES), solve))
    if segment.attribute.kind != "nominal":
        return draft
    weights = np.diff(profiler.profile(profiler.borders).before, axis=0)
    branches = _moved_while_it_gains(weights, np.array([draft.group_of[name] for name in segment.categories]))
    groups = [np.flatnonzero(branches == branch).tolist() for branch in range(len(draft.groups))]
    return draft.regrouped([tuple(segment.categories[index] for index in group) for group in groups])


def _moved_while_it_gains(weights: Floats, branches: Ints) -> Ints:
    """With more than two classes, the best groups need not be neighbours in the segment."""
    for _ in range(min(_MOST_MOVES, 2_000_000 // weights.size + 1)):
        sums = np.array([weights[branches == branch].sum(axis=0) for branch in range(branches.max() + 1)])
        own, now = sums[branches], information(sums)
        leaving = information(np.maximum(own - weights, 0)) - now[branches]
        gains = information(sums + weights[:, None]) - now + leaving[:, None]
        gains[np.arange(len(branches)), branches] = 0
        category, branch = np.unravel_index(gains.argmax(), gains.shape)
        if gains[category, branch] < 1e-6:
            break
        branches[category] = branch
    return branches


def gain_curve(profiler: Profiler, profile: Profile) -> Floats:
    """The gain in bits of a single cut at each edge, with missing values in a branch of their own."""
    present = profile.before[-1]
    parts = information(profile.before) + information(np.maximum(present - profile.before, 0))
    gains = parts + information(np.maximum(profiler.totals - present, 0)) - information(profiler.totals)
    return np.asarray(np.maximum(gains, 0) / profiler.totals.sum() / math.log(2))


def usefulness(table: Table, segment: Segment) -> float:
    """The gain in bits of the best cuts, less their price. It is negative if no cut pays."""
    profiler = Profiler(table, segment)
    profile, price = profiler.coarse(48), cut_price(profiler.totals)
    rest = information(np.maximum(profiler.totals - profile.before[-1], 0)) - information(profiler.totals)
    options = best_partitions(information(profile.between), 4)
    totals = [total - price * max(len(edges), 1) for total, edges in options]
    return float((max(totals) + rest - chance_gain(profiler)) / profiler.totals.sum() / math.log(2))


def chance_gain(profiler: Profiler) -> float:
    """Categories are lined up by their classes, which gains about this much even where they mean nothing."""
    is_lined_up = profiler.segment.attribute.kind == "nominal"
    return is_lined_up * max(len(profiler.segment.categories) - 2, 0) * math.log(max(len(profiler.classes), 2))
