"""The decorators that compile every kernel, and where the compiled code is kept."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.extending import register_jitable
from platformdirs import user_cache_path

# Without numba's runtime, passing an array costs no reference count, and allocating fails to compile.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def cache_folder() -> Path:
    """Named after all kernel sources, because numba itself misses a change to a callee in another file."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {__file__}".encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return user_cache_path("pbc", appauthor=False) / f"kernels-{digest.hexdigest()[:16]}"


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compiles a function that Python calls, on first use."""
    shared_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        return cast("F", numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = shared_folder


def is_cached(function: Callable[..., Any]) -> bool:
    """Whether a kernel has been compiled on this machine."""
    return any(cache_folder().glob(f"*/*.{function.__name__}-*.nbc"))


def routine[F: Callable[..., Any]](function: F) -> F:
    """Marks a function that only kernels call."""
    return cast("F", register_jitable(**_OPTIONS)(function))


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A routine that is called so often that passing its arrays would cost more than its work."""
    return cast("F", register_jitable(forceinline=True, **_OPTIONS)(function))
