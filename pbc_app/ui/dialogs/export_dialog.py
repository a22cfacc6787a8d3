"""Asks what to export."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QListWidget, QWidget

from pbc_app.files.exports.formats import FORMATS, Format
from pbc_app.ui.widgets.basics import column, configured, label

DATA_VIEW = "view"
OFFERED = FORMATS | {DATA_VIEW: Format("Data view (PNG)", ".png", "The selected node's rows as Circle Segments.")}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, form: str, has_test_rows: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export as")
        self._has_test_rows = has_test_rows
        self.formats, self._purpose = QListWidget(), label(role="hint")
        self.formats.addItems([offer.title for offer in OFFERED.values()])
        self.formats.setMinimumHeight((len(OFFERED) + 1) * self.formats.sizeHintForRow(0))
        self._purpose.setMinimumWidth(max(self.fontMetrics().horizontalAdvance(f.purpose) for f in OFFERED.values()))
        self.with_test = configured(
            QCheckBox("Include the test rows' figures in the report"),
            toolTip="Look rarely: a tree that is tuned to these figures makes them too good",
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.formats, self._purpose, self.with_test, buttons, margin=12, spacing=8))
        self.formats.currentRowChanged.connect(self._describe)
        self.formats.itemDoubleClicked.connect(self.accept)
        self.formats.setCurrentRow(list(OFFERED).index(form))

    @property
    def form(self) -> str:
        return list(OFFERED)[self.formats.currentRow()]

    def _describe(self) -> None:
        self._purpose.setText(OFFERED[self.form].purpose)
        self.with_test.setEnabled(self.form == "html" and self._has_test_rows)
