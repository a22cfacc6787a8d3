"""The Knowledge Interaction Window: the tree, what can be done to its selected node, and how good it is."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QWidget

from learners.spelling import size_text
from learners.table import Table
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.widgets.basics import Line, action_button, bind_keys, button, column, configured, label, row
from pbc_app.ui.widgets.tree_key import TreeKey
from pbc_app.ui.widgets.tree_view import TreeView

_BALANCE_TIP = "Let every class weigh the same in labels and searches, so that a rare class is not ignored"
_NODE_ACTIONS = ("assign", "remove", "lock")


class KnowledgePanel(QWidget):
    def __init__(self, workspace: Workspace, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._workspace, self._actions = workspace, actions
        self.view = TreeView(workspace.tree)
        self.view.picked.connect(workspace.select)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        bind_keys(self.view, "Delete", actions["remove"].trigger)
        self.size_line, self.accuracy_line = Line("hint"), label(wrap=True)
        self.caveat = label(role="warning", wrap=True)
        self.test_button = button(
            "Show test accuracy", self._show_test, "Look rarely: a tree that is tuned to this figure makes it too good"
        )
        ask = action_button(actions["ask"], "primary")
        ask.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        fit = button("Fit", self.view.fit, "Show the whole tree. Scroll to zoom, drag to pan.")
        heading = row(label("Knowledge Interaction Window", "heading"), (self.size_line, 1), fit, spacing=12)
        tools = row(*(action_button(actions[name]) for name in (*_NODE_ACTIONS, "next", "finish")), None, spacing=4)
        self.balance = configured(QCheckBox("Balance classes"), toolTip=_BALANCE_TIP)
        self.balance.clicked.connect(workspace.balance_classes)
        figures = column(row(TreeKey(), None), row(self.balance, None, self.test_button), spacing=2)
        self.setLayout(
            column(heading, tools, (self.view, 1), row((figures, 1), ask), self.accuracy_line, self.caveat, spacing=4)
        )
        workspace.subscribe(Change.TREE | Change.SELECTION, lambda: self.view.show_tree(workspace.tree, workspace.path))
        workspace.subscribe(Change.MARKS, lambda: self.view.mark(workspace.marked))
        workspace.subscribe(Change.TREE, self._refresh)
        self._refresh()

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._actions[name] for name in (*_NODE_ACTIONS, "ask")])
        if self._workspace.node.children:
            menu.addAction("Collapse or expand", self.view.toggle_collapsed)
        menu.popup(self.view.mapToGlobal(place))

    def _score(self, title: str, table: Table) -> str:
        return f"{title} {self._workspace.accuracy_on(table)}"

    def _refresh(self) -> None:
        workspace = self._workspace
        dataset, root = workspace.dataset, workspace.tree.root
        self.size_line.setText(f"{size_text(root.n_leaves, root.n_nodes)}, {root.n_open:,} open")
        scores = [self._score("Accuracy: training", dataset.training)]
        if dataset.validation is not None:
            scores.append(
                self._score("validation" if workspace.is_validation_held_out else "validation*", dataset.validation)
            )
        self.accuracy_line.setText(", ".join(scores))
        # The test figure is hidden again after each edit, so that it cannot steer the next one.
        self.test_button.setVisible(dataset.test is not None)
        self.balance.setChecked(workspace.tree.class_weights is not None)
        caveats = []
        if not workspace.is_held_out and (dataset.validation or dataset.test):
            caveats.append("* Not held out: this tree came from a file, and may have been trained on these rows.")
        elif workspace.tree.validation_used and dataset.validation:
            caveats.append("* No longer held out: the validation rows helped to shape this tree.")
        if not workspace.history.current.is_counted:
            caveats.append("The tree shows the counts from its file until you edit it.")
        self.caveat.setText(" ".join(caveats))
        self.caveat.setVisible(bool(caveats))

    def _show_test(self) -> None:
        assert self._workspace.dataset.test is not None
        score = self._score("test" if self._workspace.is_held_out else "test*", self._workspace.dataset.test)
        self.accuracy_line.setText(f"{self.accuracy_line.text()}, {score}")
        self.test_button.hide()
