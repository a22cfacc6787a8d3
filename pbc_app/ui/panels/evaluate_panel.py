"""Evaluate: the confusion matrix, the figures that follow from it, and one class's curves."""

from functools import cached_property

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QSplitter, QStackedWidget, QTabBar

from learners.models import used_attributes
from learners.scoring import amount_text
from learners.spelling import count_text
from pbc_app.files.options import without_option_names
from pbc_app.model.dataset import load_other_rows
from pbc_app.model.evaluation import Evaluation, Routed, class_of_interest
from pbc_app.model.figure_text import never_predicted_text, share_text, summary_lines
from pbc_app.model.listing import Listing
from pbc_app.model.parts import Part
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.background import in_background
from pbc_app.ui.dialogs.choice import Choice
from pbc_app.ui.dialogs.choosers import TABLES, choose_file
from pbc_app.ui.dialogs.messages import show_notice
from pbc_app.ui.theme import ACCENT, WARNING, class_qcolours
from pbc_app.ui.widgets.basics import Line, button, column, configured, label, panel, row
from pbc_app.ui.widgets.class_matrix import ClassMatrix, faint
from pbc_app.ui.widgets.judging_panel import JudgingPanel
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.part_choice import PartChoice
from pbc_app.ui.widgets.ranking_plot import Curve, RankingPlot
from pbc_app.ui.widgets.rows_view import RowsView

_CURVES: tuple[Curve, ...] = ("ROC", "Lift", "KS")
_BY_CLASS = {
    "Precision": "Of the rows predicted as this class, the share that is: the positive predictive value",
    "Recall": "Of the rows of this class, the share that is found: the sensitivity",
    "Specificity": "Of the rows of other classes, the share that is not taken for this one",
}
_NO_CELL = "Click a cell of the matrix to see its rows and their leaves."
_MOST_NOTES = 12


