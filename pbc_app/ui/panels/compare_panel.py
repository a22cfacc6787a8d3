"""Compare: named snapshots of the tree, beside each other and beside what a machine gets from the same rows."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QSplitter

from learners.crew import Anytime
from learners.errors import InputError
from learners.tree import Tree
from pbc_app.model import rivals, snapshots
from pbc_app.model.comparison import Comparer, Contender, Standing
from pbc_app.model.compiler import Compiler
from pbc_app.model.proposals import Changes
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.dialogs.messages import ask, show_error
from pbc_app.ui.widgets.basics import Line, button, column, configured, panel, row
from pbc_app.ui.widgets.judging_panel import JudgingPanel
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.part_choice import PartChoice
from pbc_app.ui.widgets.standings_table import StandingsTable
from pbc_app.ui.widgets.tree_view import TreeView

_RIVALS_TIP = "Train a greedy tree, a random forest and boosted trees on the training rows, to see what can be had"


class ComparePanel(JudgingPanel):
    def __init__(self, workspace: Workspace, compiler: Compiler) -> None:
        super().__init__(workspace, Change.TREE | Change.SNAPSHOTS)
        self._compiler, self._comparer = compiler, Comparer(workspace.dataset.training)
        self._measuring, self.training, self._restoring = Latest(self), Latest(self), Latest(self)
        self._rivals: dict[str, Tree | rivals.Ensemble] = {}
        self.name = configured(QLineEdit(), accessibleName="Name of the snapshot", maxLength=80, maximumWidth=170)
        self.name.returnPressed.connect(self._take)
        self.restore_button = button("Restore", self._restore, "Make it the current tree; one Undo takes that back")
        self.delete_button = button("Delete…", self._delete, "Delete the chosen snapshot")
        self.rivals_button = button("Add greedy tree and ensembles", self._train_rivals, _RIVALS_TIP)
        self.stop_button = button("Stop", self._stop, "Stop, and keep what has been trained")
        self.part = PartChoice(workspace, self.outdate)
        self.progress, self.status = Line(), Line("hint")
        self.table = StandingsTable()
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        self.table.cells.renamed.connect(
            lambda *names: self._naming(lambda: snapshots.rename_snapshot(workspace, *names))
        )
        self.titles = Line("heading"), Line("heading")
        self.views = TreeView(workspace.tree, selectable=False), TreeView(workspace.tree, selectable=False)
        self._arrange()
        for view in self.views:
            view.hide()
        self._show_buttons()

    def _arrange(self) -> None:
        take = button("Take snapshot", self._take, "Keep a copy of the current tree in the project", "primary")
        rival_parts = self.rivals_button, self.stop_button, (self.progress, 1)
        controls = row(self.name, take, self.restore_button, self.delete_button, self.part, *rival_parts)
        parts = QSplitter(childrenCollapsible=False, handleWidth=8)
        parts.addWidget(self.table)
        for title, view in zip(self.titles, self.views, strict=True):
            view.setMinimumSize(100, 40)
            parts.addWidget(panel(column(title, (view, 1), spacing=0)))
        parts.setSizes([5200, 2400, 2400])
        self.setLayout(column(controls, (parts, 1), self.status, margin=6, spacing=4))

    # Snapshots

    def _naming(self, change: Callable[[], None]) -> bool:
        try:
            change()
        except InputError as error:
            show_error(self, error)
            return False
        return True

    def _take(self) -> None:
        if self._naming(lambda: snapshots.take_snapshot(self.workspace, self.name.text())):
            self.name.clear()

    def _delete(self) -> None:
        name = self.table.chosen[0].contender.name
        if ask(self, f"Delete the snapshot {name!r}? Undo does not bring it back.", "Delete"):
            snapshots.delete_snapshot(self.workspace, name)

    def _restore(self) -> None:
        chosen, training = self.table.chosen[0], self.workspace.dataset.training
        if (tree := chosen.tree) is not None:
            title = f"restore {chosen.contender.name}"
            self._restoring.edit(self.workspace, title, lambda now: snapshots.restored(tree, now, training), False)

    # Rivals

    def _train_rivals(self) -> None:
        training, seed = self.workspace.dataset.training, self.workspace.dataset.source.seed
        tree, done = self.workspace.tree, set(self._rivals)

        def steps() -> Anytime[rivals.Training]:
            if rivals.GREEDY not in done:
                yield from self._compiler.wait()
                yield from rivals.greedy_tree(training, tree)
            if rivals.BAGGED not in done:
                yield from rivals.bagged_trees(training, seed)
            if rivals.BOOSTED not in done:
                yield from rivals.boosted_trees(training, seed)

        self.progress.setText("Preparing the learners…")
        self.training.start(steps(), self._receive, self._show_buttons)
        self._show_buttons()

    def _receive(self, step: rivals.Training) -> None:
        self.progress.setText(f"{step.name}: {step.share:.0%}")
        if step.rival is not None:
            self._rivals[step.name] = step.rival
            self.outdate()

    def _stop(self) -> None:
        self.training.stop()
        self._show_buttons()

    # Showing

    def refresh(self) -> None:
        workspace, tree, part = self.workspace, self.workspace.tree, self.part.value
        greedy = self._rivals.get(rivals.GREEDY)
        if isinstance(greedy, Tree) and (greedy.costs, greedy.class_weights) != (tree.costs, tree.class_weights):
            del self._rivals[rivals.GREEDY]
        others = [Contender(name, snapshot, is_snapshot=True) for name, snapshot in workspace.snapshots.items()]
        others += [Contender(name, rival) for name, rival in self._rivals.items()]
        self.name.setPlaceholderText(snapshots.free_name(workspace))
        self.status.setText("Measuring…")

        def show(standings: list[Standing]) -> None:
            self.table.fill(standings, part, tree.costs is not None)
            self._show_chosen()

        self._measuring.start(self._comparer.compare(tree, others, part), show, self._show_buttons)
        self._show_buttons()

    def _show_buttons(self) -> None:
        chosen = self.table.chosen
        one = chosen[0] if len(chosen) == 1 and not self._measuring.is_busy else None
        self.restore_button.setEnabled(one is not None and one.tree is not None and one.against_first is not None)
        self.delete_button.setEnabled(one is not None and one.contender.is_snapshot)
        self.rivals_button.setEnabled(not self.training.is_busy and len(self._rivals) < 3)
        self.stop_button.setVisible(self.training.is_busy)
        if not self.training.is_busy:
            self.progress.setText("")

    def _show_chosen(self) -> None:
        """Shows the two trees that are chosen, or one beside the current tree, or that beside the last one listed."""
        standings, chosen = self.table.cells.standings, self.table.chosen
        trees = [one for one in chosen if one.tree] or [one for one in standings if one.tree][-1:]
        pair = list(dict.fromkeys([*standings[:1], *trees]))[-2:]
        for place, (title, view) in enumerate(zip(self.titles, self.views, strict=True)):
            tree = pair[place].tree if place < len(pair) else None
            title.setText(pair[place].contender.name if tree else "")
            view.setVisible(tree is not None)
            if tree is not None:
                view.show_tree(replace(tree, colours=self.workspace.tree.colours))
                view.fit()
        self.status.setText(self._explanation(pair, chosen))
        self._show_buttons()

    def _explanation(self, pair: list[Standing], chosen: list[Standing]) -> str:
        part, one = self.part.value, chosen[-1] if chosen else None
        if one is not None and one.tree is None:
            model, against = one.contender.model, f"Against the current tree it {one.against_first}."
            return one.problem if isinstance(model, Tree) else f"{model.summary} {against}"
        if part.role == "training":
            return "On the training rows a larger model looks better than it is. Judge by held-out rows."
        has_star = any(standing.figures and not standing.is_held_out for standing in self.table.cells.standings)
        star = "* These rows are not held out from that tree. " if has_star else ""
        if len(pair) < 2 or pair[0].tree is None or pair[1].tree is None:
            return f"{star}Take a snapshot before you try something, and compare afterwards."
        changes = Changes.between(pair[0].tree.root, pair[1].tree.root)
        return f"{star}{changes} Click a line to see it; Ctrl+click to set two side by side."
