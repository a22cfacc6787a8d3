"""A table with a row for each actual class and a column for each predicted one."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView

from pbc_app.ui.theme import swatch
from pbc_app.ui.widgets.basics import tooltip
from pbc_app.ui.widgets.text_table import DECORATION, DISPLAY, TOOLTIP, WIDEST_COLUMN, Cells, CellTable, Index

_BACKGROUND, _EDIT = int(Qt.ItemDataRole.BackgroundRole), int(Qt.ItemDataRole.EditRole)
_FEW_CLASSES = 3


class _MatrixCells(Cells):
    typed = Signal(int, int, str)

    def __init__(self, is_editable: bool) -> None:
        super().__init__()
        self.n_text_columns, self._is_editable = 0, is_editable
        self.classes: Sequence[str] = ()
        self.spell: Callable[[int, int], str] = lambda _row, _column: ""
        self.tint: Callable[[int, int], QColor | None] = lambda _row, _column: None

    def rowCount(self, _parent: Index | None = None) -> int:
        return len(self.classes)

    def text(self, row: int, column: int) -> str:
        return self.spell(row, column)

    def data(self, index: Index, role: int = 0) -> Any:
        row, column = index.row(), index.column()
        if role == _BACKGROUND:
            return self.tint(row, column) if column < len(self.classes) else None
        if role == TOOLTIP and column < len(self.classes):
            return tooltip(f"Actual {self.classes[row]}, predicted {self.classes[column]}: {self.text(row, column)}")
        return super().data(index, DISPLAY if role == _EDIT else role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            return super().headerData(section, orientation, role)
        if role == DECORATION and section < len(self.colours) and (colour := self.colours[section]):
            return swatch(colour)
        if role not in (DISPLAY, TOOLTIP) or section >= len(self.classes):
            return None
        title = f"Actual {self.classes[section]}"
        return title if role == DISPLAY else tooltip(title)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not self._is_editable:
            return super().flags(index)
        return (
            Qt.ItemFlag.NoItemFlags
            if index.row() == index.column()
            else super().flags(index) | Qt.ItemFlag.ItemIsEditable
        )

    def setData(self, index: Index, value: Any, _role: int = 0) -> bool:
        self.typed.emit(index.row(), index.column(), str(value))
        return True


class ClassMatrix(CellTable[_MatrixCells]):
    """If it is editable, `cells.typed` tells what was typed into a cell off the diagonal."""

    def __init__(self, name: str, is_editable: bool = False) -> None:
        super().__init__(_MatrixCells(is_editable))
        self.setAccessibleName(name)
        self.setShowGrid(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.verticalHeader().show()
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setMaximumWidth(WIDEST_COLUMN)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        if is_editable:
            self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
            for header in (self.horizontalHeader(), self.verticalHeader()):
                header.sectionClicked.connect(self._await_typing)

    def _await_typing(self) -> None:
        """A click on a heading may leave the cursor on the diagonal, which takes no input."""
        if cells := self.selectedIndexes():
            self.selectionModel().setCurrentIndex(cells[0], QItemSelectionModel.SelectionFlag.NoUpdate)
            self.setFocus()

    def fill(
        self,
        classes: Sequence[str],
        colours: Sequence[QColor],
        spell: Callable[[int, int], str],
        tint: Callable[[int, int], QColor | None],
        further: dict[str, str] | None = None,
    ) -> None:
        """`further` gives the title and the tip of more columns. The selection stays unless the columns change."""
        cells, further = self.cells, further or {}
        headings = [*(f"Predicted {name}" if len(classes) <= _FEW_CLASSES else name for name in classes), *further]
        cells.spell, cells.tint, cells.colours = spell, tint, colours
        if headings != cells.headings:
            with self.refilling():
                cells.classes, cells.headings = classes, headings
                cells.tips = [*("The predicted class" for _ in classes), *further.values()]
            if len(classes) > _FEW_CLASSES:  # They would be out of sight after so many columns.
                header = self.horizontalHeader()
                for place in range(len(further)):
                    header.moveSection(header.visualIndex(len(classes) + place), place)
        measure = self.fontMetrics().horizontalAdvance
        for column, heading in enumerate(headings):
            # The diagonal has a column's longest number, as a rule.
            widest = max(measure(spell(row, column)) for row in {0, len(classes) - 1, min(column, len(classes) - 1)})
            self.setColumnWidth(
                column, min(max(widest, measure(heading) + 18 * (column < len(colours))) + 16, WIDEST_COLUMN)
            )
        for part in (self.viewport(), self.horizontalHeader().viewport(), self.verticalHeader().viewport()):
            part.update()


def faint(colour: QColor, strength: float) -> QColor:
    """A tint, from none at 0 to one at 1 that text of any theme can still be read on."""
    return QColor(colour.red(), colour.green(), colour.blue(), round(110 * strength))
