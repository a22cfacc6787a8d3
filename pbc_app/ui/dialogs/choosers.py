"""Asks for a file to read or write."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

TABLES = "Tables (*.csv *.tsv *.txt *.data *.gz);;All files (*)"
JSON = "JSON (*.json);;All files (*)"


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, filter=kinds)
    return Path(name) if name else None


def choose_json_destination(parent: QWidget, title: str, suggested: Path) -> Path | None:
    dialog = QFileDialog(parent, title, filter=JSON)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("json")
    dialog.selectFile(str(suggested))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
