"""A class histogram over the drafted attribute's real values, with the gain curve and cuts to drag."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from learners.spelling import count_text
from pbc_app.model.histogram import Histogram
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import CANVAS, ON_CANVAS, class_qcolours
from pbc_app.ui.widgets.basics import Line, column, configured, row
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.watching import WatchingPanel

_MOST_LINES = 60
_HOW = "Click to set a split point, drag it, or right-click to remove it."


class HistogramPanel(WatchingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Change.DRAFT | Change.TREE)
        self.histogram: Histogram | None = None
        self._asked: object = None
        self._painted: object = None
        self._counting = Latest(self)
        self._values, self._dates = pg.AxisItem("bottom"), pg.DateAxisItem(utcOffset=0)
        self.plot = pg.PlotWidget(background=CANVAS, enableMenu=False, axisItems={"bottom": self._values})
        self.plot.setMinimumHeight(110)
        self.plot.setMouseEnabled(True, False)
        self.plot.hideButtons()
        self.plot.showAxis("right")
        self.plot.setLabel("right", "gain, bits")
        for axis in (self._values, self._dates, *map(self.plot.getAxis, ("left", "right"))):
            axis.setTextPen(ON_CANVAS)
            axis.enableAutoSIPrefix(False)
        self.plot.getAxis("right").unlinkFromView()
        self._bars: list[pg.BarGraphItem] = []
        self._curves = [
            self.plot.plot(pen=pg.mkPen(ink, width=width), antialias=True) for ink, width in (("k", 4), ("w", 1.5))
        ]
        for curve in self._curves:
            curve.setZValue(1)
        self.lines: list[pg.InfiniteLine] = []
        self.plot.scene().sigMouseClicked.connect(self._click)
        self.caption = Line()
        self.shares = configured(QCheckBox("Shares"), toolTip="Stretch every bar to 100%, to compare class rates")
        self.shares.toggled.connect(self.outdate)
        self.setLayout(column(row((self.caption, 1), self.shares), (self.plot, 1), margin=6, spacing=2))

    def refresh(self) -> None:
        draft = self.workspace.draft
        question = draft and (draft.table, draft.segment)
        if question != self._asked:
            self.forget()
            self._asked, self.histogram = question, None
            if question:
                self._counting.call(partial(Histogram.of, *question), self._receive)
        look = (self.histogram, self.workspace.tree.colours, self.shares.isChecked())
        if look != self._painted:
            self._paint(is_new=not self._bars)
            self._painted = look
        self._place_lines()

    def _receive(self, histogram: Histogram) -> None:
        self.histogram = histogram
        self.refresh()

    def _paint(self, is_new: bool) -> None:
        while self._bars:
            self.plot.removeItem(self._bars.pop())
        for curve in self._curves:
            curve.clear()
        if (histogram := self.histogram) is None:
            self.caption.setText("" if self._asked else "Click a segment to see its attribute's values here.")
            return
        heights, edges = histogram.counts * 1.0, histogram.edges
        if self.shares.isChecked():
            heights *= 100 / heights.sum(axis=1, keepdims=True).clip(1)
        tops, gap = heights.cumsum(axis=1), np.diff(edges) * 0.06
        for label, colour in enumerate(class_qcolours(self.workspace.tree)):
            if len(bins := np.flatnonzero(heights[:, label])):
                sides = {"x0": (edges[:-1] + gap)[bins], "x1": (edges[1:] - gap)[bins], "y1": tops[bins, label]}
                self._bars.append(
                    pg.BarGraphItem(**sides, height=heights[bins, label], brush=colour, pen=pg.mkPen(None))
                )
                self.plot.addItem(self._bars[-1])
        highest, most_gain = float(tops.max(initial=1)), float(histogram.gains.max(initial=1e-4))
        dots = {
            "symbol": "o" if len(histogram.cuts) < 12 else None,
            "symbolSize": 7,
            "symbolBrush": "w",
            "symbolPen": "k",
        }
        for curve in self._curves:
            curve.setData(histogram.cuts, histogram.gains * highest / most_gain, **dots)
        self.plot.setLabel("left", "% of rows" if self.shares.isChecked() else "rows")
        self.plot.setYRange(0, 1.05 * highest, padding=0)
        self.plot.getAxis("right").setRange(0, 1.05 * most_gain)
        if is_new:
            self._label(histogram)
            self.plot.setXRange(edges[0], edges[-1], padding=0.01)

    def _label(self, histogram: Histogram) -> None:
        segment = histogram.segment
        axis = self._dates if segment.attribute.kind == "date" else self._values
        if self.plot.getAxis("bottom") is not axis:
            self.plot.setAxisItems({"bottom": axis})
        names = [self.fontMetrics().elidedText(n, Qt.TextElideMode.ElideRight, 110) for n in segment.categories]
        self._values.setTicks([[], list(enumerate(names))] if names else None)
        left_out = {"missing": segment.n_missing, "far outside": histogram.n_outside}
        absent = [f"{count_text(count, 'row')} {why}" for why, count in left_out.items() if count]
        note = f" Not shown: {', '.join(absent)}." if absent else ""
        self.caption.setText(f"{segment.attribute.name}: the curve is the gain of one cut. {_HOW}{note}")

    def _place_lines(self) -> None:
        draft, histogram = self.workspace.draft, self.histogram
        places = (draft.cuts or [histogram.x_of(b) for b in draft.borders]) if draft and histogram else []
        while len(self.lines) > min(len(places), _MOST_LINES):
            self.plot.removeItem(self.lines.pop())
        for point, x in enumerate(places[:_MOST_LINES]):
            if point == len(self.lines):
                self.lines.append(self._line(point))
            self.lines[point].setValue(x)

    def _line(self, point: int) -> pg.InfiniteLine:
        line = pg.InfiniteLine(movable=True, pen=pg.mkPen("w", width=3), hoverPen=pg.mkPen("w", width=5))
        line.addMarker("<|>", 0.95)
        line.setCursor(Qt.CursorShape.SplitHCursor)
        line.setZValue(2)
        line.sigDragged.connect(lambda: self._drag(point, line.value()))
        line.sigClicked.connect(lambda _, event: self._click_line(point, event))
        self.plot.addItem(line)
        return line

    def _drag(self, point: int, x: float) -> None:
        if self.histogram is not None and self.workspace.draft:
            if self.workspace.point != point:
                self.workspace.set_draft(self.workspace.draft, point)
            self.workspace.move_point(self.histogram.border_near(x))
            self._place_lines()

    def _click_line(self, point: int, event: Any) -> None:
        event.accept()
        self.workspace.set_draft(self.workspace.draft, point)
        if event.button() == Qt.MouseButton.RightButton:
            self.workspace.remove_point()

    def _click(self, event: Any) -> None:
        box, place = self.plot.getViewBox(), event.scenePos()
        is_inside = box.sceneBoundingRect().contains(place) and event.button() == Qt.MouseButton.LeftButton
        if is_inside and not event.isAccepted() and self.histogram is not None:
            border = self.histogram.border_near(box.mapSceneToView(place).x())
            if border is not None:
                self.workspace.add_point(border)

    def forget(self) -> None:
        self._counting.stop()
