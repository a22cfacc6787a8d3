"""One piece of background work at a time for a widget. Starting another drops the first."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from learners.crew import Anytime
from pbc_app.model.jobs import Job


class Errand[T]:
    def __init__(self, owner: QWidget, deliver: Callable[[T], object]) -> None:
        self._deliver = deliver
        self._job: Job[T] | None = None
        self._clock = QTimer(owner, interval=4)
        self._clock.timeout.connect(self._poll)

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def start(self, work: Anytime[T]) -> None:
        self.stop()
        self._job = Job(work)
        self._clock.start()

    def call(self, function: Callable[[], T]) -> None:
        self.start(function() for _ in range(1))

    def wait(self, seconds: float | None) -> None:
        """Delivers at once if the work ends in that time."""
        if self._job is not None:
            self._job.wait(seconds)
            self._poll()

    def stop(self) -> None:
        if self._job is not None:
            self._job.stop()
        self._job = None
        self._clock.stop()

    def _poll(self) -> None:
        if (job := self._job) is None:
            return
        if not job.is_running:
            self.stop()
            if job.error is not None:
                raise job.error
        for result in job.take_results()[-1:]:
            self._deliver(result)
