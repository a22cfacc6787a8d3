"""Spreads work on blocks or columns over the cores."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

_MOST_THREADS = 8
"""Each has a block in memory, and one thread cannot feed more."""


def in_threads[A, B](function: Callable[[A], B], items: Iterable[A]) -> Generator[B]:
    """Like `map`, but works a few items ahead."""
    n_threads, context = min(os.process_cpu_count() or 1, _MOST_THREADS), copy_context()
    with ThreadPoolExecutor(n_threads, "pbc-reader") as pool:
        yield from pool.map(lambda item: context.copy().run(function, item), items, buffersize=n_threads)
