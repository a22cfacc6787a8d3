"""Opening tables, and importing and exporting trees, with the questions that go with that."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QProgressDialog, QWidget

from learners.errors import InputError
from learners.models import Model
from learners.rules import RuleList
from learners.tree import Tree
from pbc_app.files.adoption import fits
from pbc_app.files.tables import Sheet, read_sheet
from pbc_app.files.tree_files import load_tree, save_model
from pbc_app.files.writing import check_destination
from pbc_app.model.dataset import Source
from pbc_app.model.jobs import Job
from pbc_app.model.opening import open_workspace
from pbc_app.model.workspace import Workspace
from pbc_app.ui.dialogs.choosers import JSON, TABLES, choose_file, choose_json_destination
from pbc_app.ui.dialogs.messages import ask_about_unsaved, show_error
from pbc_app.ui.dialogs.open_dialog import OpenDialog
from pbc_app.ui.widgets.basics import configured


class Documents(QObject):
    opened = Signal(object)
    told = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.workspace: Workspace | None = None
        self._tree_path: Path | None = None

    def _in_background[T](
        self, work: Callable[[], T], done: Callable[[T], None], failed: Callable[[Exception], None] | None = None
    ) -> None:
        job = Job.calling(work)
        progress = configured(QProgressDialog("Opening…", "Cancel", 0, 0, self._window), modal=True)
        progress.setWindowTitle("PBC")
        progress.setMinimumDuration(300)
        progress.setValue(0)
        clock = QTimer(progress, interval=10)

        def poll() -> None:
            was_canceled = progress.wasCanceled()
            if job.is_running and not was_canceled:
                return
            clock.stop()
            progress.reset()
            progress.deleteLater()
            if was_canceled:
                return
            if job.error is None:
                done(job.take_results()[0])
            elif failed is not None and isinstance(job.error, InputError):
                failed(job.error)
            else:
                show_error(self._window, job.error)

        clock.timeout.connect(poll)
        clock.start()

    def choose_table(self) -> None:
        if path := choose_file(self._window, "Open table", TABLES):
            self.open(Source(path), ask=True)

    def change_target_and_rows(self) -> None:
        assert self.workspace is not None
        self.open(self.workspace.dataset.source, ask=True)

    def open(self, source: Source, ask: bool = False) -> None:
        """Asks for target and rows if `ask` is set, or if the table cannot be opened as `source` says."""
        self._in_background(
            lambda: read_sheet(source.path), lambda sheet: (self._ask if ask else self._load)(source, sheet)
        )

    def _ask(self, source: Source, sheet: Sheet, problem: str = "") -> None:
        dialog = OpenDialog(self._window, source, sheet, problem)
        dialog.accepted.connect(lambda: self._load(dialog.source, sheet))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _load(self, source: Source, sheet: Sheet) -> None:
        self._in_background(
            lambda: open_workspace(source, sheet), self._replace, lambda error: self._ask(source, sheet, str(error))
        )

    def _replace(self, workspace: Workspace) -> None:
        if self.may_discard():
            self.workspace, self._tree_path = workspace, None
            self.opened.emit(workspace)

    def may_discard(self) -> bool:
        if self.workspace is None or not self.workspace.is_unsaved:
            return True
        answer = ask_about_unsaved(self._window)
        return (
            self.export_tree()
            if answer == QMessageBox.StandardButton.Save
            else answer == QMessageBox.StandardButton.Discard
        )

    def import_tree(self) -> None:
        if path := choose_file(self._window, "Import tree", JSON):
            self._in_background(lambda: load_tree(path), self._adopt)

    def _adopt(self, tree: Tree) -> None:
        assert self.workspace is not None
        if not fits(tree, self.workspace.table):
            source = replace(self.workspace.dataset.source, target=tree.target)
            self._in_background(lambda: open_workspace(source, tree=tree), self._replace)
        elif self.may_discard():
            self.workspace.import_tree(tree)

    def export_tree(self) -> bool:
        assert self.workspace is not None
        path = self._export(self.workspace.tree, "tree", self._tree_path)
        if path is not None:
            self._tree_path = path
            self.workspace.mark_saved()
        return path is not None

    def export_rules(self, rules: RuleList) -> None:
        self._export(rules, "rules", None)

    def _export(self, model: Model, noun: str, last_path: Path | None) -> Path | None:
        assert self.workspace is not None
        source = self.workspace.dataset.source
        suggested = last_path or Path(f"{source.path.name.split('.')[0]}-{noun}.json")
        if (path := choose_json_destination(self._window, f"Export {noun}", suggested)) is None:
            return None
        try:
            check_destination(path, [source.path, source.test_path])
            save_model(path, model)
        except InputError as error:
            show_error(self._window, error)
            return None
        self.told.emit(f"Exported the {noun} to {path.name}.")
        return path
