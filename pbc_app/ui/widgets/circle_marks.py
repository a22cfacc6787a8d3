"""What is drawn over the Circle Segments picture: names, borders, split points and the split line."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QPolygonF, QTransform

from pbc_app.model.circle import Picture, Point, halving_angle
from pbc_app.model.draft import Draft
from pbc_app.ui.theme import CANVAS, ON_CANVAS

_MOST_LEVEL_NAMES = 14
"""With more segments than this, names point outward, as level ones would collide."""
_WIDEST_NAME = 120
_GAP = 6
_MOST_MARKED_CATEGORIES = 40


def name_margins(names: Sequence[str], metrics: QFontMetrics) -> QSizeF:
    """The room that the names need on each side of the circle."""
    widest = min(max(map(metrics.horizontalAdvance, names), default=0), _WIDEST_NAME) + 2 * _GAP
    return QSizeF(widest, widest if len(names) > _MOST_LEVEL_NAMES else metrics.height() + 2 * _GAP)


class CircleMarks:
    """Paints in screen coordinates, so that text and lines keep their size at any zoom."""

    def __init__(self, painter: QPainter, picture: Picture, to_screen: QTransform) -> None:
        self._painter, self._picture, self._to_screen = painter, picture, to_screen
        self._radius = to_screen.m11()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _polygon(self, points: list[Point]) -> QPolygonF:
        return QPolygonF([self._to_screen.map(QPointF(*point)) for point in points])

    def _stroke(self, points: list[Point], *pens: QPen) -> None:
        for pen in pens:
            self._painter.setPen(pen)
            self._painter.drawPolyline(self._polygon(points))

    def _tag(self, point: Point, text: str, ground: QColor, ink: QColor, taken: list[QRectF]) -> None:
        metrics = self._painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_NAME)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height())
        box.moveCenter(self._to_screen.map(QPointF(*point)))
        if not any(box.intersects(other) for other in taken):
            taken.append(box)
            self._painter.fillRect(box, ground)
            self._painter.setPen(ink)
            self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def names(self, active: int | None = None) -> None:
        painter, segments = self._painter, self._picture.segments
        metrics, height = painter.fontMetrics(), painter.fontMetrics().height()
        every = math.ceil(len(segments) * height / (2 * math.pi * max(self._radius, 1)))
        for index in {*range(0, len(segments), every), *([] if active is None else [active])}:
            text = metrics.elidedText(segments[index].attribute.name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
            angle = halving_angle(index, len(segments))
            x, y, reach = math.sin(angle), -math.cos(angle), 1 + _GAP / self._radius
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, height)
            painter.save()
            painter.translate(self._to_screen.map(QPointF(x * reach, y * reach)))
            if len(segments) > _MOST_LEVEL_NAMES:
                painter.rotate(math.degrees(angle) + (-90 if x >= 0 else 90))
                box.moveCenter(QPointF(math.copysign(box.width() / 2, x), 0))
            else:
                box.moveCenter(QPointF(max(-1, min(3 * x, 1)) * box.width() / 2, y * height / 2))
            if index == active:
                painter.fillRect(box, ON_CANVAS)
            painter.setPen(CANVAS if index == active else ON_CANVAS)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
            painter.restore()

    def borders(self) -> None:
        """Between categories, and before the missing values."""
        for index, segment in enumerate(self._picture.segments):
            if len(segment.categories) <= _MOST_MARKED_CATEGORIES:
                for border in segment.category_starts[1:-1]:
                    self._stroke(self._picture.border_path(index, border), QPen(CANVAS, 1.2))
            if segment.n_missing:
                self._stroke(self._picture.border_path(index, segment.n_present), QPen(CANVAS, 2))

    def stretch_names(self, active: int | None = None) -> None:
        """Of the missing values, and of the active segment's larger categories."""
        taken: list[QRectF] = []
        for index, segment in enumerate(self._picture.segments):
            named = [("missing", (segment.n_present, len(segment)))]
            if index == active:
                named += zip(segment.categories, pairwise(segment.category_starts), strict=True)
            for name, (first, end) in named:
                if (end - first) * 20 > len(segment):
                    middle = _middle(self._picture.border_path(index, (first + end) // 2))
                    self._tag(middle, name, CANVAS, ON_CANVAS, taken)

    def split_points(self, index: int, draft: Draft, chosen: int | None) -> None:
        paths = [self._picture.border_path(index, border) for border in draft.borders[:200]]
        for point, path in enumerate(paths):
            width = 3 if point == chosen else 1.5
            self._stroke(path, QPen(Qt.GlobalColor.black, width + 2.5), QPen(Qt.GlobalColor.white, width))
        taken: list[QRectF] = []
        for point in sorted(range(len(paths)), key=lambda point: point != chosen):
            if text := draft.point_text(point):
                self._tag(paths[point][0], text, QColor("white"), QColor("black"), taken)

    def split_line(self, index: int, position: int, phase: int) -> None:
        stripes = QPen(Qt.GlobalColor.black, 2.5)
        stripes.setDashPattern([2, 2])
        stripes.setCapStyle(Qt.PenCapStyle.FlatCap)
        stripes.setDashOffset(phase / 2)
        outline = self._picture.line_outline(index, position)
        # A thin line is replaced by the stripes; a thick one keeps its cells visible inside them.
        is_thin = self._picture.thickness * 2 * self._radius / self._picture.diameter < 6
        self._stroke(outline[:2] if is_thin else outline, QPen(Qt.GlobalColor.white, 2.5), stripes)


def _middle(path: list[Point]) -> Point:
    return (path[0][0] + path[-1][0]) / 2, (path[0][1] + path[-1][1]) / 2
