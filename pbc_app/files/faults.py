"""Names the file in every error that reading it causes."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from learners.errors import InputError
from pbc_app.files.progress import Cancelled


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled) as error:
        # For as long as the error is shown, its frames would keep the file open and half a table in memory.
        traceback.clear_frames(error.__traceback__)
        if isinstance(error, Cancelled):
            raise
        raise InputError(f"{path.name}: {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
