"""A question to the machine about one node. Its answers hold only while that node and its rows stay the same."""

from collections.abc import Callable

import numpy as np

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
        self._node = workspace.node
        validation = workspace.dataset.validation and workspace.weighted(workspace.dataset.validation)
        self.task = Task.at(workspace.counted_tree, workspace.path, workspace.table, validation)

    def locate(self, same_subtree: bool = True) -> Path | None:
        """Where the node is now; None if it is gone, has other rows or, if that matters, another subtree."""
        root = self._workspace.tree.root
        path = next((path for path, node in root.walk() if node.id == self._node.id), None)
        if (
            path is None
            or self._workspace.table is not self.task.table
            or not np.array_equal(rows_at(root, path, self.task.table), self.task.rows)
        ):
            return None
        return path if not same_subtree or _is_alike(root.at(path), self._node) else None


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
        self._job = Job(ask(subject.task))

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
