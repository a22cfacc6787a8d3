"""Asks for a file to read or write."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

_TABLE_SUFFIXES = "csv tsv tab txt data dat gz xlsx xlsm xlsb xls ods parquet pq arff sqlite sqlite3 db"

TABLES = f"Tables ({' '.join(f'*.{suffix}' for suffix in _TABLE_SUFFIXES.split())});;All files (*)"
PROJECTS = "PBC projects (*.pbc);;All files (*)"
PASTED = "Tab-separated text (*.tsv)"
JSON = "JSON (*.json);;All files (*)"


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, filter=kinds)
    return Path(name) if name else None


def choose_destination(parent: QWidget, title: str, kinds: str, suggested: Path) -> Path | None:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(str(suggested))
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen
