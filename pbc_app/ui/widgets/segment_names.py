"""The attributes' names, around the circle or beside the bars."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QTransform

from pbc_app.model.picture import Picture
from pbc_app.model.shapes import Bars, Circle
from pbc_app.ui.theme import CANVAS, ON_CANVAS

_MOST_LEVEL_NAMES = 14
"""With more segments than this, names point outward, as level ones would collide."""
_WIDEST_NAME = 120
_GAP = 6


def name_margins(names: Sequence[str], metrics: QFontMetrics) -> QSizeF:
    """The room that the names need on each side of the circle. Its width is also that beside the bars."""
    widest = min(max(map(metrics.horizontalAdvance, names), default=0), _WIDEST_NAME) + 2 * _GAP
    return QSizeF(widest, widest if len(names) > _MOST_LEVEL_NAMES else metrics.height() + 2 * _GAP)


def paint_names(painter: QPainter, picture: Picture, to_screen: QTransform, active: int | None, margin: float) -> None:
    names = [segment.attribute.name for segment in picture.segments]
    if isinstance(picture.shape, Bars):
        # Zoomed bars slide under the names.
        painter.fillRect(QRectF(0, 0, margin, painter.window().height()), CANVAS)
        for index, name in enumerate(names):
            text, box = _boxed(painter, name)
            box.moveCenter(to_screen.map(QPointF(*picture.shape.point(index, 0, 0))))
            box.moveRight(margin - _GAP / 2)
            _write(painter, box, text, index == active)
    else:
        _around(painter, names, picture.shape, to_screen, active)


def _around(painter: QPainter, names: list[str], circle: Circle, to_screen: QTransform, active: int | None) -> None:
    radius = max(to_screen.m11(), 1)
    every = math.ceil(len(names) * painter.fontMetrics().height() / (2 * math.pi * radius))
    for index in {*range(0, len(names), every), *([] if active is None else [active])}:
        angle, is_level = circle.halving_angle(index), len(names) <= _MOST_LEVEL_NAMES
        x, y, reach = math.sin(angle), -math.cos(angle), 1 + _GAP / radius
        start = to_screen.map(QPointF(x * reach, y * reach))
        # A name is shortened to end at the edge of the view.
        across = _room(start.x(), math.copysign(1, x) if is_level else x, painter.window().width())
        down = math.inf if is_level else _room(start.y(), y, painter.window().height())
        text, box = _boxed(painter, names[index], min(across, down) - _GAP)
        painter.save()
        painter.translate(start)
        if not is_level:
            painter.rotate(math.degrees(angle) + (-90 if x >= 0 else 90))
            box.moveCenter(QPointF(math.copysign(box.width() / 2, x), 0))
        else:
            box.moveCenter(QPointF(max(-1, min(3 * x, 1)) * box.width() / 2, y * box.height() / 2))
        _write(painter, box, text, index == active)
        painter.restore()


def _room(start: float, step: float, end: float) -> float:
    return (end - start if step > 0 else start) / max(abs(step), 1e-6)


def _boxed(painter: QPainter, name: str, room: float = math.inf) -> tuple[str, QRectF]:
    metrics = painter.fontMetrics()
    text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, int(max(40, min(room, _WIDEST_NAME))))
    return text, QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height())


def _write(painter: QPainter, box: QRectF, text: str, is_active: bool) -> None:
    if is_active:
        painter.fillRect(box, ON_CANVAS)
    painter.setPen(CANVAS if is_active else ON_CANVAS)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
