"""Background work of which only the latest request matters."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from learners.crew import Anytime
from learners.errors import InputError
from learners.tree import Tree
from pbc_app.files.options import without_option_names
from pbc_app.model.jobs import Job
from pbc_app.model.workspace import Workspace
from pbc_app.ui.dialogs.messages import show_error

_QUICK_ROWS, _QUICK_NODES = 50_000, 300


def is_quick(workspace: Workspace) -> bool:
    """Whether sending the rows down the tree takes so few milliseconds that a thread would only add a flicker."""
    return len(workspace.dataset.training) <= _QUICK_ROWS and workspace.tree.root.n_nodes <= _QUICK_NODES


class Latest(QObject):
    """Runs one job at a time. A new request stops the one before, whose results are then dropped.

    Unless it `is_urgent`, a job starts only after the window has been repainted.
    """

    def __init__(self, panel: QWidget, is_urgent: bool = False) -> None:
        super().__init__(panel)
        self._panel, self._is_urgent = panel, is_urgent
        self._job: Job[Any] | None = None
        self._waiting: Anytime[Any] | None = None
        self._receive: Callable[[Any], object] | None = None
        self._ended: Callable[[], object] | None = None
        self._clock = QTimer(self, interval=2 if is_urgent else 10)
        self._clock.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._receive is not None

    def start[T](
        self, steps: Anytime[T], receive: Callable[[T], object], ended: Callable[[], object] | None = None
    ) -> None:
        """`ended` is called after the last result or an error, unless the job is stopped first."""
        self.stop()
        self._waiting, self._receive, self._ended = steps, receive, ended
        self._clock.start()
        if self._is_urgent:
            self._poll()

    def call[T](self, work: Callable[[], T], receive: Callable[[T], object], at_once: bool = False) -> None:
        def once() -> Anytime[T]:
            yield work()

        if at_once:
            self.stop()
            receive(work())
        else:
            self.start(once(), receive)

    def edit(self, workspace: Workspace, title: str, change: Callable[[Tree], Tree], keeps_place: bool = True) -> None:
        """One undo step whose tree is made in the background, and made again if there is another edit meanwhile."""
        before = workspace.tree

        def apply(tree: Tree) -> None:
            if workspace.tree is before:
                workspace.edit(title, tree, workspace.path if keeps_place else ())
            else:
                self.edit(workspace, title, change, keeps_place)

        self.call(lambda: change(before), apply, at_once=keeps_place and is_quick(workspace))

    def stop(self) -> None:
        if self._job is not None:
            self._job.stop()
        self._waiting = self._receive = self._ended = None

    def _poll(self) -> None:
        job, receive, ended = self._job, self._receive, self._ended
        is_running = job is not None and job.is_running
        if self._waiting is not None:
            if not is_running:
                self._job, self._waiting = Job(self._waiting), None
            return
        if not is_running:
            self._clock.stop()
            self._job = self._receive = self._ended = None
        if job is None or receive is None:
            return
        for result in job.take_results():
            receive(result)
        if not is_running:
            if ended is not None:
                ended()
            if job.error is not None:
                is_own = isinstance(job.error, InputError)
                show_error(self._panel, InputError(without_option_names(str(job.error))) if is_own else job.error)
