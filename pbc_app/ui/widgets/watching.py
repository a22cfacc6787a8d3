"""A panel that follows the workspace only while it can be seen, and never holds up an edit."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from pbc_app.model.workspace import Change, Workspace


class WatchingPanel(QWidget):
    """Calls `refresh` once after a burst of `changes`, or when it is next shown."""

    def __init__(self, workspace: Workspace, changes: Change) -> None:
        super().__init__()
        self.workspace = workspace
        self._is_stale = True
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up)
        workspace.subscribe(changes, self.outdate)

    def outdate(self) -> None:
        self._is_stale = True
        if self.isVisible():
            self._soon.start()

    def showEvent(self, _event: QShowEvent) -> None:
        self._soon.start()

    def _catch_up(self) -> None:
        if self._is_stale:
            self._is_stale = False
            self.refresh()

    def refresh(self) -> None:
        """Brings the widgets up to date."""

    def forget(self) -> None:
        """Stops any background work, as the table is being closed."""
