"""Keeps the picture of the selected node's rows up to date and sharp, as a circle or as bars, with zoom and pan."""

from dataclasses import dataclass
from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from pbc_app.model.colours import Colour, colours_of
from pbc_app.model.picture import Picture
from pbc_app.model.segments import NodeData
from pbc_app.model.shapes import Bars, Circle, Shape
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import CANVAS
from pbc_app.ui.widgets.basics import configured
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.segment_names import name_margins

_TICK_MILLISECONDS = 90
_LOWEST_LANE, _HIGHEST_LANE = 30, 120
_BAR_MARGIN = 10
_CELLS_WORTH_WAITING_FOR = 3_000_000


@dataclass(frozen=True)
class _Frame:
    """Where a node's picture lies in the view when it is not zoomed, in the screen's own pixels."""

    data: NodeData
    shape: Shape
    left: int
    top: int
    ratio: float


@dataclass(frozen=True)
class _Order:
    frame: _Frame
    names: list[str]
    colours: list[Colour]
    highlighted: int | None

    def drawn(self, shape: Shape) -> Picture:
        return Picture(self.frame.data.segments(self.names), self.colours, shape, self.highlighted)


class PictureView(pg.GraphicsView):
    """Only the bars that are on screen are drawn. `scroll_bar` picks them, and is the owner's to place.

    A large table is drawn in the background, and `picture` is None meanwhile.
    """

    picture_shown = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(background=CANVAS)
        self.workspace = workspace
        self.picture: Picture | None = None
        self.name_margin = 0.0
        self._image = pg.ImageItem(axisOrder="row-major")
        self._box = pg.ViewBox(invertY=True, enableMenu=False, defaultPadding=0)
        self._box.addItem(self._image)
        self.setCentralItem(self._box)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setMinimumSize(240, 120)
        self.scroll_bar = configured(QScrollBar(), visible=False, accessibleName="Attributes")
        self.scroll_bar.valueChanged.connect(self._follow)
        self._order: _Order | None = None
        self._framed: object = None
        self._drafted: object = None
        self._listing: object = None
        self._drawing, self._sharpening = Latest(self, is_urgent=True), Latest(self)
        self.clock = QTimer(self, interval=_TICK_MILLISECONDS)
        self.clock.timeout.connect(self._sharpen)
        self.clock.start()
        workspace.subscribe(Change.TREE | Change.DRAFT | Change.VIEWING, self._follow)

    def fit(self) -> None:
        """Shows the whole picture, with each of its pixels on one pixel of the screen."""
        self._order = self._framed = None
        self._follow()

    def _follow(self) -> None:
        workspace, names, ratio = self.workspace, self.workspace.shown, self.devicePixelRatioF()
        width, height = self.viewport().width(), self.viewport().height()
        margins = name_margins(names, self.fontMetrics())
        self.name_margin = margins.width()
        shape: Shape
        if workspace.viewing.as_bars:
            names = self._scrolled(names, max(1, height // _LOWEST_LANE))
            pitch = int(min(height / max(len(names), 1), _HIGHEST_LANE) * ratio)
            shape = Bars(max(int((width - self.name_margin - _BAR_MARGIN) * ratio), 16), len(names), pitch)
            left, top = round(self.name_margin * ratio), 0
        else:
            self.scroll_bar.hide()
            room = min(width - 2 * margins.width(), height - 2 * margins.height())
            shape = Circle(round(max(room, min(width, height) * 0.68, 16) * ratio), len(names))
            left, top = ((round(side * ratio) - shape.width) // 2 for side in (width, height))
        frame = _Frame(workspace.data, shape, left, top, ratio)
        order = _Order(frame, names, colours_of(workspace.tree), workspace.viewing.highlighted)
        if order == self._order:
            return
        self._order, self.picture = order, None
        self._drawing.stop()
        self._sharpening.stop()
        self._image.setVisible(bool(names))
        self.viewport().update()
        if names:
            is_small = len(workspace.table) * len(names) < _CELLS_WORTH_WAITING_FOR
            self._drawing.call(partial(order.drawn, shape), self._show, at_once=is_small)

    def _scrolled(self, names: list[str], room: int) -> list[str]:
        """The bars in view. A new order starts at the top, and a new draft is brought into view."""
        bar, draft = self.scroll_bar, self.workspace.draft
        drafted = draft.segment.attribute.name if draft else None
        bar.blockSignals(True)
        bar.setRange(0, max(0, len(names) - room))
        bar.setPageStep(room)
        if (listing := (self.workspace.viewing.order[0], self.workspace.viewing.search)) != self._listing:
            self._listing = listing
            bar.setValue(0)
        if drafted is not None and drafted != self._drafted:
            bar.setValue(max(names.index(drafted) - room + 1, min(bar.value(), names.index(drafted))))
        bar.blockSignals(False)
        self._drafted = drafted
        bar.setVisible(len(names) > room)
        return names[bar.value() : bar.value() + room]

    def _show(self, picture: Picture) -> None:
        assert self._order is not None
        self.picture, frame = picture, self._order.frame
        self._image.setImage(picture.image, autoLevels=False, levels=None, rect=(-1, -1, 2, 2), opacity=1)
        # Other colours, or other bars at the same node, keep the zoom.
        if frame != self._framed:
            self._framed, extent = frame, self._box.rect().size() * frame.ratio
            across, down = 2 / frame.shape.width, 2 / frame.shape.height
            corner = QPointF(-1 - frame.left * across, -1 - frame.top * down)
            self._box.setMouseEnabled(True, isinstance(frame.shape, Circle))
            self._box.setRange(QRectF(corner, QSizeF(extent.width() * across, extent.height() * down)))
        self.viewport().update()
        self.picture_shown.emit()

    def _sharpen(self) -> None:
        """Zooming in shows the rows that had to share a pixel, and keeps the edges of large cells crisp."""
        if self._order is None or not self.isVisible():
            return
        if self._order.frame.ratio != self.devicePixelRatioF():
            self.fit()
        elif self.picture is None:
            self._image.setOpacity(0.3)  # What is still on screen is out of date.
        elif not self._sharpening.is_busy:
            shape = self.picture.shape
            wanted = shape.zoomed(max(round(2 * self.to_screen().m11() * self.devicePixelRatioF()), 16))
            if not 1 / 1.4 <= wanted.width / shape.width <= 1.4:
                self._sharpening.call(partial(self._order.drawn, wanted), self._show)

    def to_screen(self) -> QTransform:
        self._box.updateMatrix()
        transform: QTransform = self._box.childGroup.deviceTransform(self.viewportTransform())
        return transform

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.scroll_bar.isVisible() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            QApplication.sendEvent(self.scroll_bar, event)
        else:
            super().wheelEvent(event)
