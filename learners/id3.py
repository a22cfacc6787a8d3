"""ID3, its fixed-depth lookahead ID3-k, and the samplers SID3 and RTG (the random tree generator)."""

import numpy as np

from learners.arrays import Ints
from learners.coding import Sample
from learners.crew import Anytime, Crew, Working
from learners.grower import Lookahead, grow
from learners.kernels.depth_lookahead import FRAME, look_ahead
from learners.kernels.size_lookahead import Bench, Question
from learners.kernels.structures import GREEDY, RANDOM, STOCHASTIC, Limits
from learners.settings import Settings
from learners.task import Task, regrow
from learners.tree import Node, Path


def _depth_lookahead(sample: Sample, limits: Limits, k: int) -> Lookahead:
    def judge(question: Question, bench: Bench, control: Ints) -> None:
        look_ahead(sample.data, limits, np.zeros(k - 1, FRAME), question, bench, control)

    return Lookahead(judge, float(sample.data.first_codes[-1]) ** min(k - 1, 8))


def id3(task: Task, settings: Settings, crew: Crew) -> Anytime[Node]:
    sampler = {"sid3": STOCHASTIC, "rtg": RANDOM}.get(settings.learner, GREEDY)

    def subtree(rows: Ints, path: Path) -> Working[Node]:
        sample = yield from task.sampling(rows, settings.binary, crew, only_once=not (path or settings.learns_on_folds))
        limits = settings.limits._replace(max_depth=settings.limits.max_depth - len(path))
        chooser = _depth_lookahead(sample, limits, settings.k) if settings.k > 1 and sampler == GREEDY else sampler
        grown = yield from grow(sample, limits, chooser, crew, 0 if sampler == GREEDY else settings.seed_for(*path))
        return (yield from grown.decoding(task.costs, None if path else task.free_id))

    yield (yield from regrow(task, lambda _: True, subtree))
