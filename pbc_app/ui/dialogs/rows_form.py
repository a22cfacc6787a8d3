"""The import preview's choices about the target and the rows to hold out."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QSpinBox

from learners.errors import InputError
from learners.spelling import number_text
from pbc_app.files.inspection import Inspection
from pbc_app.files.options import read_borders
from pbc_app.files.source import Source
from pbc_app.files.weights import without_splits_on
from pbc_app.ui.dialogs.choice import Choice
from pbc_app.ui.dialogs.choosers import TABLES, choose_file
from pbc_app.ui.widgets.basics import configured, row

_ROW_SPLITS = {
    "60/20/20": "60% training, 20% validation, 20% test",
    "thirds": "A third for each of the three",
    "none": "All rows for training",
    "test file": "A separate test file…",
}
_WAYS = {"random": "At random", "group": "Whole groups of", "date": "The latest by"}
_UNWEIGHTED: dict[str | None, str] = {None: "Each row counts once"}


class RowsForm(QFormLayout):
    def __init__(self, source: Source, changed: Callable[[], None]) -> None:
        super().__init__()
        self._changed, self._test_path = changed, source.test_path
        self._found: Inspection | None = None
        self.target = Choice[str | None](self._change_target, {None: ""}, source.target)
        self.bins = QLineEdit(placeholderText="for a numeric target: 18.5, 25, 30")
        self.show_bins(source.options.bins)
        self.bins.textEdited.connect(lambda: changed())
        self.row_split = Choice(self._choose_test_file, _ROW_SPLITS, source.row_split)
        way = "group" if source.group_column else "date" if source.date_column else "random"
        self.way = Choice(self._list_columns, _WAYS, way)
        self.way.setToolTip("Groups keep, say, one patient's rows together. By date, the latest rows are the test.")
        self.by_column = Choice[str | None](lambda: None, {None: ""}, source.group_column or source.date_column)
        self.weight = Choice(changed, _UNWEIGHTED, source.weight_column)
        self.weight.setToolTip("A column of numbers that says how much each row counts, such as a sampling weight")
        self.seed = configured(
            QSpinBox(), maximum=999_999, value=source.seed, toolTip="The same seed parts the rows in the same way"
        )
        self.addRow("&Target (to predict)", self.target)
        self.addRow("Cut into classes at", self.bins)
        self.addRow("&Rows", self.row_split)
        self.addRow("Hold out", row(self.way, self.by_column))
        self.addRow("&Seed", self.seed)
        self.addRow("Row &weights", self.weight)

    def show_bins(self, bins: tuple[float, ...]) -> None:
        self.bins.setText(", ".join(map(number_text, bins)))

    def _change_target(self) -> None:
        self.bins.clear()
        self._changed()

    def show_found(self, found: Inspection) -> None:
        self._found = found
        self.target.offer({column.name: column.name for column in found.columns}, found.target)
        numeric: dict[str | None, str] = {
            c.name: c.name for c in found.columns if c.kind == "numeric" and c.name != found.target
        }
        self.weight.offer(_UNWEIGHTED | numeric, self.weight.value)
        self._list_columns()

    def _list_columns(self) -> None:
        way, columns = self.way.value, self._found.columns if self._found else ()
        if way == "date":
            likeliest = [c for kind in ("date", "numeric") for c in columns if c.kind == kind]
        else:
            likeliest = sorted(columns, key=lambda column: not column.ignored) if way == "group" else []
        names: list[str | None] = [column.name for column in likeliest] or [None]
        chosen = self.by_column.value if self.by_column.value in names else names[0]
        self.by_column.offer({name: name or "" for name in names}, chosen)
        self.by_column.setEnabled(chosen is not None)

    def _choose_test_file(self) -> None:
        self._test_path = None
        if self.row_split.value == "test file":
            self._test_path = choose_file(self.row_split, "Test file", TABLES)
            if self._test_path is None:
                self.row_split.setCurrentIndex(0)
        title = f"Test file: {self._test_path.name}" if self._test_path else _ROW_SPLITS["test file"]
        self.row_split.setItemText(self.row_split.count() - 1, title)

    def applied_to(self, source: Source) -> Source:
        way, column = self.way.value, self.by_column.value
        if way == "date" and column is None and self._found is not None:
            raise InputError("No column holds dates or numbers, so rows cannot be held out by date.")
        options = replace(source.options, bins=read_borders(self.bins.text()))
        return replace(
            source,
            target=self.target.value,
            row_split=self.row_split.value,
            test_path=self._test_path,
            seed=self.seed.value(),
            options=without_splits_on(self.weight.value, options),
            weight_column=self.weight.value,
            group_column=column if way == "group" else None,
            date_column=column if way == "date" else None,
        )
