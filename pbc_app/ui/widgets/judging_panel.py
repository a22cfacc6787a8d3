"""What the docked panels that judge a tree share."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QHideEvent

from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.watching import WatchingPanel


class JudgingPanel(WatchingPanel):
    """Wide and low, so that the data and the tree stay in front."""

    def sizeHint(self) -> QSize:
        return QSize(900, min(230, self.window().height() // 4))

    def minimumSizeHint(self) -> QSize:
        return QSize(super().minimumSizeHint().width(), 130)

    @property
    def is_busy(self) -> bool:
        return self._is_stale or any(work.is_busy for work in self.findChildren(Latest))

    def hideEvent(self, _event: QHideEvent) -> None:
        self.workspace.trace(frozenset())

    def forget(self) -> None:
        for work in self.findChildren(Latest):
            work.stop()
