"""Keeps the picture of the selected node's rows up to date and sharp, as a circle or as bars, with zoom and pan."""

from functools import partial

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar

from pbc_app.model.colours import Colour, colours_of
from pbc_app.model.jobs import Job
from pbc_app.model.picture import Picture
from pbc_app.model.segments import Segment
from pbc_app.model.shapes import Bars, Circle, Shape
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import CANVAS
from pbc_app.ui.widgets.basics import configured
from pbc_app.ui.widgets.segment_names import name_margins

_TICK_MILLISECONDS = 90
_LOWEST_LANE, _HIGHEST_LANE = 30, 120
_BAR_MARGIN = 10


class PictureView(pg.GraphicsView):
    """Only the bars that are on screen are drawn. `scroll_bar` picks them, and is the owner's to place."""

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
        self._fitted: object = None
        self._drafted: object = None
        self._listing: object = None
        self._drawing: tuple[list[Segment], list[Colour], int | None] = [], [], None
        self._sharpening: Job[Picture] | None = None
        self.clock = QTimer(self, interval=_TICK_MILLISECONDS)
        self.clock.timeout.connect(self._sharpen)
        self.clock.start()
        workspace.subscribe(Change.TREE | Change.DRAFT | Change.VIEWING, self._follow)

    def fit(self) -> None:
        """Shows the whole picture, with each of its pixels on one pixel of the screen."""
        self._fitted = None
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
            shape = Circle(round(max(room, min(width, height) * 0.6, 16) * ratio), len(names))
            left, top = ((round(side * ratio) - shape.width) // 2 for side in (width, height))
        segments = workspace.data.segments(names)
        # Other colours, or other bars at the same node, keep the zoom.
        fitted = (workspace.data, shape, left, top, ratio)
        drawing = (segments, colours_of(workspace.tree), workspace.viewing.highlighted)
        if fitted == self._fitted and drawing == self._drawing:
            return
        self._drawing, self._sharpening = drawing, None
        self._show(Picture(segments, drawing[1], shape, drawing[2]) if segments else None)
        if fitted != self._fitted and segments:
            across, down, extent = 2 / shape.width, 2 / shape.height, self._box.rect().size() * ratio
            self._box.setMouseEnabled(True, isinstance(shape, Circle))
            self._box.setRange(
                QRectF(-1 - left * across, -1 - top * down, extent.width() * across, extent.height() * down)
            )
        self._fitted = fitted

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

    def _show(self, picture: Picture | None) -> None:
        self.picture = picture
        self._image.setVisible(picture is not None)
        if picture is not None:
            self._image.setImage(picture.image, autoLevels=False, levels=None, rect=(-1, -1, 2, 2))
        self.viewport().update()

    def _sharpen(self) -> None:
        """Zooming in shows the rows that had to share a pixel, and keeps the edges of large cells crisp."""
        if not self.isVisible():
            return
        if self._sharpening is None:
            self._follow()  # The window may have moved to a screen with other pixels.
            if self.picture is None:
                return
            shape, (segments, colours, highlighted) = self.picture.shape, self._drawing
            wanted = shape.zoomed(max(round(2 * self.to_screen().m11() * self.devicePixelRatioF()), 16))
            if not 1 / 1.4 <= wanted.width / shape.width <= 1.4:
                self._sharpening = Job.calling(partial(Picture, segments, colours, wanted, highlighted))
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

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.scroll_bar.isVisible() and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            QApplication.sendEvent(self.scroll_bar, event)
        else:
            super().wheelEvent(event)
