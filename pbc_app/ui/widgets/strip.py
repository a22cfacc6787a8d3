"""The split line, magnified: here the user sets the exact split point."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from pbc_app.model.draft import Draft
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import CANVAS, ON_CANVAS, class_qcolours

_GRAB_PIXELS = 6
_MARGIN = 10
_CELL_HEIGHT = 26


class Strip(QWidget):
    """Shows positions `start` to `stop`: the line and a little of its neighbours, or the whole segment."""

    hovered = Signal(object, int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            mouseTracking=True, focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Magnified split line"
        )
        self._workspace = workspace
        self._top = self.fontMetrics().height() + 3
        self.setFixedHeight(2 * self._top + _CELL_HEIGHT + 2)
        self.start, self.stop = 0, 1
        self._shown: object = None
        self._is_dragging = False
        self._preview: int | None = None
        workspace.subscribe(Change.DRAFT | Change.SPLIT_LINE, self._refresh)

    def _refresh(self) -> None:
        draft, line = self._workspace.draft, self._workspace.split_line
        if draft and not self._is_dragging and self._shown != (draft.segment, line):
            self._shown, self._preview = (draft.segment, line), None
            first, end = line or (0, len(draft.segment))
            context = max(4, (end - first) // 10)
            self.start, self.stop = max(0, first - context), min(end + context, len(draft.segment))
        self.update()

    def x_of(self, position: float) -> float:
        return _MARGIN + (position - self.start) * (self.width() - 2 * _MARGIN) / (self.stop - self.start)

    def _position_at(self, x: float) -> float:
        position = self.start + (x - _MARGIN) * (self.stop - self.start) / (self.width() - 2 * _MARGIN)
        return max(self.start, min(position, self.stop - 1e-6))

    def _point_near(self, x: float) -> int | None:
        borders = self._workspace.draft.borders if self._workspace.draft else []
        near = [point for point, border in enumerate(borders) if abs(self.x_of(border) - x) <= _GRAB_PIXELS]
        return min(near, key=lambda point: abs(self.x_of(borders[point]) - x), default=None)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), CANVAS)
            painter.setPen(ON_CANVAS)
            if draft := self._workspace.draft:
                self._paint_rows(painter, draft)
                self._paint_values(painter, draft)
                self._paint_points(painter, draft)
            else:
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "Click in the picture to magnify a split line here."
                )

    def _band(self, first: float, end: float) -> QRectF:
        return QRectF(QPointF(self.x_of(first), self._top), QPointF(self.x_of(end), self._top + _CELL_HEIGHT))

    def _paint_rows(self, painter: QPainter, draft: Draft) -> None:
        n_cells = min(self.stop - self.start, round(self.width() * self.devicePixelRatioF()))
        positions = self.start + np.arange(n_cells) * (self.stop - self.start) // n_cells
        palette = np.array([colour.rgba() for colour in class_qcolours(self._workspace.tree)], np.uint32)
        cells = palette[draft.segment.labels[positions]]
        painter.drawImage(self._band(self.start, self.stop), QImage(cells.data, n_cells, 1, QImage.Format.Format_RGB32))
        if n_cells * 7 <= self.width():
            for position in positions[1:].tolist():
                painter.fillRect(self._band(position, position).adjusted(0, 0, 1, 0), QColor(0, 0, 0, 50))
        first, end = self._workspace.split_line or (self.start, self.stop)
        for outside in ((self.start, min(first, self.stop)), (max(end, self.start), self.stop)):
            if outside[0] < outside[1]:
                painter.fillRect(self._band(*outside), QColor(0, 0, 0, 90))

    def _paint_values(self, painter: QPainter, draft: Draft) -> None:
        """A tick between distinct values, and each value that has room under its rows."""
        segment, metrics = draft.segment, self.fontMetrics()
        n_probes = min(self.stop - self.start, self.width() // 4)
        probes = self.start + np.arange(n_probes) * (self.stop - self.start) // n_probes
        values = np.nan_to_num(segment.column[segment.order[probes]], nan=np.inf)
        edges = np.array([self.start, *probes[1:][values[1:] != values[:-1]].tolist(), self.stop])
        xs, bottom = (
            np.interp(edges, (self.start, self.stop), (_MARGIN, self.width() - _MARGIN)).tolist(),
            self._top + _CELL_HEIGHT,
        )
        painter.drawLines([QLineF(x, bottom, x, bottom + 3) for x in xs[:-1]])
        free_from, box = 0.0, QRectF()
        for first, (left, right) in zip(edges.tolist(), pairwise(xs), strict=False):
            if (middle := (left + right) / 2) > free_from + box.width() / 2 - 12:
                text = metrics.elidedText(segment.text_at(first), Qt.TextElideMode.ElideRight, 160)
                box = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height())
                box.moveCenter(QPointF(middle, bottom + 4 + metrics.height() / 2))
                if box.left() >= free_from - 6 and box.right() <= self.width() + 6:
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
                    free_from = box.right() + 6

    def _paint_points(self, painter: QPainter, draft: Draft) -> None:
        metrics, bottom = self.fontMetrics(), self._top + _CELL_HEIGHT + 3
        if self._preview is not None and self.start <= self._preview <= self.stop:
            painter.setPen(QPen(Qt.GlobalColor.white, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QPointF(self.x_of(self._preview), 2), QPointF(self.x_of(self._preview), bottom))
        points = [(p, border) for p, border in enumerate(draft.borders) if self.start <= border <= self.stop]
        if not points:
            is_tie = draft.segment.tie_around(self.start)[1] >= self.stop
            painter.setPen(ON_CANVAS)
            hint = (
                "These rows share one value. A click sets a split point at the nearest change."
                if is_tie
                else "Click to set a split point. Scroll to zoom."
            )
            painter.drawText(QRectF(_MARGIN, 0, self.width(), self._top), Qt.AlignmentFlag.AlignVCenter, hint)
        for point, border in sorted(points, key=lambda entry: entry[0] == self._workspace.point):
            x, text = self.x_of(border), draft.point_text(point)
            ground = QColor("white" if point == self._workspace.point else "#aab1bb")
            painter.fillRect(QRectF(x - 3, self._top, 6, _CELL_HEIGHT), QColor("black"))
            painter.fillRect(QRectF(x - 1.5, 2, 3, bottom - 2), ground)
            box = QRectF(0, 2, metrics.horizontalAdvance(text) + 10, metrics.height())
            box.moveLeft(max(0, min(x - box.width() / 2, self.width() - box.width())))
            painter.fillRect(box, ground)
            painter.setPen(Qt.GlobalColor.black)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        workspace, point = self._workspace, self._point_near(event.position().x())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if point is not None:
            self._is_dragging = is_left
            workspace.set_draft(workspace.draft, point)
            if event.button() == Qt.MouseButton.RightButton:
                workspace.remove_point()
        elif is_left:
            workspace.add_point(self._position_at(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (draft := self._workspace.draft) is None:
            return
        position, can_grab = (
            self._position_at(event.position().x()),
            self._point_near(event.position().x()) is not None,
        )
        border = draft.segment.nearest_border(position)
        self.hovered.emit(draft.segment, int(position))
        self.setCursor(
            Qt.CursorShape.SplitHCursor if can_grab or self._is_dragging else Qt.CursorShape.PointingHandCursor
        )
        self._preview = None if self._is_dragging or can_grab else border
        if self._is_dragging and border is not None and self.start <= border <= self.stop:
            self._workspace.move_point(border)
        self.update()

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._is_dragging = False
        self._refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if draft := self._workspace.draft:
            anchor, factor = self._position_at(event.position().x()), 0.998 ** event.angleDelta().y()
            if factor > 1 or self.stop - self.start > 8:
                rounding = (np.floor, np.ceil) if factor > 1 else (np.round, np.round)
                self.start = max(0, int(rounding[0](anchor - (anchor - self.start) * factor)))
                stop = int(rounding[1](anchor + (self.stop - anchor) * factor))
                self.start = min(self.start, len(draft.segment) - 1)
                self.stop = min(max(stop, self.start + 1), len(draft.segment))
            self.update()

    def leaveEvent(self, _event: QEvent) -> None:
        self._preview = None
        self.hovered.emit(None, 0)
        self.update()
