"""Reads the table that the command line names while the window's own code is still being loaded."""

import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

from pbc_app.files.options import Layout
from pbc_app.files.progress import Cancelled, Watch, report
from pbc_app.files.sheets import Sheet, read_sheet

_POLL_SECONDS = 0.02
_begun: dict[tuple[Path, Layout], tuple[Future[Sheet], Watch]] = {}


@contextmanager
def reading_ahead(path: Path, layout: Layout) -> Iterator[None]:
    watch = Watch()
    sys.setswitchinterval(0.0005)  # The reader would wait for the importing thread after every call.
    with ThreadPoolExecutor(1, "pbc-reader") as pool:
        _begun[path.absolute(), layout] = pool.submit(watch.run, lambda: read_sheet(path.absolute(), layout)), watch
        try:
            yield
        finally:
            drop_head_start()


def drop_head_start() -> None:
    while _begun:
        _begun.popitem()[1][1].cancel()


def sheet_at(path: Path, layout: Layout) -> Sheet:
    """Reads the file, or waits for the reading that has begun."""
    if (begun := _begun.pop((path, layout), None)) is None:
        return read_sheet(path, layout)
    reading, watch = begun
    try:
        while wait([reading], _POLL_SECONDS).not_done:
            report(watch.text, watch.share)
    except Cancelled:
        watch.cancel()
        raise
    return reading.result()
