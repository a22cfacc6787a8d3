"""Runs slow file work off the window's thread, behind a progress dialog."""

from collections import deque
from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from learners.crew import Anytime
from learners.errors import InputError
from pbc_app.files.progress import Watch
from pbc_app.model.jobs import Job
from pbc_app.ui.dialogs.messages import show_error
from pbc_app.ui.widgets.basics import configured, label


def in_background[T](
    window: QWidget,
    work: Callable[[], T],
    done: Callable[[T], None],
    failed: Callable[[InputError], None] | None = None,
) -> None:
    """`work` tells how far it has come, and ends if cancelled, whenever it calls `report`."""
    watch = Watch()
    job = Job.calling(lambda: watch.run(work))
    _follow(window, "Opening…", job, done, failed, lambda _: (watch.text, watch.share), watch.cancel)


def with_progress[T](
    window: QWidget,
    title: str,
    steps: Anytime[T],
    done: Callable[[T], None],
    failed: Callable[[InputError], None] | None = None,
    describe: Callable[[T], tuple[str, float]] | None = None,
) -> None:
    """`done` gets the last of `steps`. `describe` turns each into a line of text and the share that is done."""
    job = Job(steps)

    def status(latest: Sequence[T]) -> tuple[str, float]:
        return describe(latest[0]) if describe and latest else ("", 0)

    _follow(window, title, job, done, failed, status, job.stop)


def _follow[T](
    window: QWidget,
    title: str,
    job: Job[T],
    done: Callable[[T], None],
    failed: Callable[[InputError], None] | None,
    status: Callable[[Sequence[T]], tuple[str, float]],
    stop: Callable[[], None],
) -> None:
    latest: deque[T] = deque(maxlen=1)
    progress = configured(QProgressDialog(title, "Cancel", 0, 0, window), modal=True, minimumWidth=340)
    bar = configured(QProgressBar(), maximum=0)
    progress.setBar(bar)
    progress.setLabel(label(title))
    progress.setWindowTitle("PBC")
    progress.setMinimumDuration(300)
    progress.setValue(0)
    clock = QTimer(progress, interval=10)

    def poll() -> None:
        was_canceled, is_running = progress.wasCanceled(), job.is_running
        latest.extend(job.take_results())
        if is_running and not was_canceled:
            text, share = status(latest)
            if text:
                progress.setLabelText(text)
                # The dialog's own setValue would process events, and so call this again.
                configured(bar, maximum=100, value=int(100 * share))
            return
        clock.stop()
        progress.reset()
        progress.deleteLater()
        if was_canceled:
            stop()
            return
        if job.error is None:
            done(latest[0])
        elif failed is not None and isinstance(job.error, InputError):
            failed(job.error)
        else:
            show_error(window, job.error)

    clock.timeout.connect(poll)
    clock.start()
