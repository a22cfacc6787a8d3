"""A small, fixed pyqtgraph plot in the window's own colours."""

import math

import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication


class _ThemedPlot(pg.PlotWidget):
    def follow_theme(self) -> None:
        palette = QApplication.palette()
        self.setBackground(palette.base().color())
        for side in ("bottom", "left"):
            self.getAxis(side).setPen(palette.mid().color())
            self.getAxis(side).setTextPen(palette.text().color())
        if (legend := self.plotItem.legend) is not None:
            legend.setLabelTextColor(palette.text().color())
            for _, entry in legend.items:
                entry.setText(entry.text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and vars(self).get("plotItem") is not None:
            self.follow_theme()


def small_plot(x_title: str, y_title: str) -> pg.PlotWidget:
    plot = _ThemedPlot(enableMenu=False)
    plot.setMinimumHeight(90)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    plot.setAntialiasing(True)
    for side, title in (("bottom", x_title), ("left", y_title)):
        plot.getAxis(side).setLabel(title)
        plot.getAxis(side).enableAutoSIPrefix(False)
    plot.follow_theme()
    return plot


def size_plot() -> pg.PlotWidget:
    """Accuracy against leaves, which have a logarithmic axis."""
    plot = small_plot("leaves", "accuracy, %")
    plot.setLogMode(x=True)
    ticks = [[(math.log10(n * 10**power), f"{n * 10**power:,}") for power in range(7)] for n in (1, 3)]
    plot.getAxis("bottom").setTicks(ticks)
    plot.addLegend(offset=(-5, -5), labelTextColor=QApplication.palette().text().color(), verSpacing=-6)
    return plot
