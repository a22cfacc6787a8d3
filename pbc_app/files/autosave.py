"""Autosave files. Each belongs to the window that holds its lock, which the system frees when a process dies."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

lazy from filelock import FileLock

from learners.errors import InputError
from pbc_app.files.projects import SUFFIX, Project, save_project
from pbc_app.files.user_state import state_folder


class Autosave:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or state_folder() / "autosave" / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock: FileLock | None = None

    def claim(self) -> None:
        """Raises OSError if another window has it."""
        if self._lock is None:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)
            lock.acquire(blocking=False)
            self._lock = lock

    def write(self, project: Project) -> None:
        try:
            self.claim()
        except OSError as error:
            raise InputError(f"Cannot write in {self.path.parent}: {error.strerror or error}.") from error
        save_project(self.path, project)

    def release(self) -> None:
        """Leaves the file for a later start."""
        if self._lock is not None:
            self._lock.release()
            self._lock = None

    def discard(self) -> None:
        with suppress(OSError):  # At worst, saved work is offered once more.
            self.path.unlink(missing_ok=True)
            self.release()
            self.path.with_suffix(".lock").unlink(missing_ok=True)


def abandoned_autosaves() -> Iterator[Autosave]:
    """Those whose window is gone, latest first. Each comes claimed, so that no other window offers it too."""
    written = {}
    for path in (state_folder() / "autosave").glob(f"*{SUFFIX}"):
        with suppress(OSError):
            written[path] = path.stat().st_mtime
    for path in sorted(written, key=written.__getitem__, reverse=True):
        autosave = Autosave(path)
        try:
            autosave.claim()
        except OSError:
            continue
        if path.exists():
            yield autosave
        else:
            autosave.discard()
