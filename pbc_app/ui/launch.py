"""Starts Qt, or says what the machine lacks."""

import builtins
import os
import sys
from typing import Any

lazy from PySide6 import QtCore, QtWidgets

from learners.errors import InputError

_DRAWING_PACKAGES = "libgl1 libegl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 fonts-dejavu-core"
_WINDOW_PACKAGES = "libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
_INSTALL = f"On Debian or Ubuntu run: sudo apt-get install {_DRAWING_PACKAGES} {_WINDOW_PACKAGES}"
_NO_DISPLAY = (
    "There is no display to open a window on. Start PBC from a desktop or through 'ssh -X', "
    "or use the commands that need none: see 'pbc --help'."
)


def start_qt(with_display: bool = True) -> QtWidgets.QApplication:
    plain_import = builtins.__import__
    try:
        running = QtWidgets.QApplication.instance()
    except ImportError as error:
        raise InputError(f"Qt cannot be loaded ({error}). {_INSTALL}") from None
    # For `from __feature__ import`, which PBC never uses, PySide6 would read the source of every later import.
    builtins.__import__ = plain_import
    if isinstance(running, QtWidgets.QApplication):
        return running
    has_display = sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if with_display and not has_display:
        raise InputError(_NO_DISPLAY)
    complaints: list[str] = []

    def explain(kind: QtCore.QtMsgType, _context: Any, message: str) -> None:
        complaints.append(message)
        if kind == QtCore.QtMsgType.QtFatalMsg:
            is_unreachable = any("could not connect to display" in complaint for complaint in complaints)
            print(
                "pbc:",
                _NO_DISPLAY if is_unreachable else f"Qt lacks a system library. {_INSTALL}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(1)  # Qt would abort as soon as this returns.

    QtCore.qInstallMessageHandler(explain)
    # Only Linux needs the offscreen platform to draw without a display, and elsewhere it finds no fonts.
    offscreen = ["-platform", "offscreen"] if not with_display and sys.platform == "linux" else []
    application = QtWidgets.QApplication(["pbc", *offscreen])
    QtCore.qInstallMessageHandler(None)
    application.setApplicationName("PBC")
    return application
