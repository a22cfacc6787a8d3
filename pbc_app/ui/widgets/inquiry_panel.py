"""What the panels that ask the machine share: polling, stopping, errors, and dropping stale answers."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from learners.conditions import path_texts
from learners.crew import Anytime
from learners.task import Task
from pbc_app.model.compiler import Compiler
from pbc_app.model.inquiry import Inquiry, Subject
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.dialogs.messages import show_error
from pbc_app.ui.widgets.basics import label

_POLL_MILLISECONDS = 50
PREPARING = "Preparing the learners. This takes about half a minute, on the first start only."


class InquiryPanel[T](QWidget):
    """`needs_same_subtree` says whether an edit below the node makes the answers stale."""

    needs_same_subtree = True

    def __init__(self, workspace: Workspace, compiler: Compiler) -> None:
        super().__init__()
        self.workspace, self.compiler = workspace, compiler
        self.inquiry: Inquiry[T] | None = None
        self.subject_text = ""
        self.status = label(wrap=True)
        self._clock = QTimer(self, interval=_POLL_MILLISECONDS)
        self._clock.timeout.connect(self._poll)
        workspace.subscribe(Change.TREE, self._drop_if_stale)

    @property
    def answer(self) -> T | None:
        return None if self.inquiry is None else self.inquiry.answer

    @property
    def is_running(self) -> bool:
        return self.inquiry is not None and self.inquiry.is_running

    def ask(
        self, question: Callable[[Task], Anytime[T]], subject: Subject | None = None, needs_all_kernels: bool = False
    ) -> None:
        """Starts `question` in the background, about `subject` or else the selected node."""

        def when_ready(task: Task) -> Anytime[T]:
            yield from self.compiler.wait(needs_all_kernels)
            yield from question(task)

        if self.inquiry is not None:
            self.inquiry.stop()
        if subject is None:
            conditions = path_texts(self.workspace.tree, self.workspace.path)
            self.subject_text = f"the node {conditions[-1]}" if conditions else "the root"
        self.inquiry = Inquiry(subject or Subject(self.workspace), when_ready)
        self._clock.start()
        self.refresh()

    def stop(self) -> None:
        if self.inquiry is not None and self.inquiry.is_running:
            self._poll(then_stop=True)

    def forget(self, reason: str = "") -> None:
        if self.inquiry is not None:
            self.inquiry.stop()
        self.inquiry = None
        self._clock.stop()
        self.refresh()
        if reason:
            self.status.setText(reason)

    def _poll(self, then_stop: bool = False) -> None:
        inquiry = self.inquiry
        assert inquiry is not None
        for answer in inquiry.poll():
            self.receive(answer)
        if then_stop:
            inquiry.stop()
        if inquiry.error is not None:
            self.forget("The search failed. Your tree is as you left it.")
            show_error(self, inquiry.error)
            return
        if not inquiry.is_running:
            self._clock.stop()
            self.conclude(inquiry)
        self.refresh()

    def _drop_if_stale(self) -> None:
        if self.inquiry is not None and self.inquiry.subject.locate(self.needs_same_subtree) is None:
            self.forget(f"The answer about {self.subject_text} was dropped, as that part of the tree has changed.")

    def receive(self, answer: T) -> None:
        """Called with each new answer."""

    def conclude(self, inquiry: Inquiry[T]) -> None:
        """Called when an inquiry has ended or was stopped."""

    def refresh(self) -> None:
        """Brings the widgets up to date."""
