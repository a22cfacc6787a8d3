"""The About box."""

import platform
from importlib.metadata import metadata, version

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QWidget

from pbc_app.ui.dialogs.messages import show_notice

_LIBRARIES = ("pyqtgraph", "numba", "numpy", "pandas", "pyarrow", "scikit-learn")


def show_about(parent: QWidget) -> None:
    """The text can be selected, so that the versions can be copied into a bug report."""
    own = metadata("pbc-app")
    paragraphs = (
        f"PBC {own['Version']}\n{own['Summary']}.",
        "It uses no network: your data stays on this computer.",
        f"Python {platform.python_version()} on {platform.system()} {platform.machine()}\n"
        f"Qt {qVersion()} through PySide6, both under the LGPL 3\n"
        + ", ".join(f"{name}\N{NO-BREAK SPACE}{version(name)}" for name in _LIBRARIES),
    )
    box = show_notice(parent, "\n\n".join(paragraphs))
    box.setWindowTitle("About PBC")
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
