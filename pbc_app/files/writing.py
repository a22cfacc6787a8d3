"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from learners.errors import InputError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` once it is complete. On any failure the old file stays."""
    destination = path.resolve()
    draft = destination.with_name(f".pbc-{secrets.token_hex(6)}.tmp")
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            with path.open("wb") as stream:
                yield stream
            return
        if destination.exists() and not os.access(destination, os.W_OK):
            raise PermissionError("the file is read-only")
        with draft.open("xb") as stream:
            if destination.exists():
                shutil.copymode(destination, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(destination)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as stream:
        stream.write(text.encode())


def check_destination(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuses, before any long work, a destination that is one of the inputs or has no folder."""
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and any(source and source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is an input, and will not be overwritten. Choose another name.")
