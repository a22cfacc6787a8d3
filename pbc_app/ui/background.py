"""Runs slow file work off the window's thread, behind a progress dialog."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from learners.crew import Anytime
from learners.errors import InputError
from pbc_app.model.jobs import Job
from pbc_app.ui.dialogs.messages import show_error
from pbc_app.ui.widgets.basics import configured


def in_background[T](
    window: QWidget,
    work: Callable[[], T],
    done: Callable[[T], None],
    failed: Callable[[InputError], None] | None = None,
) -> None:
    _watch(window, "Opening…", Job.calling(work), done, failed)


def with_progress[T](
    window: QWidget,
    title: str,
    steps: Anytime[T],
    done: Callable[[T], None],
    failed: Callable[[InputError], None] | None = None,
    describe: Callable[[T], tuple[str, float]] | None = None,
) -> None:
    """`done` gets the last of `steps`. `describe` turns each into a line of text and the share that is done."""
    _watch(window, title, Job(steps), done, failed, describe)


def _watch[T](
    window: QWidget,
    title: str,
    job: Job[T],
    done: Callable[[T], None],
    failed: Callable[[InputError], None] | None,
    describe: Callable[[T], tuple[str, float]] | None = None,
) -> None:
    latest: deque[T] = deque(maxlen=1)
    progress = configured(QProgressDialog(title, "Cancel", 0, 0, window), modal=True, minimumWidth=340)
    bar = configured(QProgressBar(), maximum=0)
    progress.setBar(bar)
    progress.setWindowTitle("PBC")
    progress.setMinimumDuration(300)
    progress.setValue(0)
    clock = QTimer(progress, interval=10)

    def poll() -> None:
        was_canceled, is_running = progress.wasCanceled(), job.is_running
        latest.extend(job.take_results())
        if is_running and not was_canceled:
            if describe and latest:
                text, share = describe(latest[0])
                progress.setLabelText(text)
                # The dialog's own setValue would process events, and so call this again.
                configured(bar, maximum=100, value=int(100 * share))
            return
        clock.stop()
        progress.reset()
        progress.deleteLater()
        if was_canceled:
            job.stop()
            return
        if job.error is None:
            done(latest[0])
        elif failed is not None and isinstance(job.error, InputError):
            failed(job.error)
        else:
            show_error(window, job.error)

    clock.timeout.connect(poll)
    clock.start()
