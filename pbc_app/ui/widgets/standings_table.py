"""Trees and ensembles, a line each. A snapshot's name can be edited."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView

from learners.scoring import amount_text
from learners.tree import Tree
from pbc_app.model.comparison import Standing
from pbc_app.model.figure_text import interval_text, score_text, share_text
from pbc_app.model.parts import Part
from pbc_app.ui.widgets.basics import tooltip
from pbc_app.ui.widgets.text_table import DISPLAY, TOOLTIP, Cells, CellTable, Index

_EDIT = int(Qt.ItemDataRole.EditRole)
_TIPS = {
    "Name": "Double-click a snapshot's name to change it",
    "Balanced": "The mean of the classes' recalls",
    "AUC": "The area under the ROC curve: the mean of each class against the rest",
    "Cost a row": "By the current tree's costs",
    "Against current": "By mistakes, weighed by your costs, weights or balanced classes. A verdict needs p < 0.05.",
}


class _StandingCells(Cells):
    renamed = Signal(str, str)
    standings: tuple[Standing, ...] = ()

    def data(self, index: Index, role: int = 0) -> Any:
        if role == TOOLTIP and index.column() == len(self.headings) - 1:
            difference = self.standings[index.row()].against_first
            return tooltip(f"Against the current tree it {difference}." if difference else "")
        return super().data(index, DISPLAY if role == _EDIT else role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_name = index.column() == 0 and self.standings[index.row()].contender.is_snapshot
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if is_name else super().flags(index)

    def setData(self, index: Index, value: Any, _role: int = 0) -> bool:
        self.renamed.emit(self.standings[index.row()].contender.name, str(value))
        return True


def _line(standing: Standing, part: Part, n_columns: int) -> list[str]:
    name, model, figures = standing.contender.name, standing.contender.model, standing.figures
    leaves = model.root.n_leaves if isinstance(model, Tree) else model.n_leaves
    cells = [name, "–" if leaves is None else f"{leaves:,}"]
    if figures is None:
        return [*cells, *["–"] * (n_columns - 3), "does not fit"]
    star = "" if standing.is_held_out or part.role == "training" else "*"
    cells += [share_text(figures.accuracy) + star, interval_text(*figures.interval)]
    cells += [share_text(figures.balanced_accuracy), score_text(standing.auc)]
    cells += [] if figures.cost is None else [amount_text(figures.cost)]
    return [*cells, standing.against_first.verdict if standing.against_first else ""]


class StandingsTable(CellTable[_StandingCells]):
    def __init__(self) -> None:
        super().__init__(_StandingCells())
        self.setAccessibleName("Comparison")
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked | QAbstractItemView.EditTrigger.EditKeyPressed)

    @property
    def chosen(self) -> list[Standing]:
        return [self.cells.standings[row] for row in self.selected_rows()]

    def fill(self, standings: list[Standing], part: Part, has_costs: bool) -> None:
        """The lines that were chosen stay so."""
        chosen = {(one.contender.name, one.contender.is_snapshot) for one in self.chosen}
        accuracy = "Accuracy" if part.table.weights is None else "Weighted acc."
        headings = ["Name", "Leaves", accuracy, "95% interval", "Balanced", "AUC"]
        headings += [*["Cost a row"] * has_costs, "Against current"]
        with self.refilling():
            self.cells.standings, self.cells.headings = tuple(standings), headings
            self.cells.rows = [_line(standing, part, len(headings)) for standing in standings]
            self.cells.tips = [_TIPS.get(heading, "") for heading in headings]
        self.fit_columns(padding=14)
        flags = self.selectionModel().SelectionFlag
        for row, one in enumerate(standings):
            if (one.contender.name, one.contender.is_snapshot) in chosen:
                self.selectionModel().select(self.cells.index(row, 0), flags.Select | flags.Rows)
