"""Where a command's results and notes go."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from pbc_app.files.writing import atomic_file, check_destination


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


@contextmanager
def progress_line(results: BinaryIO) -> Iterator[Callable[[str], None]]:
    """One line on a terminal that each call replaces. Logs, and a screen that shows the results, get none."""
    is_shown = sys.stderr.isatty() and not results.isatty()

    def show(text: str) -> None:
        if is_shown:
            print(f"\r{text:<60}\r", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


def destination(path: Path | None, *inputs: Path | None) -> AbstractContextManager[BinaryIO]:
    """Standard output, or a file that is written whole or not at all."""
    if path is None:
        return nullcontext(sys.stdout.buffer)
    check_destination(path, inputs)
    return atomic_file(path)
