"""How work on very many rows or nodes is paced, so that it holds up neither Stop nor the window."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NODES_AT_A_TIME = 4096
ROWS_AT_A_TIME = 2_000_000
"""Either takes about a hundredth of a second."""
ROWS_PACED_FROM = 10_000
"""A pass over fewer rows is too short to yield after."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making a tree's nodes. They form no cycles, yet would set off one full garbage collection after another."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
