"""The mouse's part in choosing split lines and split points, and what is drawn over the picture for it."""

import math
from itertools import pairwise

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent

from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import ON_CANVAS
from pbc_app.ui.widgets.data_marks import DataMarks
from pbc_app.ui.widgets.picture_view import PictureView
from pbc_app.ui.widgets.segment_names import paint_names

_GRAB_PIXELS = 5


class DataView(PictureView):
    hovered = Signal(object, int)
    """The segment under the mouse, or None, and the position in it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.setAccessibleName("The rows, one pixel each")
        self._pressed_at: QPointF | None = None
        self._is_dragging_point = False
        self._phase = 0
        self.picture_shown.connect(self._follow_point)
        self.clock.timeout.connect(self._move_stripes)
        workspace.subscribe(Change.DRAFT, self._follow_point)
        workspace.subscribe(Change.DRAFT | Change.SPLIT_LINE | Change.HINTS, self.viewport().update)

    def _move_stripes(self) -> None:
        if self.workspace.split_line is not None:
            self._phase = (self._phase + 1) % 8
            self.viewport().update()

    def _active(self) -> int | None:
        draft = self.workspace.draft
        if self.picture is None or draft is None or draft.segment not in self.picture.segments:
            return None
        return self.picture.segments.index(draft.segment)

    def _follow_point(self) -> None:
        """Keeps the chosen split point on the magnified line."""
        workspace, index = self.workspace, self._active()
        if self.picture and workspace.draft and workspace.point is not None and index is not None:
            border, line = workspace.draft.borders[workspace.point], workspace.split_line
            if line is None or not line[0] <= border <= line[1]:
                self.pick_line(index, min(border, len(workspace.draft.segment) - 1))

    def pick_line(self, index: int, position: int) -> None:
        assert self.picture is not None
        self.workspace.pick_split_line(self.picture.segments[index], self.picture.line_around(index, position))

    def step_line(self, direction: int) -> None:
        """Moves the split line outward or inward."""
        index, line = self._active(), self.workspace.split_line or (0, 0)
        if self.picture and index is not None:
            position = line[1] if direction > 0 else line[0] - 1
            self.pick_line(index, max(0, min(position, len(self.picture.segments[index]) - 1)))

    def _at(self, place: QPointF) -> tuple[int, int] | None:
        if self.workspace.viewing.as_bars and place.x() < self.name_margin:
            return None
        point = self.to_screen().inverted()[0].map(place)
        return self.picture.at((point.x(), point.y())) if self.picture else None

    def _point_near(self, place: QPointF) -> int | None:
        draft, index, hit = self.workspace.draft, self._active(), self._at(place)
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

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        workspace, index = self.workspace, self._active()
        with QPainter(self.viewport()) as painter:
            if self.picture is None and workspace.shown:
                return
            if self.picture is None:
                painter.setPen(ON_CANVAS)
                why = "No attribute is ticked and found." if len(workspace.data.rows) else "No training row gets here."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, why)
                return
            marks = DataMarks(painter, self.picture, self.to_screen())
            marks.borders()
            marks.hints(workspace.hints if workspace.draft is None or not workspace.draft.is_complete else ())
            if index is not None and workspace.draft:
                if workspace.split_line:
                    marks.split_line(index, sum(workspace.split_line) // 2, self._phase)
                marks.split_points(index, workspace.draft, workspace.point)
            marks.stretch_names(index)
            paint_names(painter, self.picture, self.to_screen(), index, self.name_margin)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._point_near(event.position())
        if point is None:
            self._pressed_at = event.position()
            super().mousePressEvent(event)
            return
        self.workspace.set_draft(self.workspace.draft, point)
        self._is_dragging_point = event.button() == Qt.MouseButton.LeftButton
        if event.button() == Qt.MouseButton.RightButton:
            self.workspace.remove_point()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self._at(event.position())
        segment = self.picture.segments[hit[0]] if self.picture and hit else None
        self.hovered.emit(segment, hit[1] if hit else 0)
        if not self._is_dragging_point:
            can_grab = self._point_near(event.position()) is not None
            self.viewport().setCursor(Qt.CursorShape.SizeAllCursor if can_grab else Qt.CursorShape.CrossCursor)
            super().mouseMoveEvent(event)
        elif segment and hit and hit[0] == self._active():
            self.workspace.move_point(segment.nearest_border(hit[1] + 0.5))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_at, self._pressed_at, self._is_dragging_point = self._pressed_at, None, False
        super().mouseReleaseEvent(event)
        is_click = pressed_at is not None and (event.position() - pressed_at).manhattanLength() < _GRAB_PIXELS
        if is_click and event.button() == Qt.MouseButton.LeftButton and (hit := self._at(event.position())):
            self.pick_line(*hit)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (hit := self._at(event.position())):
            self.pick_line(*hit)
            self.workspace.add_point(hit[1] + 0.5)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None, 0)
        super().leaveEvent(event)


def _distance(point: QPointF, start: QPointF, end: QPointF) -> float:
    """From a point to a straight piece of line."""
    along, offset = end - start, point - start
    share = QPointF.dotProduct(offset, along) / max(QPointF.dotProduct(along, along), 1e-9)
    gap = offset - along * max(0.0, min(share, 1.0))
    return math.hypot(gap.x(), gap.y())