class EvaluatePanel(JudgingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Change.TREE)
        self.measuring, self.listing = Latest(self), Latest(self)
        self.evaluation: Evaluation | None = None
        self.part = PartChoice(workspace, self.outdate)
        self.weighted = configured(QCheckBox("Use row weights"), checked=True)
        self.weighted.toggled.connect(self.outdate)
        self.remark, self.warning, self._legend = Line("hint"), Line("warning"), Line("hint")
        self._names, self.values = label(role="hint"), label()
        self.values.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.values.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.matrix = ClassMatrix("Confusion matrix")
        self.matrix.selectionModel().selectionChanged.connect(lambda: self._pick_cell(self.matrix.currentIndex()))
        self.matrix.clicked.connect(self._pick_cell)
        self.chosen = Choice(self.outdate, dict(enumerate(workspace.tree.classes)), class_of_interest(workspace.tree))
        configured(self.chosen, toolTip="The class that the curves are for", minimumContentsLength=8)
        self.tabs = configured(QTabBar(), drawBase=False, expanding=False, usesScrollButtons=False)
        for title in (*_CURVES, "Rows"):
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self._show_page)
        self.rows, self._pages = RowsView(workspace), QStackedWidget()
        self._pages.addWidget(self.rows)
        self._arrange()
        self._show_page()
        self.weighted.setVisible(workspace.dataset.training.weights is not None)

    @cached_property
    def plot(self) -> RankingPlot:
        """Built with the first curve, which halves the pause when the panel opens."""
        plot = RankingPlot()
        self._pages.addWidget(plot)
        return plot

    def _arrange(self) -> None:
        other = button("Another file…", self._choose_file, "Measure the tree on a file that has the target column")
        summary = configured(panel(column(row(self._names, self.values, spacing=10), None)), minimumHeight=1)
        below = row((self.warning, 1), (self._legend, 1))
        body = row(summary, (column((self.matrix, 1), below, spacing=2), 1), spacing=12)
        left = column(row(self.part, other, self.weighted, (self.remark, 1)), (body, 1), spacing=4)
        right = column(row(self.tabs, None, self.chosen, self.rows.export_button), (self._pages, 1), spacing=2)
        halves = QSplitter(childrenCollapsible=False, handleWidth=8)
        halves.addWidget(panel(left))
        halves.addWidget(panel(right))
        halves.setSizes([6300, 3700])
        self.setLayout(column(halves, margin=6))

    def _choose_file(self) -> None:
        def show(found: tuple[Part, tuple[str, ...]]) -> None:
            self.part.show_other(found[0])
            self.outdate()
            if found[1]:
                show_notice(self, "\n\n".join(map(without_option_names, found[1][:_MOST_NOTES])))

        if path := choose_file(self, "Measure the tree on", TABLES):
            source, tree = self.workspace.dataset.source, self.workspace.tree
            in_background(self, lambda: load_other_rows(path, source, tree), show)

    def refresh(self) -> None:
        tree, part, before = self.workspace.tree, self.part.value, self.evaluation.routed if self.evaluation else None
        is_weighted, chosen = self.weighted.isChecked(), self.chosen.value
        is_same = before is not None and before.tree is tree and before.part is part
        routed = before if before and is_same else Routed(tree, part)
        if not is_same:
            self._drop_cell()
            self.matrix.setEnabled(False)
            self.remark.setText("Measuring…")

        def measure() -> Evaluation | str:
            offered = {attribute.name for attribute in part.table.attributes}
            if lacking := [a.name for a in used_attributes(tree) if a.name not in offered]:
                return f"{part.title} has no column {lacking[0]!r}, which the tree now uses, so it was put away."
            return Evaluation.of(routed, is_weighted, chosen)

        self.measuring.call(measure, self._show)

    def _show(self, evaluation: Evaluation | str) -> None:
        if isinstance(evaluation, str):
            self.part.show_other(None)
            self.outdate()
            show_notice(self, evaluation)
            return
        self.evaluation, figures = evaluation, evaluation.figures
        tree, part = evaluation.routed.tree, evaluation.routed.part
        self.remark.setText(part.remark(tree))
        names, values = zip(*summary_lines(figures, evaluation.is_weighted), strict=True)
        self._names.setText("\n".join(names))
        self.values.setText("\n".join(values))
        self.warning.setText(never_predicted_text(figures, part.table.classes))
        self.warning.setVisible(bool(self.warning.text()))
        unit = "the weight of rows" if evaluation.is_weighted else "rows"
        self._legend.setText(f"Cells hold {unit}; predicted classes go across. Click one to see its rows and leaves.")
        weights, by_class = figures.weighted_confusion, (figures.precision, figures.recall, figures.specificity)

        def spell(actual: int, place: int) -> str:
            if place >= len(weights):
                return share_text(by_class[place - len(weights)][actual])
            return amount_text(weights[actual, place])

        def tint(actual: int, predicted: int) -> QColor | None:
            if not weights[actual, predicted]:
                return None
            share = weights[actual, predicted] / weights[actual].sum()
            return faint(ACCENT if actual == predicted else WARNING, 0.15 + 0.85 * share)

        self.matrix.fill(part.table.classes, class_qcolours(tree), spell, tint, _BY_CLASS)
        self.matrix.setEnabled(True)
        self._show_page()

    def _show_page(self) -> None:
        has_curve = self.tabs.currentIndex() < len(_CURVES)
        self._pages.setCurrentWidget(self.plot if has_curve and self.evaluation else self.rows)
        self.chosen.setVisible(has_curve)
        self.rows.export_button.setVisible(not has_curve)
        if has_curve and self.evaluation is not None:
            self.plot.show_curve(_CURVES[self.tabs.currentIndex()], self.evaluation)

    def _pick_cell(self, cell: QModelIndex) -> None:
        if self.evaluation is None or not cell.isValid() or not self.matrix.selectionModel().isSelected(cell):
            return
        routed, actual, predicted = self.evaluation.routed, cell.row(), cell.column()
        classes = routed.part.table.classes
        if predicted >= len(classes):
            return

        def find() -> tuple[Listing, frozenset[int | None]]:
            rows = routed.rows_in_cell(actual, predicted)
            return routed.listing(rows), routed.way_of(rows)

        def show(found: tuple[Listing, frozenset[int | None]]) -> None:
            rows = count_text(len(found[0].items), "row")
            self.rows.show_rows(f"{rows} of {classes[actual]} predicted as {classes[predicted]}", routed, found[0])
            self.tabs.setCurrentIndex(len(_CURVES))
            self.workspace.trace(found[1])

        self.listing.call(find, show)

    def _drop_cell(self) -> None:
        self.listing.stop()
        self.matrix.selectionModel().clear()
        self.rows.show_rows(_NO_CELL)
        self.workspace.trace(frozenset())
