"""Explains the marks on the tree's cards."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from learners.tree import Lock, Origin
from pbc_app.ui.theme import MUTED, OPEN
from pbc_app.ui.widgets.tree_painter import draw_badge

_ENTRIES: tuple[tuple[str, Origin | None, Lock | None], ...] = (
    ("open leaf", None, None),
    ("by hand", "hand", None),
    ("learned", "learned", None),
    ("locked", None, "all"),
)
_SYMBOL_WIDTH = 20


class TreeKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._widths = [self.fontMetrics().horizontalAdvance(text) + _SYMBOL_WIDTH + 12 for text, _, _ in _ENTRIES]
        self.setFixedSize(sum(self._widths), self.fontMetrics().height() + 2)

    def paintEvent(self, _event: QPaintEvent) -> None:
        left, middle = 0, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (text, origin, lock), width in zip(_ENTRIES, self._widths, strict=True):
                draw_badge(painter, QPointF(left + 9, middle), self.palette().text().color(), origin, lock)
                if not origin and not lock:
                    painter.setPen(QPen(OPEN, 1.5, Qt.PenStyle.DashLine))
                    painter.drawRect(QRectF(left + 1, middle - 5, 15, 10))
                painter.setPen(MUTED)
                painter.drawText(
                    QRectF(left + _SYMBOL_WIDTH, 0, width, self.height()), Qt.AlignmentFlag.AlignVCenter, text
                )
                left += width
