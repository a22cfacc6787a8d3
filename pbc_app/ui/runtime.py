"""Settings of the whole process that keep a window quick and lean over hours of work."""

import ctypes
import gc
import platform
import sys

_M_ARENA_MAX = -8


def favour_the_window() -> None:
    # Background threads and the garbage collector must not hold up the window's thread.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        # Each search has new threads, and glibc would keep what they free in a heap for each.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
