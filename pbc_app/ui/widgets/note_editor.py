"""Writes a note on a node. It stays with the node that it was opened for, whatever is selected meanwhile."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from learners import edits
from learners.conditions import path_texts
from pbc_app.model.inquiry import find_node
from pbc_app.model.workspace import Workspace
from pbc_app.ui.widgets.basics import Line, bind_keys, button, column, configured, row


class NoteEditor(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._id, self._path = workspace, workspace.node.id, workspace.path
        self.title = Line("heading")
        self.text = configured(QPlainTextEdit(), accessibleName="Note", tabChangesFocus=True)
        self.text.setPlaceholderText("Why this split or class? Notes go into the project, the tree file and reports.")
        self.text.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 12)
        keep = button("Keep note", self.keep, "One Undo takes it back. An empty note removes the old one.", "primary")
        self.setLayout(column(row((self.title, 1), button("Cancel", self.hide), keep), self.text, spacing=2))
        bind_keys(self, "Escape", self.hide)

    def open(self) -> None:
        """For the selected node. What was being written for another is kept."""
        if self.isVisible() and not self.keep():
            return
        workspace = self._workspace
        self._id, self._path = workspace.node.id, workspace.path
        self.title.setText(f"Note on {['the root', *path_texts(workspace.tree, workspace.path)][-1]}")
        self.text.setPlainText(workspace.node.note)
        self.text.moveCursor(self.text.textCursor().MoveOperation.End)
        self.show()
        self.text.setFocus()

    def keep(self) -> bool:
        workspace, note = self._workspace, self.text.toPlainText().strip()
        path = find_node(workspace.tree.root, self._id, self._path)
        if path is None and note:
            self.title.setText("That node is gone. Undo brings it back, or copy your text and cancel.")
            return False
        self.hide()
        if path is not None and note != workspace.tree.root.at(path).note:
            title = "note" if note else "remove note"
            workspace.edit(title, edits.set_note(workspace.counted_tree, path, note), workspace.path)
        return True
