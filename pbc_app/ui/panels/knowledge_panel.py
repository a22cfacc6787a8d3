"""The Knowledge Interaction Window: the tree, what can be done to its selected node, and how good it is."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QWidget

from learners import edits
from learners.scoring import accuracy
from learners.spelling import size_text
from learners.tree import Tree
from pbc_app.model.parts import Part
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.widgets.basics import Line, action_button, bind_keys, button, column, configured, label, row
from pbc_app.ui.widgets.latest import Latest, is_quick
from pbc_app.ui.widgets.note_editor import NoteEditor
from pbc_app.ui.widgets.tree_key import TreeKey
from pbc_app.ui.widgets.tree_view import TreeView

_BALANCE_TIP = "Let every class weigh the same in labels and searches, so that a rare class is not ignored"
_COSTS_TIP = "The costs already say how much each class matters"
_NODE_ACTIONS = ("assign", "remove", "lock")


def _accuracy_text(tree: Tree, parts: list[Part]) -> str:
    def score(part: Part) -> str:
        star = "" if part.role == "training" or part.is_held_out_from(tree) else "*"
        return f"{part.role}{star} {accuracy(tree.root, part.weighted_for(tree), costs=tree.costs)}"

    return f"Accuracy: {', '.join(map(score, parts))}"


class KnowledgePanel(QWidget):
    def __init__(self, workspace: Workspace, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._workspace, self._actions = workspace, actions
        self.scoring, self._balancing = Latest(self), Latest(self)
        self.view, self.note_editor = TreeView(workspace.tree), NoteEditor(workspace)
        self.view.picked.connect(workspace.select)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.view.customContextMenuRequested.connect(self._show_menu)
        bind_keys(self.view, "Delete", actions["remove"].trigger)
        bind_keys(self.view, "N", self.note_editor.open)
        self.size_line, self.note_line, self.accuracy_line = Line("hint"), Line(), label(wrap=True)
        self.caveat = label(role="warning", wrap=True)
        self.test_button = button(
            "Show test accuracy",
            lambda: self._score(with_test=True),
            "Look rarely: a tree that is tuned to this figure makes it too good",
        )
        ask = action_button(actions["ask"], "primary")
        ask.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        fit = button("Fit", self.view.fit, "Show the whole tree. Scroll to zoom, drag to pan.")
        note = button("Note…", self.note_editor.open, "Write a note on the selected node (N)")
        heading = row(label("Knowledge Interaction Window", "heading"), (self.size_line, 1), row(note, fit), spacing=12)
        tools = row(*(action_button(actions[name]) for name in (*_NODE_ACTIONS, "next", "finish")), None, spacing=4)
        self.balance = configured(QCheckBox("Balance classes"), toolTip=_BALANCE_TIP)
        self.balance.clicked.connect(self._balance)
        figures = column(row(TreeKey(), (self.note_line, 1)), row(self.balance, None, self.test_button), spacing=2)
        below = self.note_editor, row((figures, 1), ask), self.accuracy_line, self.caveat
        self.setLayout(column(heading, tools, (self.view, 1), *below, spacing=4))
        self.note_editor.hide()
        workspace.subscribe(Change.TREE | Change.SELECTION, self._show_selection)
        workspace.subscribe(Change.MARKS, lambda: self.view.mark(workspace.marked, workspace.traced))
        workspace.subscribe(Change.TREE, self._refresh)
        self._show_selection()
        self._refresh()

    def _show_selection(self) -> None:
        workspace = self._workspace
        self.view.show_tree(workspace.tree, workspace.path)
        self.note_line.setText(workspace.node.note)

    def _show_menu(self, place: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._actions[name] for name in (*_NODE_ACTIONS, "ask")])
        menu.addAction("Note…", self.note_editor.open)
        if self._workspace.node.children:
            menu.addAction("Collapse or expand", self.view.toggle_collapsed)
        menu.popup(self.view.mapToGlobal(place))

    def _balance(self, is_balanced: bool) -> None:
        table = self._workspace.dataset.training

        def change(tree: Tree) -> Tree:
            return edits.set_class_weights(tree, table.balancing_weights() if is_balanced else None, table)

        self._balancing.edit(self._workspace, "balance classes" if is_balanced else "stop balancing classes", change)

    def _score(self, with_test: bool) -> None:
        def show(text: str) -> None:
            self.accuracy_line.setText(text)
            self.accuracy_line.setEnabled(True)

        workspace = self._workspace
        tree, parts = workspace.tree, [part for part in workspace.dataset.parts if with_test or part.role != "test"]
        self.accuracy_line.setEnabled(False)  # Greyed out, as it still speaks of the tree before.
        self.scoring.call(lambda: _accuracy_text(tree, parts), show, at_once=is_quick(workspace))
        self.test_button.setVisible(workspace.dataset.test is not None and not with_test)

    def _refresh(self) -> None:
        workspace = self._workspace
        workspace.trace(frozenset())
        dataset, root = workspace.dataset, workspace.tree.root
        self.size_line.setText(f"{size_text(root.n_leaves, root.n_nodes)}, {root.n_open:,} open")
        # The test figure is hidden again after each edit, so that it cannot steer the next one.
        self._score(with_test=False)
        self.balance.setChecked(workspace.tree.class_weights is not None)
        self.balance.setEnabled(workspace.tree.costs is None or self.balance.isChecked())
        self.balance.setToolTip(_BALANCE_TIP if self.balance.isEnabled() else _COSTS_TIP)
        caveats = []
        if not workspace.is_held_out and (dataset.validation or dataset.test):
            caveats.append("* Not held out: this tree came from a file, and may have been trained on these rows.")
        elif workspace.tree.validation_used and dataset.validation:
            caveats.append("* No longer held out: the validation rows helped to shape this tree.")
        if (test := dataset.part("test")) and test.apart_from is None:
            caveats.append("* The test file is the data file itself, so its rows are not held out.")
        if not workspace.history.current.is_counted:
            caveats.append("The tree shows the counts from its file until you edit it.")
        self.caveat.setText(" ".join(caveats))
        self.caveat.setVisible(bool(caveats))
