"""The window's layout, theme and tips, as the user left them."""

from typing import cast

from PySide6.QtCore import QSettings

from pbc_app.files.user_state import state_folder


def _store() -> QSettings:
    state_folder().mkdir(0o700, parents=True, exist_ok=True)
    return QSettings(str(state_folder() / "window.ini"), QSettings.Format.IniFormat)


def preference[T](name: str, default: T) -> T:
    return cast("T", _store().value(name, default, type(default)))


def set_preference(name: str, value: object) -> None:
    _store().setValue(name, value)
