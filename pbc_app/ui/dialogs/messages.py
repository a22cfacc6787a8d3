"""Errors, and questions with a few answers."""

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
    _show(box)


def show_notice(parent: QWidget, text: str) -> QMessageBox:
    _show(box := _box(parent, QMessageBox.Icon.Information, text))
    return box


def _show(box: QMessageBox) -> None:
    box.setStandardButtons(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask(parent: QWidget, question: str, *answers: str, otherwise: str = "Cancel") -> str | None:
    """The answer that the user chose, or None. The last one gives something up, so it is never the default."""
    box, roles = _box(parent, QMessageBox.Icon.Question, question), QMessageBox.ButtonRole
    buttons = [box.addButton(answer, roles.AcceptRole) for answer in answers[:-1]]
    buttons += [box.addButton(answers[-1], roles.DestructiveRole), box.addButton(otherwise, roles.RejectRole)]
    box.setDefaultButton(buttons[0 if len(answers) > 1 else -1])
    box.exec()
    box.deleteLater()
    return next((answer for answer, b in zip(answers, buttons, strict=False) if b is box.clickedButton()), None)
