"""A question to the machine about one node. Its answers hold only while that node and its rows stay the same."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np

from learners.counting import recount
from learners.crew import Anytime
from learners.routing import rows_at
from learners.task import Task
from learners.tree import Node, Path
from pbc_app.model.jobs import Job
from pbc_app.model.workspace import Workspace


class Subject:
    """The node that was selected when the question was asked."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._step, self._path = workspace.history.current, workspace.path
        self._node, self._table, self._rows = workspace.node, workspace.table, workspace.data.rows

    @cached_property
    def task(self) -> Task:
        """Slow on a large table, so it is first asked for in the background."""
        tree, validation = self._step.tree, self._workspace.dataset.validation
        if validation is not None:
            validation = validation.take(rows_at(tree.root, self._path, validation))
            validation = validation.weighted_by_class(tree.class_weights)
        start = self._node if self._step.is_counted else recount(self._node, self._table, self._rows, relabel=False)
        return Task(self._table, self._rows, start, None, validation, tree.costs)

    def locate(self, same_subtree: bool = True) -> Path | None:
        """Where the node is now; None if it is gone, has other rows or costs or, if that matters, another subtree."""
        tree, asked = self._workspace.tree, self._step.tree
        if (tree.costs, tree.class_weights) != (asked.costs, asked.class_weights):
            return None
        path = find_node(tree.root, self._node.id, self._path)
        if path is None:
            return None
        has_same_way = path == self._path and all(
            tree.root.at(path[:depth]).split == asked.root.at(path[:depth]).split for depth in range(len(path))
        )
        if not has_same_way and not np.array_equal(rows_at(tree.root, path, self._table), self._rows):
            return None
        return path if not same_subtree or _is_alike(tree.root.at(path), self._node) else None


def find_node(root: Node, node_id: int | None, likely: Path) -> Path | None:
    """The path of the node with that id, which is looked for at `likely` first."""
    with suppress(IndexError):
        if root.at(likely).id == node_id:
            return likely
    return next((path for path, node in root.walk() if node.id == node_id), None)


def _is_alike(first: Node, second: Node) -> bool:
    def outline(root: Node) -> list[object]:
        return [(node.split, node.label, node.lock, node.note) for node in root.nodes()]

    return first is second or outline(first) == outline(second)


class Inquiry[T]:
    """Runs `ask(task)` in the background and gathers its answers."""

    def __init__(self, subject: Subject, ask: Callable[[Task], Anytime[T]]) -> None:
        self.subject = subject
        self.answer: T | None = None
        self.is_running = True

        def answers() -> Anytime[T]:
            yield from ask(subject.task)

        self._job = Job(answers())

    @property
    def error(self) -> Exception | None:
        return self._job.error

    def poll(self) -> list[T]:
        """The answers that are new since the last call."""
        if not self.is_running:
            return []
        self.is_running = self._job.is_running
        answers = self._job.take_results()
        self.answer = answers[-1] if answers else self.answer
        return answers

    def stop(self) -> None:
        """Keeps the answers polled so far, without waiting for the thread."""
        self._job.stop()
        self.is_running = False
