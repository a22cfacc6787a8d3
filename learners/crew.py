"""Runs kernels on threads, in a way that lets a generator stay responsive and be stopped at once."""

import os
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from typing import Self

import numpy as np

from learners.arrays import Ints
from learners.kernels.control import STOP

type Working[T] = Generator[None, None, T]
"""A computation that yields while it works and then returns its result. Closing it stops it."""

type Anytime[T] = Generator[T | None]
"""Yields each better result, and None while there is nothing new. Closing it stops it."""

HEARTBEAT_SECONDS = 0.02


class Crew:
    """`n_jobs` threads: None is one, -1 is one for each core, -2 is all cores but one."""

    def __init__(self, n_jobs: int | None = None) -> None:
        n_jobs = n_jobs or 1
        self.size = max(1, n_jobs if n_jobs > 0 else (os.process_cpu_count() or 1) + 1 + n_jobs)
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown()

    def run[T](self, task: Callable[[int, Ints], T], brief: bool = False, hands: int = 0) -> Working[list[T]]:
        """Calls `task(hand, control)` on `hands` threads (default: all), or just once, here, if it is `brief`."""
        control = np.zeros(2, np.int64)
        if brief:
            return [task(0, control)]
        self._pool = self._pool or ThreadPoolExecutor(self.size, thread_name_prefix="pbc-learner")
        futures = [self._pool.submit(task, hand, control) for hand in range(hands or self.size)]
        try:
            while wait(futures, HEARTBEAT_SECONDS).not_done:
                yield
        finally:
            control[STOP] = 1
            wait(futures)
        return [future.result() for future in futures]

    def map[S, T](self, task: Callable[[S, int, Ints], T], items: Sequence[S], brief: bool = False) -> Working[list[T]]:
        """`task(item, hand, control)` for each item, on whichever thread is free."""
        if brief or not items:
            return [task(item, 0, np.zeros(2, np.int64)) for item in items]
        numbers, results = iter(range(len(items))), dict[int, T]()

        def work(hand: int, control: Ints) -> None:
            for number in numbers:
                if not control[STOP]:
                    results[number] = task(items[number], hand, control)

        yield from self.run(work, hands=min(self.size, len(items)))
        return [results[number] for number in range(len(items))]


def finish[T](work: Working[T]) -> T:
    """Runs `work` to its end."""
    with closing(work):
        while True:
            try:
                next(work)
            except StopIteration as end:
                result: T = end.value
                return result


def within[T](seconds: float | None, results: Anytime[T]) -> Anytime[T]:
    """`results` until the time is up, but never stopped before the first one. Its clock starts with it."""
    deadline = time.monotonic() + (np.inf if seconds is None else seconds)
    any_result = False
    with closing(results):
        for result in results:
            yield result
            any_result |= result is not None
            if any_result and time.monotonic() >= deadline:
                return


def outcome[T](results: Anytime[T]) -> Working[T]:
    """The final one of `results`."""
    final = None
    with closing(results):
        for result in results:
            final = final if result is None else result
            yield
    assert final is not None
    return final


def last[T](results: Anytime[T]) -> T:
    return finish(outcome(results))
