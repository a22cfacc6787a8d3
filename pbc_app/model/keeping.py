"""Keeps a workspace's tree and snapshots safe: in a project file when asked, and in an autosave after every edit."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path

from learners.tree import Tree
from pbc_app.files.autosave import Autosave
from pbc_app.files.projects import Project, save_project
from pbc_app.model.workspace import Change, Workspace

_PATIENCE_SECONDS, _EVERYDAY_NODES = 0.02, 300
"""An everyday tree is on disk before its edit shows. A huge one is finished in the background."""
_REPAINT_SECONDS = 0.15
"""Writing a huge tree keeps the interpreter busy, so the window is left to show the edit first."""


def _stamp(path: Path | None) -> tuple[int, int, int] | None:
    if path is None or not path.exists():
        return None
    facts = path.stat()
    return facts.st_ino, facts.st_mtime_ns, facts.st_size


class Keeper:
    """`path` is the project file, once there is one. `on_failure` is told, from any thread, if autosave fails."""

    def __init__(
        self,
        workspace: Workspace,
        path: Path | None = None,
        differs_from_file: bool = False,
        autosave: Autosave | None = None,
    ) -> None:
        self.workspace, self.path = workspace, path
        self.on_failure: Callable[[BaseException], None] = lambda _: None
        self._differs_from_file = differs_from_file
        self._in_project: Tree = workspace.tree
        self._saved_snapshots = workspace.snapshots
        self._stamp = _stamp(path)
        self._autosave = autosave or Autosave()
        if autosave and self._stamp and self._stamp[1] > autosave.path.stat().st_mtime_ns:
            self._stamp = None  # The project was saved again after this autosave was left behind.
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None
        self._has_failed = self._is_closed = False
        workspace.subscribe(Change.TREE | Change.SNAPSHOTS | Change.SAVED, self._keep)

    @property
    def is_unsaved(self) -> bool:
        if self._differs_from_file or self.workspace.snapshots != self._saved_snapshots:
            return True
        return self.workspace.is_unsaved if self.path is None else self.workspace.tree is not self._in_project

    @property
    def was_saved_by_another(self) -> bool:
        """Whether saving would overwrite what another window or person has put in the project file."""
        return _stamp(self.path) not in (None, self._stamp)

    @property
    def project(self) -> Project:
        data = self.workspace.dataset
        hashes = data.sha256, data.test_sha256, data.training.fingerprint
        return Project(self.workspace.tree, data.source, *hashes, snapshots=self.workspace.snapshots)

    def save(self, path: Path) -> None:
        save_project(path, self.project)
        self.path, self._stamp, self._in_project = path.absolute(), _stamp(path), self.workspace.tree
        self._differs_from_file, self._saved_snapshots = False, self.workspace.snapshots
        self.workspace.mark_saved()

    def note_export(self) -> None:
        """An exported tree is safe too, but holds no snapshots, and leaves a project file as stale as it was."""
        if self.path is None:
            self._differs_from_file = False
            self.workspace.mark_saved()

    def _keep(self) -> None:
        if self._is_closed:
            return
        if self._writing is not None:
            self._writing.cancel()
        project = replace(self.project, autosave_of=self.path) if self.is_unsaved else None
        self._writing = self._writer.submit(self._write, project)
        if self.workspace.tree.root.n_nodes <= _EVERYDAY_NODES:
            wait([self._writing], _PATIENCE_SECONDS)

    def _write(self, project: Project | None) -> None:
        try:
            if project is None:
                self._autosave.discard()
            else:
                time.sleep(_REPAINT_SECONDS if project.tree.root.n_nodes > _EVERYDAY_NODES else 0)
                self._autosave.write(project)
            self._has_failed = False
        except Exception as error:
            if not self._has_failed:
                self.on_failure(error)
            self._has_failed = True

    def flush(self) -> None:
        if self._writing is not None:
            self._writing.result()

    def close(self, keep_autosave: bool = False) -> None:
        """Unless told otherwise, the user has saved the work or chosen to drop it."""
        self._is_closed = True
        self._writer.shutdown()
        if keep_autosave:
            self._autosave.release()
        else:
            self._autosave.discard()
