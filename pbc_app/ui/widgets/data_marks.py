"""What is drawn over the picture of the rows: borders, hints, split points and the split line."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from pbc_app.model.draft import Draft
from pbc_app.model.hints import Hint
from pbc_app.model.picture import Picture
from pbc_app.model.shapes import Point
from pbc_app.ui.theme import CANVAS, ON_CANVAS

_WIDEST_TAG = 120
_MOST_MARKED_CATEGORIES = 40
_BLACK, _WHITE = QColor("black"), QColor("white")


class DataMarks:
    """Paints in screen coordinates, so that text and lines keep their size at any zoom."""

    def __init__(self, painter: QPainter, picture: Picture, to_screen: QTransform) -> None:
        self._painter, self._picture, self._to_screen = painter, picture, to_screen
        self._taken: list[QRectF] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _stroke(self, points: list[Point], *pens: QPen) -> None:
        line = QPolygonF([self._to_screen.map(QPointF(*point)) for point in points])
        for pen in pens:
            self._painter.setPen(pen)
            self._painter.drawPolyline(line)

    def _tag(self, point: Point, text: str, ground: QColor, ink: QColor, may_shift: bool = False) -> None:
        """A tag that would cover an earlier one is left out, or moved to its right."""
        metrics = self._painter.fontMetrics()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, _WIDEST_TAG)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height())
        box.moveCenter(self._to_screen.map(QPointF(*point)))
        box.moveTop(max(box.top(), 0))
        while covered := next((other for other in self._taken if box.intersects(other)), None):
            if not may_shift:
                return
            box.moveLeft(covered.right() + 2)
        self._taken.append(box)
        self._painter.fillRect(box, ground)
        self._painter.setPen(ink)
        self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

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
        for index, segment in enumerate(self._picture.segments):
            named = [("missing", (segment.n_present, len(segment)))]
            if index == active:
                named += zip(segment.categories, pairwise(segment.category_starts), strict=True)
            for name, (first, end) in named:
                if (end - first) * 20 > len(segment):
                    self._tag(self._picture.middle_of(index, first, end), name, CANVAS, ON_CANVAS)

    def hints(self, hints: Sequence[Hint]) -> None:
        """Each hint's stretches get an outline, and the largest of them its number."""
        picture = self._picture
        placed = [(picture.segments.index(h.draft.segment), h) for h in hints if h.draft.segment in picture.segments]
        dashes = QPen(_WHITE, 1.5, Qt.PenStyle.DashLine)
        for index, hint in placed:
            for first, end in hint.stretches:
                self._stroke(picture.outline(index, first, end - 1), QPen(_BLACK, 3), dashes)
        for index, hint in placed:
            largest = max(hint.stretches, key=lambda stretch: stretch[1] - stretch[0])
            self._tag(picture.middle_of(index, *largest), str(hint.strategy + 1), _BLACK, _WHITE, may_shift=True)

    def split_points(self, index: int, draft: Draft, chosen: int | None) -> None:
        paths = [self._picture.border_path(index, border) for border in draft.borders[:200]]
        for point, path in enumerate(paths):
            width = 3 if point == chosen else 1.5
            self._stroke(path, QPen(_BLACK, width + 2.5), QPen(_WHITE, width))
        for point in sorted(range(len(paths)), key=lambda point: point != chosen):
            if text := draft.point_text(point):
                self._tag(min(paths[point], key=lambda place: place[1]), text, _WHITE, _BLACK)

    def split_line(self, index: int, position: int, phase: int) -> None:
        stripes = QPen(_BLACK, 2.5)
        stripes.setDashPattern([2, 2])
        stripes.setCapStyle(Qt.PenCapStyle.FlatCap)
        stripes.setDashOffset(phase / 2)
        outline = self._picture.outline(index, position, position)
        # A thin line is replaced by the stripes; a thick one keeps its cells visible inside them.
        is_thin = self._picture.thickness * 2 * self._to_screen.m11() / self._picture.shape.width < 6
        self._stroke(outline[:2] if is_thin else outline, QPen(_WHITE, 2.5), stripes)
