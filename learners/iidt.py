"""IIDT and sequenced LSID3: start greedily, then rebuild subtrees with ever larger samples."""

import math

import numpy as np

from learners.arrays import Ints
from learners.coding import Sample
from learners.crew import Anytime, Crew, Working
from learners.grower import Grown
from learners.improvement import Schedule, improve
from learners.kernels.size_lookahead import Sampling
from learners.kernels.structures import BY_CATEGORY
from learners.lsid3 import grow_lsid3
from learners.routing import rows_at
from learners.scoring import accuracy
from learners.settings import Settings
from learners.table import Table
from learners.task import Task, regrow
from learners.tree import Node, Path

_DEFAULT_WORK = 2e8
"""The default steps times cells times attributes: a few seconds of work."""


def _default_steps(sample: Sample, root: Node) -> float:
    work_per_step = max(1, sample.n_cells * len(sample.columns)) * math.log2(1 + root.n_leaves)
    return min(_DEFAULT_WORK / work_per_step, 256) // 1


def iidt(task: Task, settings: Settings, crew: Crew) -> Anytime[Node]:
    whole = yield from task.sampling(task.rows, settings.binary, crew)

    def lsid3(rows: Ints, r: int, seed: int) -> Working[Grown]:
        sample = whole if len(rows) == len(task.rows) else (yield from task.sampling(rows, settings.binary, crew))
        # r cuts are drawn for a numeric attribute, so that it gets the same effort as any other.
        return (yield from grow_lsid3(sample, Sampling(r, most_tests=1), seed, crew))

    def greedy(rows: Ints, _path: Path) -> Working[Node]:
        return (yield from (yield from lsid3(rows, 0, 0)).decoding(task.costs))

    def rebuild(root: Node, path: Path, r: int, attempt: int) -> Working[Node | None]:
        grown = yield from lsid3(rows_at(root, path, task.table, task.rows), r, settings.seed_for(attempt))
        if settings.learner == "sequenced":
            return (yield from grown.decoding(task.costs))
        if settings.judge == "size":
            return (yield from grown.decoding(task.costs)) if _is_smaller(grown, root.at(path)) else None
        assert task.validation is not None
        held_out, new = rows_at(root, path, task.validation), (yield from grown.decoding(task.costs))
        old_score, new_score = (_weight_of_hits(node, task.validation, held_out) for node in (root.at(path), new))
        return new if new_score > old_score else None

    start = yield from regrow(task, lambda node: not node.children, greedy)
    described = whole.data.attributes
    n_values = np.where(described["form"] == BY_CATEGORY, described["n_codes"], 2)
    granularity = 1 if settings.learner == "sequenced" else settings.granularity
    schedule = Schedule(granularity, len(described), int(min(n_values, default=2)))
    steps = _default_steps(whole, start) if settings.seconds is None else math.inf
    yield from improve(start, schedule, rebuild, steps if settings.steps is None else settings.steps)


def _weight_of_hits(root: Node, table: Table, rows: Ints) -> float:
    return accuracy(root, table, rows).weighted_share if len(rows) else 0.0


def _is_smaller(new: Grown, old: Node) -> bool:
    """Fewer errors count before size."""
    if math.isclose(new.errors, old.errors, abs_tol=1e-9):
        return new.n_leaves < old.n_leaves
    return new.errors < old.errors
