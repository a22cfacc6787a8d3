"""Leaves: a sortable report with a line for each leaf."""

from PySide6.QtWidgets import QCheckBox, QSpinBox

from learners.spelling import count_text
from pbc_app.model.evaluation import class_of_interest
from pbc_app.model.leaves import SMALL_LEAF, LeafReport, report_leaves
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.dialogs.choice import Choice
from pbc_app.ui.widgets.basics import Line, button, column, configured, label, row
from pbc_app.ui.widgets.judging_panel import JudgingPanel
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.listing_view import ListingView


class LeavesPanel(JudgingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Change.TREE)
        self._reporting = Latest(self)
        self.report: LeafReport | None = None
        tree = workspace.tree
        titles: dict[int | None, str] = {None: "each leaf's own class"}
        titles.update(enumerate(tree.classes))
        self.chosen = Choice(self.outdate, titles, class_of_interest(tree) if len(tree.classes) == 2 else None)
        configured(self.chosen, accessibleName="Class whose rate is shown", minimumContentsLength=16)
        self.smallest = configured(QSpinBox(), minimum=1, maximum=1_000_000, value=SMALL_LEAF, suffix=" rows")
        self.smallest.valueChanged.connect(self.outdate)
        self.weighted = configured(QCheckBox("Use row weights"), checked=True)
        self.weighted.toggled.connect(self.outdate)
        self.status = Line("hint")
        self.table = ListingView("Leaves", wide_column=1)
        self.table.item_picked.connect(self._select)
        self.export_button = button("Export leaves…", self._export, "Save this report as CSV, with every class's rates")
        choices = label("Rate of"), self.chosen, label("Small is under"), self.smallest, self.weighted
        self.setLayout(
            column(row(*choices, (self.status, 1), self.export_button), (self.table, 1), margin=6, spacing=4)
        )
        self.weighted.setVisible(workspace.dataset.training.weights is not None)
        workspace.subscribe(Change.SELECTION, lambda: self.table.select_item(self._selected_leaf()))

    def refresh(self) -> None:
        tree, dataset = self.workspace.tree, self.workspace.dataset
        choices = self.chosen.value, self.weighted.isChecked(), self.smallest.value()
        self.export_button.setEnabled(False)
        self.status.setText("Measuring…")
        self._reporting.call(
            lambda: report_leaves(tree, dataset.parts[0], dataset.part("validation"), *choices), self._show
        )

    def _show(self, report: LeafReport) -> None:
        self.report, validation = report, self.workspace.dataset.part("validation")
        self.table.show_listing(report.listing, self._selected_leaf())
        self.export_button.setEnabled(True)
        advice = "Click one to select it, or a heading to sort."
        if validation is not None and not validation.is_held_out_from(report.tree):
            advice = f"* {validation.remark(report.tree)}"
        self.status.setText(f"{count_text(len(report.paths), 'leaf', 'leaves')}, {report.n_small:,} small. {advice}")

    def _selected_leaf(self) -> int | None:
        report, path = self.report, self.workspace.path
        return report.paths.index(path) if report and path in report.paths else None

    def _select(self, leaf: int) -> None:
        if self.report is not None and self.report.tree is self.workspace.tree and not self.table.sorting.is_busy:
            self.workspace.select(self.report.paths[leaf])

    def _export(self) -> None:
        self.table.export(self.workspace.dataset.source, "leaves", self.status.setText)
