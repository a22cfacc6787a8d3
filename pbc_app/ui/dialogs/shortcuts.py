"""Lists every keyboard shortcut."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from pbc_app.ui.widgets.basics import column
from pbc_app.ui.widgets.text_table import TextTable

_WITHIN_VIEWS = (
    ("Data: move the split point", "← →"),
    ("Data: move the split line", "↑ ↓"),
    ("Data: remove the point", "Delete"),
    ("Data: apply the split", "Enter"),
    ("Data: forget the draft", "Esc"),
    ("Tree: walk the nodes", "← → ↑ ↓"),
    ("Tree: remove the split", "Delete"),
    ("Attributes: reorder", "Alt+↑ Alt+↓"),
)


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    rows = [(a.iconText(), QKeySequence.listToString(a.shortcuts(), native)) for a in actions if a.shortcuts()]
    dialog, table = QDialog(parent), TextTable(n_text_columns=2)
    table.fill(["Action", "Keys"], [*_WITHIN_VIEWS, *rows])
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setWindowTitle("Keyboard shortcuts")
    dialog.setLayout(column(table, buttons, margin=10))
    dialog.resize(440, 620)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
