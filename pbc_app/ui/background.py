"""Runs slow file work off the window's thread, behind a progress dialog."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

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
    job = Job.calling(work)
    progress = configured(QProgressDialog("Opening…", "Cancel", 0, 0, window), modal=True)
    progress.setWindowTitle("PBC")
    progress.setMinimumDuration(300)
    progress.setValue(0)
    clock = QTimer(progress, interval=10)

    def poll() -> None:
        was_canceled = progress.wasCanceled()
        if job.is_running and not was_canceled:
            return
        clock.stop()
        progress.reset()
        progress.deleteLater()
        if was_canceled:
            return
        if job.error is None:
            done(job.take_results()[0])
        elif failed is not None and isinstance(job.error, InputError):
            failed(job.error)
        else:
            show_error(window, job.error)

    clock.timeout.connect(poll)
    clock.start()
