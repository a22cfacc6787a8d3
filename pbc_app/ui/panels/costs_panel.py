"""Costs: what each kind of mistake costs, and what follows from that."""

from PySide6.QtGui import QColor

from learners import edits
from learners.errors import InputError
from learners.scoring import cost_matrix
from learners.spelling import number_text, percent_text
from learners.tree import Costs, Tree
from pbc_app.files.costs import read_cost, with_costs
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import WARNING, class_qcolours
from pbc_app.ui.widgets.basics import Line, button, column, configured, label, panel, row
from pbc_app.ui.widgets.class_matrix import ClassMatrix, faint
from pbc_app.ui.widgets.judging_panel import JudgingPanel
from pbc_app.ui.widgets.latest import Latest

_HOW = "Click a cell and type what that mistake costs. To set a whole row at once, click its heading first."


def _consequence(tree: Tree) -> str:
    if tree.costs is None and tree.class_weights is not None:
        return "Classes are balanced, so a mistake on a rare class counts for more. Costs will take the place of that."
    if tree.costs is None:
        return "Every mistake costs the same, so each leaf predicts its most frequent class."
    text = (
        "Each leaf predicts its cheapest class, unless you picked one. Suggestions, searches and pruning aim at cost."
    )
    if len(tree.classes) == 2 and tree.class_weights is None:
        regrets = [tree.costs[actual][1 - actual] - tree.costs[actual][actual] for actual in (0, 1)]
        if min(regrets) > 0:
            name, share = tree.classes[regrets.index(max(regrets))], percent_text(min(regrets), sum(regrets))
            return f"A leaf predicts {name} once more than {share} of it is {name}. {text}"
    return text


class CostsPanel(JudgingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Change.TREE)
        self._editing = Latest(self)
        self._costs = workspace.tree.costs
        self.matrix = ClassMatrix("Costs of mistakes", is_editable=True)
        self.matrix.cells.typed.connect(self._take)
        self.consequence, self.problem = label(wrap=True), Line("warning")
        weight = workspace.dataset.source.weight_column
        weights = f"Rows are weighted by {weight}." if weight else "Each row counts once."
        where = label(f"{weights} Set row weights under File › Target, columns and rows.", "hint", wrap=True)
        self.reset_button = button("Reset costs", lambda: self._set(None), "Let every mistake cost 1 again")
        how = Line("hint")
        how.setText(_HOW)
        side = configured(panel(column(self.consequence, where, row(self.reset_button, None), None)), minimumWidth=240)
        left = column(how, (self.matrix, 1), self.problem, spacing=2)
        self.setLayout(row((left, 3), (side, 2), margin=6, spacing=12))

    def refresh(self) -> None:
        tree = self.workspace.tree
        if not self._editing.is_busy:
            self._costs = tree.costs
        costs = cost_matrix(self._costs, len(tree.classes))
        most = costs.max() or 1

        def tint(actual: int, predicted: int) -> QColor | None:
            return None if self._costs is None else faint(WARNING, costs[actual, predicted] / most)

        self.matrix.fill(tree.classes, class_qcolours(tree), lambda *cell: number_text(costs[cell]), tint)
        self.consequence.setText(_consequence(tree))
        self.reset_button.setEnabled(self._costs is not None)
        self.problem.hide()

    def _take(self, actual: int, predicted: int, text: str) -> None:
        cells = [(index.row(), index.column()) for index in self.matrix.selectedIndexes()]
        if (actual, predicted) not in cells:  # An arrow key has moved on already.
            cells = [(actual, predicted)]
        try:
            cost = read_cost(text)
            self._set(with_costs(self._costs, len(self.workspace.tree.classes), [(*cell, cost) for cell in cells]))
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()

    def _set(self, costs: Costs | None) -> None:
        if costs != self._costs:
            self._costs, training = costs, self.workspace.dataset.training
            title = "reset costs" if costs is None else "change costs"
            self._editing.edit(self.workspace, title, lambda tree: edits.set_costs(tree, costs, training))
        self.outdate()
