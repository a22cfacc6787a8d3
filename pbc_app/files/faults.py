"""Names the file in every error that reading it causes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from learners.errors import InputError


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
