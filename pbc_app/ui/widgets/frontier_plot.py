"""Size against accuracy for every tree that the compact search has found, with the user's own among them."""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from pbc_app.model.proposals import Progress, Scored
from pbc_app.ui.theme import ACCENT, MUTED, OPEN
from pbc_app.ui.widgets.basics import column
from pbc_app.ui.widgets.plots import size_plot


def _point(scored: Scored) -> tuple[int, float]:
    return max(scored.root.n_leaves, 1), 100 * (scored.validation or scored.training).weighted_share


def _points(trees: Sequence[Scored]) -> tuple[list[int], list[float]]:
    return [_point(tree)[0] for tree in trees], [_point(tree)[1] for tree in trees]


class FrontierPlot(QWidget):
    picked = Signal(object)
    """The tree nearest to a click."""

    def __init__(self, has_validation: bool) -> None:
        super().__init__()
        self.plot = size_plot()
        self._trees: Sequence[Scored] = ()
        self._training = self.plot.plot(pen=pg.mkPen(MUTED, width=1.5), name="training")
        self._dots = self.plot.plot(
            pen=None,
            symbol="o",
            symbolSize=8,
            symbolBrush=ACCENT,
            symbolPen=None,
            name="validation" if has_validation else None,
        )
        self._own = self.plot.plot(
            pen=None, symbol="star", symbolSize=15, symbolBrush=OPEN, symbolPen=None, name="yours"
        )
        self._ring = self.plot.plot(
            pen=None, symbol="o", symbolSize=16, symbolBrush=None, symbolPen=pg.mkPen(ACCENT, width=2)
        )
        self.plot.viewport().installEventFilter(self)
        self.setLayout(column(self.plot))

    def show_progress(self, progress: Progress | None, chosen: Scored | None, is_weighted: bool) -> None:
        self._trees = progress.others if progress and progress.current.training.rows else ()
        self.plot.setLabel("left", "weighted accuracy, %" if is_weighted else "accuracy, %")
        self._training.setData(_points(self._trees)[0], [100 * tree.training.weighted_share for tree in self._trees])
        self._dots.setData(*_points(self._trees))
        self._own.setData(*_points([progress.current] if progress and self._trees else []))
        self._ring.setData(*_points([chosen or progress.best] if progress and self._trees else []))

    def place_of(self, tree: Scored) -> QPointF:
        leaves, percent = _point(tree)
        return QPointF(
            self.plot.mapFromScene(self.plot.getViewBox().mapViewToScene(QPointF(math.log10(leaves), percent)))
        )

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress and self._trees:
            self.picked.emit(
                min(self._trees, key=lambda tree: (self.place_of(tree) - event.position()).manhattanLength())
            )
        return False
