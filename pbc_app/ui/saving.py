"""Saving the project and exporting trees and rules, with the questions that go with that."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from learners.errors import InputError
from learners.models import Model
from pbc_app.files.projects import SUFFIX
from pbc_app.files.resources import RESOURCES
from pbc_app.files.tree_files import save_model
from pbc_app.files.user_state import remember
from pbc_app.files.writing import check_destination
from pbc_app.model.keeping import Keeper
from pbc_app.ui.dialogs.choosers import JSON, PROJECTS, choose_destination
from pbc_app.ui.dialogs.messages import ask, show_error


def write_chosen(
    window: QWidget, path: Path | None, write: Callable[[Path], object], inputs: Iterable[Path | None] = ()
) -> bool:
    """Whether the file was written. If not, the user has cancelled or has been told why."""
    if path is None:
        return False
    try:
        check_destination(path, inputs)
        write(path)
    except InputError as error:
        show_error(window, error)
        return False
    return True


class Saver(QObject):
    """Belongs to one open workspace."""

    told = Signal(str)
    _autosave_failed = Signal(str)

    def __init__(self, window: QWidget, keeper: Keeper) -> None:
        super().__init__(window)
        self._window, self.keeper = window, keeper
        self._source = keeper.workspace.dataset.source
        self._exported: dict[str, Path] = {}
        self.last_format = "html"
        self._autosave_failed.connect(self._warn)
        keeper.on_failure = lambda error: self._autosave_failed.emit(str(error))

    def _warn(self, cause: str) -> None:
        show_error(self._window, InputError(f"Autosave is not working, so save your project often. {cause}"))

    def suggested(self, ending: str, beside: Path | None = None) -> Path:
        path = beside or self.keeper.path or self._source.path
        folder = Path() if path.is_relative_to(RESOURCES) else path.parent
        return folder / f"{path.name.split('.')[0]}{ending}"

    @property
    def inputs(self) -> list[Path | None]:
        return [self._source.path, self._source.test_path, self.keeper.path]

    def save(self) -> bool:
        path = self.keeper.path
        if path is None:
            return self.save_as()
        if self.keeper.was_saved_by_another:
            question = f"{path.name} has been saved from somewhere else in the meantime."
            answer = ask(self._window, question, "Save under another name…", "Overwrite")
            if answer != "Overwrite":
                return answer is not None and self.save_as()
        return self._save_to(path)

    def save_as(self) -> bool:
        return self._save_to(choose_destination(self._window, "Save project", PROJECTS, self.suggested(SUFFIX)))

    def _save_to(self, path: Path | None) -> bool:
        if not write_chosen(self._window, path, self.keeper.save) or path is None:
            return False
        remember(path)
        self.told.emit(f"Saved the project as {path.name}.")
        return True

    def may_discard(self) -> bool:
        if not self.keeper.is_unsaved:
            return True
        answers: dict[str, Callable[[], bool]] = {
            "Save project": self.save,
            "Export tree…": self.export_tree,
            "Discard changes": lambda: True,
        }
        if self.keeper.workspace.snapshots:
            del answers["Export tree…"]  # A tree file would not hold them.
        answer = ask(self._window, "There are changes that you have not saved.", *answers)
        return answer is not None and answers[answer]()

    def export_tree(self) -> bool:
        if is_exported := self.export(self.keeper.workspace.tree, "tree"):
            self.keeper.note_export()
        return is_exported

    def export(self, model: Model, noun: str) -> bool:
        suggested = self._exported.get(noun) or self.suggested(f"-{noun}.json")
        path = choose_destination(self._window, f"Export {noun}", JSON, suggested)
        if not write_chosen(self._window, path, lambda path: save_model(path, model), self.inputs) or path is None:
            return False
        self._exported[noun] = path
        self.told.emit(f"Exported the {noun} to {path.name}.")
        return True
