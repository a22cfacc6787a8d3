"""Where a command's results and notes go."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from pbc_app.files.writing import atomic_file, check_destination


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


def destination(path: Path | None, *inputs: Path) -> AbstractContextManager[BinaryIO]:
    """Standard output, or a file that is written whole or not at all."""
    if path is None:
        return nullcontext(sys.stdout.buffer)
    check_destination(path, inputs)
    return atomic_file(path)
