"""Lets whoever waits for slow work see how far it has come, and stop it."""

from collections.abc import Callable
from contextvars import ContextVar


class Cancelled(Exception):
    """Ends work that nobody waits for any more."""


class Watch:
    """One thread runs the work, while another reads `text` and `share` and may cancel it."""

    def __init__(self) -> None:
        self.text, self.share, self.is_cancelled = "", 0.0, False

    def run[T](self, work: Callable[[], T]) -> T:
        with _watch.set(self):
            return work()

    def cancel(self) -> None:
        self.is_cancelled = True


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)

SURVEYED, READ, TYPED, LOADED = 0.1, 0.6, 0.7, 0.8
"""Roughly how much of opening a table is done after each stage."""


def report(text: str, share: float) -> None:
    """Work that has been cancelled ends here."""
    if (watch := _watch.get()) is not None:
        if watch.is_cancelled:
            raise Cancelled
        watch.text, watch.share = text, max(share, watch.share)
