"""Shows a tree whose data is not at hand, and asks where that data is."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from learners.tree import Tree
from pbc_app.files.tree_files import save_model
from pbc_app.ui.dialogs.choosers import JSON, TABLES, choose_destination, choose_file
from pbc_app.ui.saving import write_chosen
from pbc_app.ui.widgets.basics import button, column, label, row
from pbc_app.ui.widgets.tree_view import TreeView


class TreeDialog(QDialog):
    located = Signal(object)

    def __init__(self, parent: QWidget, tree: Tree, path: Path, reason: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{path.name} – PBC")
        self._tree, self._path = tree, path
        self.notice = label(f"{reason} To edit the tree, show PBC where its data is.", "notice", wrap=True)
        self.view = TreeView(tree, selectable=False)
        locate = button("Locate data…", self._locate, role="primary")
        buttons = row(locate, button("Export tree…", self._export), None, button("Close", self.reject))
        self.setLayout(column(self.notice, (self.view, 1), buttons, margin=12))
        self.resize(parent.size() * 0.85)
        self.finished.connect(self.deleteLater)

    def _locate(self) -> None:
        if path := choose_file(self, "Locate data", TABLES):
            self.accept()
            self.located.emit(path)

    def _export(self) -> None:
        path = choose_destination(self, "Export tree", JSON, self._path.with_name(f"{self._path.stem}-tree.json"))
        write_chosen(self, path, lambda path: save_model(path, self._tree), [self._path])
