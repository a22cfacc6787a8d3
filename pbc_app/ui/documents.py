"""Opening tables, projects and trees, with the questions that go with that."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from learners.errors import InputError
from learners.rules import RuleList
from learners.spelling import size_text
from learners.tree import Tree
from pbc_app.files.adoption import fits
from pbc_app.files.autosave import Autosave, abandoned_autosaves
from pbc_app.files.projects import Project, load_project
from pbc_app.files.resources import RESOURCES
from pbc_app.files.tables import Sheet
from pbc_app.files.tree_files import holds_work, load_tree, load_work
from pbc_app.files.user_state import remember
from pbc_app.files.writing import write_text
from pbc_app.model.dataset import Source
from pbc_app.model.head_start import drop_head_start
from pbc_app.model.keeping import Keeper
from pbc_app.model.opening import open_project, open_workspace
from pbc_app.model.workspace import Workspace
from pbc_app.ui.background import in_background
from pbc_app.ui.dialogs.choosers import JSON, PASTED, PROJECTS, TABLES, choose_destination, choose_file
from pbc_app.ui.dialogs.messages import ask, show_error
from pbc_app.ui.saving import Saver, write_chosen
lazy from pbc_app.ui.dialogs.open_dialog import OpenDialog
lazy from pbc_app.ui.dialogs.tree_dialog import TreeDialog
lazy from pbc_app.ui.putting_to_use import export_as, score_chosen_file


class Documents(QObject):
    opened = Signal(object)
    told = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.keeper: Keeper | None = None
        self._saver: Saver | None = None

    @property
    def workspace(self) -> Workspace | None:
        return self.keeper.workspace if self.keeper else None

    @property
    def saver(self) -> Saver:
        assert self._saver is not None
        return self._saver

    def export_rules(self, rules: RuleList) -> None:
        self.saver.export(rules, "rules")

    def export_as(self) -> None:
        export_as(self._window, self.saver)

    def score_file(self) -> None:
        score_chosen_file(self._window, self.saver)

    def close(self) -> bool:
        """Whether the user lets the present work go."""
        if self.keeper is None:
            return True
        if not self.saver.may_discard():
            return False
        self.keeper.close()
        return True

    def _show(self, keeper: Keeper) -> None:
        if not self.close():
            keeper.close(keep_autosave=True)
            return
        if self._saver is not None:
            self._saver.deleteLater()
        self.keeper, self._saver = keeper, Saver(self._window, keeper)
        self._saver.told.connect(self.told)
        path = keeper.path or keeper.workspace.dataset.source.path
        if not path.is_relative_to(RESOURCES):
            remember(path)
        self.opened.emit(keeper.workspace)

    # Tables

    def choose(self, projects: bool = False) -> None:
        title, kinds = ("Open project", PROJECTS) if projects else ("Open table", TABLES)
        if path := choose_file(self._window, title, kinds):
            self.open(Source(path), ask=True)

    def change_settings(self) -> None:
        assert self.workspace is not None
        self._preview(self.workspace.dataset.source)

    def paste(self) -> None:
        """A project holds no rows, so pasted ones need a file of their own, in a place that the user knows."""
        text = QApplication.clipboard().text()
        if len(text.strip().splitlines()) < 2:
            show_error(
                self._window, InputError("The clipboard holds no table. Copy the cells with their header first.")
            )
            return
        path = choose_destination(self._window, "Keep the pasted table as", PASTED, Path("pasted.tsv"))
        in_use = [self.workspace.dataset.source.path, self.workspace.dataset.source.test_path] if self.workspace else []
        if write_chosen(self._window, path, lambda path: write_text(path, "\ufeff" + text), in_use) and path:
            self._preview(Source(path))

    def open(self, source: Source, ask: bool = False) -> None:
        """Opens a table, a project or a tree. A table is previewed if `ask` is set, or if it needs an answer."""
        source = replace(source, path=source.path.absolute())
        if holds_work(source.path):
            in_background(self._window, lambda: load_work(source.path), lambda work: self._open_work(work, source.path))
        elif ask and source.path.is_file():
            self._preview(source)
        else:
            self._load(source)

    def _preview(self, source: Source, problem: str = "") -> None:
        dialog = OpenDialog(self._window, source, problem)
        dialog.accepted.connect(lambda: self._load(dialog.source, dialog.sheet))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _load(self, source: Source, sheet: Sheet | None = None) -> None:
        failed = (lambda error: self._preview(source, str(error))) if source.path.is_file() else None
        in_background(self._window, lambda: Keeper(open_workspace(source, sheet)), self._show, failed)

    # Projects and trees

    def _open_work(self, work: Project | Tree, path: Path) -> None:
        if isinstance(work, Project):
            self._open_project(work, path)
        elif self.workspace is not None:
            self._adopt(work)
        else:
            dialog = TreeDialog(self._window, work, path, f"{path.name} is a tree without data.")
            dialog.located.connect(lambda data: self._open_with_tree(Source(data), work))
            dialog.open()

    def _open_project(
        self, project: Project, path: Path | None, was_moved: bool = False, autosave: Autosave | None = None
    ) -> None:
        source = project.source
        lacks_test_file = source.path.is_file() and source.test_path is not None and not source.test_path.is_file()

        def relocate(found: Path) -> None:
            moved = replace(source, test_path=found) if lacks_test_file else replace(source, path=found)
            self._open_project(replace(project, source=moved), path, True, autosave)

        def show_tree_alone(error: InputError) -> None:
            dialog = TreeDialog(self._window, project.tree, path or source.path, str(error))
            dialog.located.connect(relocate)
            if autosave is not None:
                dialog.rejected.connect(autosave.release)
            dialog.open()

        in_background(
            self._window, lambda: open_project(project, path, was_moved, autosave), self._show, show_tree_alone
        )

    def import_tree(self) -> None:
        if path := choose_file(self._window, "Import tree", JSON):
            in_background(self._window, lambda: load_tree(path), self._adopt)

    def _adopt(self, tree: Tree) -> None:
        assert self.workspace is not None
        if not fits(tree, self.workspace.table):
            self._open_with_tree(self.workspace.dataset.source, tree)
        elif self.saver.may_discard():
            self.workspace.import_tree(tree)

    def _open_with_tree(self, source: Source, tree: Tree) -> None:
        source = replace(source, target=tree.target)
        in_background(self._window, lambda: Keeper(open_workspace(source, tree=tree)), self._show)

    # Recovery

    def start(self, source: Source | None) -> None:
        """Work that a crash left behind is offered first."""
        if self.recover(is_asked_for=False):
            drop_head_start()
        elif source is not None:
            self.open(source)

    def recover(self, is_asked_for: bool = True) -> bool:
        """Offers each abandoned autosave in turn, until one is restored."""
        for autosave in abandoned_autosaves():
            is_asked_for = False
            try:
                project = load_project(autosave.path)
            except InputError as error:
                question, choices = f"An autosave in {autosave.path.parent} cannot be read. {error}", ["Discard"]
            else:
                question, choices = _recovery_question(project, autosave), ["Restore", "Discard"]
            answer = ask(self._window, question, *choices, otherwise="Not now")
            if answer == "Restore":
                self._open_project(project, project.autosave_of, autosave=autosave)
                return True
            if answer is None:
                autosave.release()
            else:
                autosave.discard()
        if is_asked_for:
            self.told.emit("There is no unsaved work to recover.")
        return False


def _recovery_question(project: Project, autosave: Autosave) -> str:
    name, root = (project.autosave_of or project.source.path).name, project.tree.root
    edited = datetime.fromtimestamp(autosave.path.stat().st_mtime)
    return (
        f"PBC ended without saving your work on {name}.\n\n"
        f"Last edit: {edited:%Y-%m-%d %H:%M} ({size_text(root.n_leaves, root.n_nodes)})."
    )
