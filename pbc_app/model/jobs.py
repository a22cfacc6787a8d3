"""Runs a generator on a thread of its own. The window polls it; the thread touches nothing else."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing

from learners.crew import Anytime


class Job[T]:
    def __init__(self, results: Anytime[T]) -> None:
        self.error: Exception | None = None
        self._results: deque[T] = deque()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(results,), name="pbc-job", daemon=True)
        self._thread.start()

    @classmethod
    def calling(cls, function: Callable[[], T]) -> Job[T]:
        def once() -> Anytime[T]:
            yield function()

        return cls(once())

    def _run(self, results: Anytime[T]) -> None:
        try:
            with closing(results):
                for result in results:
                    if result is not None:
                        self._results.append(result)
                    if self._stop.is_set():
                        return
                    time.sleep(0)  # Hands the interpreter to the window, should it be waiting.
        except Exception as error:
            self.error = error

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def take_results(self) -> list[T]:
        return [self._results.popleft() for _ in range(len(self._results))]

    def stop(self) -> None:
        """Returns at once; the thread ends at the generator's next yield."""
        self._stop.set()
