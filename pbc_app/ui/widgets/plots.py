"""A small, fixed pyqtgraph plot in the window's own colours."""

import math

import pyqtgraph as pg
from PySide6.QtWidgets import QApplication


def small_plot(x_title: str, y_title: str) -> pg.PlotWidget:
    palette = QApplication.palette()
    plot = pg.PlotWidget(background=palette.base().color(), enableMenu=False)
    plot.setMinimumHeight(90)
    plot.setMouseEnabled(False, False)
    plot.hideButtons()
    plot.setAntialiasing(True)
    for side, title in (("bottom", x_title), ("left", y_title)):
        axis = plot.getAxis(side)
        axis.setLabel(title)
        axis.enableAutoSIPrefix(False)
        axis.setPen(palette.mid().color())
        axis.setTextPen(palette.text().color())
    return plot


def size_plot() -> pg.PlotWidget:
    """Accuracy against leaves, which have a logarithmic axis."""
    plot = small_plot("leaves", "accuracy, %")
    plot.setLogMode(x=True)
    ticks = [[(math.log10(n * 10**power), f"{n * 10**power:,}") for power in range(7)] for n in (1, 3)]
    plot.getAxis("bottom").setTicks(ticks)
    plot.addLegend(offset=(-5, -5), labelTextColor=QApplication.palette().text().color(), verSpacing=-6)
    return plot
