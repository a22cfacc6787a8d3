"""Settings of the whole process that keep a window quick and lean over hours of work."""

import ctypes
import gc
import platform
import sys

_M_ARENA_MAX = -8


class _SkipLibraries:
    """A full collection would walk through all that libraries have made on import, which takes a tenth of a second."""

    def __init__(self) -> None:
        self.n_modules = 0

    def __call__(self, phase: str, _facts: dict[str, int]) -> None:
        if phase == "stop" and len(sys.modules) > self.n_modules:
            self.n_modules = len(sys.modules)
            gc.freeze()


_skip_libraries = _SkipLibraries()


def release_closed_table() -> None:
    """Its panels and workspace refer to each other, and may have been frozen along with a library."""
    gc.unfreeze()
    _skip_libraries.n_modules = 0
    gc.collect()


def favour_the_window() -> None:
    # The window's thread waits this long after each of its many calls into Qt, if another thread is running Python.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    gc.set_threshold(10_000)
    gc.callbacks.append(_skip_libraries)
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        # Each search has new threads, and glibc would keep what they free in a heap for each.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
