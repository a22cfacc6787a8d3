"""What the machine offers in place of a subtree, measured the same way as the subtree itself."""

import time
from contextlib import closing
from dataclasses import dataclass, replace

from learners.catalogue import learn, rehearse
from learners.crew import Anytime
from learners.pruning.error_based import prune_error_based
from learners.scoring import Accuracy, accuracy
from learners.settings import Settings
from learners.task import Task
from learners.tree import Node


@dataclass(frozen=True)
class Progress:
    seconds: float
    root: Node


@dataclass(frozen=True)
class Scored:
    """A subtree with its accuracy on the rows that reach it."""

    root: Node
    training: Accuracy
    validation: Accuracy | None

    @classmethod
    def on(cls, task: Task, root: Node) -> Scored:
        validation = accuracy(root, task.validation) if task.validation else None
        return cls(root, accuracy(root, task.table, task.rows), validation)


@dataclass(frozen=True)
class Proposal:
    current: Scored
    unpruned: Scored
    pruned: Scored

    def choice(self, pruned: bool) -> Scored:
        return self.pruned if pruned else self.unpruned


def search(task: Task, settings: Settings) -> Anytime[Progress]:
    rehearse(settings)
    started = time.monotonic()
    with closing(learn(task, settings)) as results:
        for root in results:
            yield None if root is None else Progress(time.monotonic() - started, root)


def review(task: Task, found: Node, was_freed: bool) -> Anytime[Proposal]:
    pruned = yield from prune_error_based(replace(task, start=found))
    offers = [_relocked(root, task.start) if was_freed else root for root in (found, pruned)]
    yield Proposal(*(Scored.on(task, root) for root in (task.start, *offers)))


def _relocked(root: Node, original: Node) -> Node:
    """Locks were lifted for one run only: what came through it unchanged gets its lock back."""
    locked = {node.id: node for node in original.nodes() if node.lock}

    def relock(_: int, node: Node, children: tuple[Node, ...]) -> Node:
        old = locked.get(node.id)
        is_same = old is not None and old.split == node.split and (children or old.label == node.label)
        return replace(node, children=children, lock=old.lock if old and is_same else None)

    return root.rebuilt(relock)
