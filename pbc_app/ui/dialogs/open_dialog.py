"""Shows a file's first rows, and asks for the target and the way to hold rows out."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QSpinBox, QWidget

from learners.spelling import count_text
from pbc_app.files.tables import Sheet
from pbc_app.model.dataset import Source
from pbc_app.ui.dialogs.choosers import TABLES, choose_file
from pbc_app.ui.widgets.basics import column, configured, label
from pbc_app.ui.widgets.text_table import TextTable

_PREVIEW_ROWS = 50
_ROW_SPLIT_TITLES = {
    "60/20/20": "60% training, 20% validation, 20% test",
    "thirds": "A third each for training, validation and test",
    "none": "All rows for training",
    "test file": "75% training, 25% validation, and a separate test file…",
}


class OpenDialog(QDialog):
    def __init__(self, parent: QWidget, source: Source, sheet: Sheet, problem: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Open table")
        self._source = source
        self._test_path = source.test_path
        preview = TextTable(n_text_columns=len(sheet.names))
        preview.fill(sheet.names, sheet.cells.head(_PREVIEW_ROWS).to_numpy().tolist())
        self.target = QComboBox()
        self.target.addItems(sheet.names)
        self.target.setCurrentText(source.target if source.target in sheet.names else sheet.names[-1])
        self.row_split = QComboBox()
        for name, title in _ROW_SPLIT_TITLES.items():
            self.row_split.addItem(title, name)
        self.row_split.setCurrentIndex(self.row_split.findData(source.row_split))
        self.row_split.activated.connect(self._choose_test_file)
        self._test_name = label(source.test_path.name if source.test_path else "", "hint")
        self._seed = configured(
            QSpinBox(), maximum=999_999, value=source.seed, toolTip="The same seed parts the rows in the same way"
        )
        form = QFormLayout()
        form.addRow("&Target (the class to predict)", self.target)
        form.addRow("&Rows", column(self.row_split, self._test_name, spacing=0))
        form.addRow("&Seed", self._seed)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        size = f"{source.path.name}: {count_text(len(sheet.cells), 'row')}, {count_text(len(sheet.names), 'column')}"
        self.setLayout(
            column(label(size, "heading"), (preview, 1), form, label(problem, "warning", wrap=True), buttons, margin=12)
        )
        self.resize(760, 520)

    def _choose_test_file(self) -> None:
        self._test_path = None
        if self.row_split.currentData() == "test file":
            self._test_path = choose_file(self, "Test file", TABLES)
            if self._test_path is None:
                self.row_split.setCurrentIndex(0)
        self._test_name.setText(self._test_path.name if self._test_path else "")

    @property
    def source(self) -> Source:
        chosen = replace(self._source, target=self.target.currentText(), seed=self._seed.value())
        return replace(chosen, row_split=self.row_split.currentData(), test_path=self._test_path)
