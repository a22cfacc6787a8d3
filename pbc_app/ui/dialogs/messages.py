"""Errors, and the question about unsaved work."""

import traceback

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from learners.errors import InputError


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "PBC", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def show_error(parent: QWidget, error: BaseException) -> None:
    if isinstance(error, InputError):
        box = _box(parent, QMessageBox.Icon.Warning, str(error))
    else:
        traceback.print_exception(error)
        text = f"Something went wrong, but your tree is safe.\n\n{type(error).__name__}: {error}"
        box = _box(parent, QMessageBox.Icon.Critical, text)
        box.setDetailedText("".join(traceback.format_exception(error)))
    box.setStandardButtons(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask_about_unsaved(parent: QWidget) -> QMessageBox.StandardButton:
    """Save, Discard or Cancel."""
    box = _box(parent, QMessageBox.Icon.Question, "The tree has changes that you have not exported.")
    buttons = QMessageBox.StandardButton
    box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
    box.button(buttons.Save).setText("Export…")
    box.button(buttons.Discard).setText("Discard changes")
    box.setDefaultButton(buttons.Save)
    answer = buttons(box.exec())
    box.deleteLater()
    return answer
