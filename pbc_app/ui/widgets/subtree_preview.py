"""A subtree to look at, with its size and accuracy."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from learners.spelling import size_text
from learners.tree import Tree
from pbc_app.model.proposals import Scored
from pbc_app.ui.widgets.basics import Line, column
from pbc_app.ui.widgets.tree_view import TreeView


class SubtreePreview(QWidget):
    def __init__(self, title: str, tree: Tree) -> None:
        super().__init__()
        self._title = title
        self.size_line, self._training, self._validation = Line("heading"), Line(), Line()
        self.view = TreeView(tree, selectable=False)
        self.setLayout(column(self.size_line, self._training, self._validation, (self.view, 1), spacing=0))

    def show_subtree(self, tree: Tree, scored: Scored, is_held_out: bool) -> None:
        root, validation = scored.root, scored.validation
        self.size_line.setText(f"{self._title}: {size_text(root.n_leaves, root.n_nodes)}")
        self._training.setText(f"Training {scored.training}")
        self._validation.setText(f"Validation {validation}{'' if is_held_out else ', not held out'}")
        self._validation.setVisible(validation is not None)
        if not self.view.isHidden():
            # Grafting numbers the new nodes, and the view collapses nodes by number.
            self.view.show_tree(replace(tree, root=root).with_subtree((), root))
            self.view.fit()
