"""LSID3 and its variants: pick the split under which SID3 samples the smallest trees."""

import time

from learners.arrays import Ints
from learners.coding import Sample
from learners.crew import Anytime, Crew, Working
from learners.grower import Grown, Lookahead, grow
from learners.kernels.size_lookahead import Bench, Question, Sampling, estimate_sizes
from learners.kernels.structures import GREEDY, UNLIMITED, Limits
from learners.settings import Settings
from learners.task import Task, regrow
from learners.tree import Node, Path

_LARGEST_R = 10**6
_AFFORDABLE_CELLS = 20_000_000
"""With cuts="auto", one sample for every candidate at the root reads about this many cells per level."""


def size_lookahead(sample: Sample, limits: Limits, sampling: Sampling, seed: int) -> Lookahead:
    def judge(question: Question, bench: Bench, control: Ints) -> None:
        estimate_sizes(sample.data, limits, sampling, seed, question, bench, control)

    n_tests = sample.data.attributes["n_codes"].clip(max=sampling.most_tests + 1).sum()
    return Lookahead(judge, float(sampling.r * n_tests * (1 + sampling.p * len(sample.rows))))


def grow_lsid3(sample: Sample, sampling: Sampling, seed: int, crew: Crew) -> Working[Grown]:
    """With r = 0 this is ID3."""
    chooser = size_lookahead(sample, Limits(), sampling, seed) if sampling.r else GREEDY
    grown = yield from grow(sample, Limits(), chooser, crew)
    grown.drop_idle_splits()
    return grown


def _sampling(sample: Sample, settings: Settings, r: int) -> Sampling:
    if settings.p is not None:
        # Under a time contract the drawn cuts must grow with r, or more time would buy nothing.
        p = settings.p * (1 if settings.seconds is None else r)
        return Sampling(r, 1, float(p), bool(settings.prune_lookahead))
    affordable = max(1, _AFFORDABLE_CELLS // max(1, sample.n_cells * len(sample.columns)))
    return Sampling(r, UNLIMITED if settings.cuts == "all" else affordable, 0.0, bool(settings.prune_lookahead))


def lsid3(task: Task, settings: Settings, crew: Crew) -> Anytime[Node]:
    def tree(r: int) -> Working[Node]:
        def subtree(rows: Ints, path: Path) -> Working[Node]:
            sample = yield from task.sampling(rows, settings.binary, crew)
            grown = yield from grow_lsid3(sample, _sampling(sample, settings, r), settings.seed_for(*path), crew)
            return (yield from grown.decoding(task.costs))

        return regrow(task, lambda _: True, subtree)

    if settings.seconds is None:
        yield (yield from tree(int(settings.r if settings.steps is None else settings.steps)))
        return
    # Section 2.7: time r = 1, then restart with the r that the remaining time allows.
    deadline = time.monotonic() + settings.seconds
    best = yield from tree(0)
    yield best
    r, last_r = 1, 0
    while r > last_r and best.n_leaves > 2:
        started = time.monotonic()
        found = yield from tree(r)
        best = min(found, best, key=lambda root: root.n_leaves)
        yield best
        now = time.monotonic()
        r, last_r = min(int(0.8 * r * (deadline - now) / max(now - started, 1e-6)), _LARGEST_R), r
