"""What the machine offers in place of a subtree, measured the same way as the subtree itself."""

import time
from contextlib import closing
from dataclasses import dataclass, replace
from enum import Enum

from learners.catalogue import learn, rehearse
from learners.compact.frontier import Offer
from learners.compact.search import compact_offers
from learners.crew import Anytime, Crew, within
from learners.pruning.error_based import prune_error_based
from learners.scoring import Accuracy, accuracy
from learners.settings import Settings
from learners.stakes import Stakes
from learners.task import Task
from learners.tree import Node


@dataclass(frozen=True)
class Scored:
    """A subtree with its accuracy on the rows that reach it."""

    root: Node
    training: Accuracy
    validation: Accuracy | None

    @classmethod
    def on(cls, task: Task, root: Node) -> Scored:
        validation = accuracy(root, task.validation, costs=task.costs) if task.validation else None
        return cls(root, accuracy(root, task.table, task.rows, task.costs), validation)


class Freedom(Enum):
    """What one run may do to the locked parts."""

    KEEP = "Keep my splits"
    TUNE = "Keep my attributes, tune their cuts"
    REPLACE = "May replace my splits"

    def applied_to(self, task: Task) -> Task:
        return task if self is Freedom.KEEP else task.with_tunable_cuts() if self is Freedom.TUNE else task.freed()


@dataclass(frozen=True)
class Progress:
    """`best` is the learner's own choice. The compact search has `others` too: its best tree of each size."""

    seconds: float
    current: Scored
    best: Scored
    others: tuple[Scored, ...] = ()
    pruned: Scored | None = None


def search(task: Task, settings: Settings, freedom: Freedom, attributes: frozenset[str] | None) -> Anytime[Progress]:
    rehearse(settings)
    started, current, scored = time.monotonic(), Scored.on(task, task.start), dict[Node, Scored]()
    asked = replace(freedom.applied_to(task), attributes=attributes)
    with Crew(settings.n_jobs) as crew, closing(_offers(asked, settings, crew)) as offers:
        for offer in offers:
            if offer is None:
                yield None
                continue
            roots = (offer.best, *offer.trees)
            scored = {root: scored.get(root) or Scored.on(task, _relocked(root, task.start)) for root in roots}
            yield Progress(
                time.monotonic() - started, current, scored[offer.best], tuple(map(scored.__getitem__, offer.trees))
            )


def _offers(task: Task, settings: Settings, crew: Crew) -> Anytime[Offer]:
    if settings.learner == "compact" and len(task.rows):
        yield from within(settings.seconds, compact_offers(task, settings, crew))
        return
    stakes = Stakes(task)
    with closing(learn(stakes.task, settings)) as roots:
        for root in roots:
            yield None if root is None else Offer(stakes.restored(root), (), 0.0)


def with_pruning(task: Task, freedom: Freedom, progress: Progress) -> Anytime[Progress]:
    stakes = Stakes(freedom.applied_to(replace(task, start=progress.best.root)))
    pruned = stakes.restored((yield from prune_error_based(stakes.task)))
    yield replace(progress, pruned=Scored.on(task, _relocked(pruned, task.start)))


def _relocked(root: Node, original: Node) -> Node:
    """Locks are loosened for one run only: what was kept, or merely tuned, gets its lock back."""
    locked = {node.id: node for node in original.nodes() if node.lock}

    def relock(_: int, node: Node, children: tuple[Node, ...]) -> Node:
        old = locked.get(node.id)
        is_kept = old is not None and (node.lock or (old.split == node.split and (children or old.label == node.label)))
        return replace(node, children=children, lock=old.lock if old and is_kept else None)

    return root.rebuilt(relock) if locked else root


@dataclass(frozen=True)
class Changes:
    """How many splits a proposal keeps, gives other cuts or groups, and adds; and the nodes that it does away with."""

    kept: int
    moved: int
    added: int
    lost: tuple[Node, ...]

    @classmethod
    def between(cls, old: Node, new: Node) -> Changes:
        kept, moved, added, lost, pairs = 0, 0, 0, list[Node](), [(old, new)]
        for before, after in pairs:
            one, other = before.split, after.split
            if one and other and one.attribute == other.attribute and len(before.children) == len(after.children):
                is_same = (one.cuts, one.groups) == (other.cuts, other.groups)
                kept, moved = kept + is_same, moved + (not is_same)
                pairs += zip(before.children, after.children, strict=True)
            else:
                added += sum(bool(node.children) for node in after.nodes())
                lost += before.nodes() if one else []
        return cls(kept, moved, added, tuple(lost))

    def __str__(self) -> str:
        removed = sum(bool(node.children) for node in self.lost)
        return f"Splits: {self.kept:,} kept, {self.moved:,} moved, {removed:,} removed, {self.added:,} new."
