"""The Circle Segments picture, with zoom, pan, and the mouse's part in choosing split lines and points."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTransform

from pbc_app.model.circle import Picture
from pbc_app.model.colours import colours_of
from pbc_app.model.jobs import Job
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import CANVAS, ON_CANVAS
from pbc_app.ui.widgets.circle_marks import CircleMarks, name_margins

_GRAB_PIXELS = 5
_FINEST_DIAMETER = 3000
_TICK_MILLISECONDS = 90


class CircleView(pg.GraphicsView):
    hovered = Signal(object, int)
    """The segment under the mouse, or None, and the position in it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(background=CANVAS)
        self._workspace = workspace
        self.picture: Picture | None = None
        self._image = pg.ImageItem(axisOrder="row-major")
        self._box = pg.ViewBox(invertY=True, enableMenu=False, defaultPadding=0)
        self._box.addItem(self._image)
        self.setCentralItem(self._box)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setMinimumSize(240, 200)
        self.setAccessibleName("Circle Segments")
        self._pressed_at: QPointF | None = None
        self._is_dragging_point = False
        self._phase = 0
        self._sharpening: Job[Picture] | None = None
        self._clock = QTimer(self, interval=_TICK_MILLISECONDS)
        self._clock.timeout.connect(self._tick)
        self._clock.start()
        workspace.subscribe(Change.SEGMENTS, self.fit)
        workspace.subscribe(Change.DRAFT, self._follow_point)
        workspace.subscribe(Change.DRAFT | Change.SPLIT_LINE, self.viewport().update)

    def fit(self) -> None:
        """Shows the whole circle, with each pixel of the picture on one pixel of the screen."""
        self._sharpening, self._ratio = None, self.devicePixelRatioF()
        margins = name_margins([segment.attribute.name for segment in self._workspace.segments], self.fontMetrics())
        width, height = self.viewport().width(), self.viewport().height()
        room = min(width - 2 * margins.width(), height - 2 * margins.height())
        diameter = round(max(room, min(width, height) * 0.6, 16) * self._ratio)
        self._show(self._drawing(diameter)() if self._workspace.segments else None)
        unit = 2 * self._ratio / diameter
        left, top = ((round(side * self._ratio) - diameter) // 2 / self._ratio for side in (width, height))
        extent = self._box.rect()
        self._box.setRange(QRectF(-1 - left * unit, -1 - top * unit, extent.width() * unit, extent.height() * unit))

    def _drawing(self, diameter: int) -> Callable[[], Picture]:
        workspace = self._workspace
        return partial(Picture, workspace.segments, workspace.data.whole.labels, colours_of(workspace.tree), diameter)

    def _show(self, picture: Picture | None) -> None:
        self.picture = picture
        self._image.setVisible(picture is not None)
        if picture is not None:
            self._image.setImage(picture.image, autoLevels=False, levels=None, rect=(-1, -1, 2, 2))
        self.viewport().update()

    def _tick(self) -> None:
        if self._workspace.split_line is not None:
            self._phase = (self._phase + 1) % 8
            self.viewport().update()
        if self.picture is None or not self.isVisible():
            return
        if self._ratio != self.devicePixelRatioF():
            self.fit()
        elif self._sharpening is None:
            # Zooming in shows the rows that had to share a pixel, and keeps the edges of large cells crisp.
            wanted = min(round(2 * self.to_screen().m11() * self._ratio), _FINEST_DIAMETER)
            if wanted > 1.4 * self.picture.diameter or wanted < self.picture.diameter / 1.4:
                self._sharpening = Job.calling(self._drawing(max(wanted, 16)))
        elif not self._sharpening.is_running:
            if (error := self._sharpening.error) is not None:
                self._sharpening.error = None
                raise error
            for picture in self._sharpening.take_results():
                self._show(picture)
                self._sharpening = None

    def to_screen(self) -> QTransform:
        self._box.updateMatrix()
        transform: QTransform = self._box.childGroup.deviceTransform(self.viewportTransform())
        return transform

    def _active(self) -> int | None:
        draft = self._workspace.draft
        if self.picture is None or draft is None or draft.segment not in self.picture.segments:
            return None
        return self.picture.segments.index(draft.segment)

    def _follow_point(self) -> None:
        """Keeps the chosen split point on the magnified line."""
        workspace, index = self._workspace, self._active()
        if self.picture and workspace.draft and workspace.point is not None and index is not None:
            border, line = workspace.draft.borders[workspace.point], workspace.split_line
            if line is None or not line[0] <= border <= line[1]:
                self.pick_line(index, min(border, len(workspace.draft.segment) - 1))

    def pick_line(self, index: int, position: int) -> None:
        assert self.picture is not None
        self._workspace.pick_split_line(self.picture.segments[index], self.picture.line_around(index, position))

    def step_line(self, direction: int) -> None:
        """Moves the split line outward or inward."""
        index, line = self._active(), self._workspace.split_line or (0, 0)
        if self.picture and index is not None:
            position = line[1] if direction > 0 else line[0] - 1
            self.pick_line(index, max(0, min(position, len(self.picture.segments[index]) - 1)))

    def _at(self, place: QPointF) -> tuple[int, int] | None:
        point = self.to_screen().inverted()[0].map(place)
        return self.picture.at((point.x(), point.y())) if self.picture else None

    def _point_near(self, place: QPointF) -> int | None:
        draft, index, hit = self._workspace.draft, self._active(), self._at(place)
        if (
            self.picture is None
            or draft is None
            or index is None
            or hit is None
            or hit[0] != index
            or not draft.borders
        ):
            return None
        nearest = min(range(len(draft.borders)), key=lambda point: abs(draft.borders[point] - hit[1]))
        path = [self.to_screen().map(QPointF(*p)) for p in self.picture.border_path(index, draft.borders[nearest])]
        return nearest if min(_distance(place, *ends) for ends in pairwise(path)) <= _GRAB_PIXELS else None

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        workspace, index = self._workspace, self._active()
        with QPainter(self.viewport()) as painter:
            if self.picture is None:
                painter.setPen(ON_CANVAS)
                painter.drawText(
                    self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, "No training row reaches this node."
                )
                return
            marks = CircleMarks(painter, self.picture, self.to_screen())
            marks.names(index)
            marks.borders()
            if index is not None and workspace.draft:
                marks.split_points(index, workspace.draft, workspace.point)
                if workspace.split_line:
                    marks.split_line(index, sum(workspace.split_line) // 2, self._phase)
            marks.stretch_names(index)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._point_near(event.position())
        if point is None:
            self._pressed_at = event.position()
            super().mousePressEvent(event)
            return
        self._workspace.set_draft(self._workspace.draft, point)
        self._is_dragging_point = event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.RightButton:
            self._workspace.remove_point()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self._at(event.position())
        segment = self.picture.segments[hit[0]] if self.picture and hit else None
        self.hovered.emit(segment, hit[1] if hit else 0)
        if not self._is_dragging_point:
            can_grab = self._point_near(event.position()) is not None
            self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if can_grab else Qt.CursorShape.CrossCursor)
            super().mouseMoveEvent(event)
        elif segment and hit and hit[0] == self._active():
            self._workspace.move_point(segment.nearest_border(hit[1] + 0.5))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_at, self._pressed_at, self._is_dragging_point = self._pressed_at, None, False
        super().mouseReleaseEvent(event)
        is_click = pressed_at is not None and (event.position() - pressed_at).manhattanLength() < _GRAB_PIXELS
        if is_click and event.button() == Qt.MouseButton.LeftButton and (hit := self._at(event.position())):
            self.pick_line(*hit)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (hit := self._at(event.position())):
            self.pick_line(*hit)
            self._workspace.add_point(hit[1] + 0.5)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None, 0)
        super().leaveEvent(event)


def _distance(point: QPointF, start: QPointF, end: QPointF) -> float:
    """From a point to a straight piece of line."""
    along, offset = end - start, point - start
    share = QPointF.dotProduct(offset, along) / max(QPointF.dotProduct(along, along), 1e-9)
    gap = offset - along * max(0.0, min(share, 1.0))
    return math.hypot(gap.x(), gap.y())
