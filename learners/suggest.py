"""Ranks the ways to split one node by LSID3's estimate of the subtree that each leads to."""

import math
from dataclasses import dataclass, replace

import numpy as np

from learners.arrays import Records
from learners.coding import Sample
from learners.crew import Anytime, Crew, Working
from learners.grower import Grown
from learners.kernels.size_lookahead import Sampling
from learners.kernels.structures import Limits
from learners.lsid3 import size_lookahead
from learners.settings import Settings
from learners.task import Task
from learners.tree import Split

SAMPLE_SIZES = tuple(2**power for power in range(9))


@dataclass(frozen=True)
class Suggestion:
    """`gain` is in bits. `leaves` is the smallest subtree among `samples` sampled ones, if there are any yet."""

    split: Split
    gain: float
    leaves: int | None = None
    samples: int = 0
    errors: float | None = None
    """Of that subtree, if it was not grown until its leaves were pure."""


def suggest(task: Task, settings: Settings) -> Anytime[list[Suggestion]]:
    """Yields a ranking by gain, then ever sharper ones. `task.attributes` limits the candidates only."""
    if task.start.is_pure:
        yield []
        return
    with Crew(settings.n_jobs) as crew:
        sample = yield from replace(task, attributes=None).sampling(task.rows, settings.binary, crew)
    names = [task.table.attributes[column].name for column in sample.columns]
    candidates = np.array([task.attributes is None or name in task.attributes for name in names], np.bool_)
    grown = Grown(sample, Limits())
    grown.list_open()
    found: dict[int, Suggestion] = {}

    def absorb(verdicts: Records, attributes: list[int], r: int) -> Working[list[Suggestion]]:
        for attribute in attributes:
            cost, gain, test = verdicts[attribute].tolist()
            known = found.get(attribute)
            if known is None or known.leaves is None or cost < known.leaves:
                bits = gain / sum(task.start.weights) / math.log(2)
                known = Suggestion(_split_of(sample, attribute, test), bits, int(cost) if r else None)
                yield
            found[attribute] = replace(known, samples=max(0, 2 * r - 1))
        return sorted(found.values(), key=lambda one: (one.leaves or math.inf, -one.gain, one.split.attribute))

    with Crew(settings.n_jobs) as crew:
        for r in (0, *SAMPLE_SIZES):
            # At depth 1 nothing is left to sample, which leaves the best split by gain.
            limits, sampling = (Limits(), Sampling(r, 1)) if r else (Limits(max_depth=1), Sampling(1, 0))
            question = grown.question(1, candidates)
            yield from grown.answer(question, size_lookahead(sample, limits, sampling, settings.seed_for(r)), crew)
            verdicts = question.verdicts[0]
            yield (yield from absorb(verdicts, np.flatnonzero(np.isfinite(verdicts["cost"])).tolist(), r))


def _split_of(sample: Sample, attribute: int, test: int) -> Split:
    stump = Grown(sample, Limits())
    stump.list_open()
    stump.split_open(np.array([attribute]), np.array([test]))
    split = stump.root().split
    assert split is not None
    return split
