"""A process's peak memory, sampled so that it is measured alike on every system."""

import threading
from collections.abc import Callable
from contextlib import suppress

import psutil

_INTERVAL_SECONDS = 0.005


def peak_megabytes(process: psutil.Process, work: Callable[[], object]) -> float:
    """The most that `process` holds while `work` runs."""
    done, samples = threading.Event(), [0]

    def sample() -> None:
        with suppress(psutil.NoSuchProcess):
            while not done.is_set():
                samples.append(process.memory_info().rss)
                done.wait(_INTERVAL_SECONDS)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        work()
    finally:
        done.set()
        sampler.join()
    return max(samples) / 1e6
