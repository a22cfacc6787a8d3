"""The ROC, lift and KS curves of one class."""

from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pbc_app.model.evaluation import Evaluation
from pbc_app.model.figure_text import score_text, share_text
from pbc_app.ui.theme import ACCENT, MUTED, OPEN
from pbc_app.ui.widgets.basics import Line, column
from pbc_app.ui.widgets.plots import small_plot

type Curve = Literal["ROC", "Lift", "KS"]

_RANKED = "rows taken, likeliest first, %"
_AXES = {"ROC": ("100 − specificity, %", "recall, %"), "Lift": (_RANKED, "lift"), "KS": (_RANKED, "caught, %")}
_TIPS = {
    "ROC": "The dot is the tree as it is labelled. The dashed line is chance.",
    "Lift": "How many times as common the class is among the rows taken as among all rows",
    "KS": "The solid line is the class, the dashed one all other rows. KS is the widest gap between them.",
}
_MOST_POINTS = 300


class RankingPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.caption, self._plot = Line(), small_plot(*_AXES["ROC"])
        self._plot.setXRange(0, 100)
        self._reference = self._plot.plot(pen=pg.mkPen(MUTED, width=1, style=Qt.PenStyle.DashLine))
        self.curve = self._plot.plot(pen=pg.mkPen(ACCENT, width=2))
        self._mark = self._plot.plot(
            pen=pg.mkPen(OPEN, width=2), symbol="o", symbolSize=7, symbolBrush=OPEN, symbolPen=None
        )
        self.setLayout(column(self.caption, (self._plot, 1), spacing=2))

    def show_curve(self, kind: Curve, evaluation: Evaluation) -> None:
        ranking, figures, label = evaluation.ranking, evaluation.figures, evaluation.chosen
        for side, title in zip(("bottom", "left"), _AXES[kind], strict=True):
            self._plot.setLabel(side, title)
        self._plot.setToolTip(_TIPS[kind])
        if ranking is None:
            self.caption.setText("A curve needs rows of this class and of another.")
            for item in (self._reference, self.curve, self._mark):
                item.setData([], [])
            return
        false, true, taken = (100 * rates for rates in (ranking.false_positive, ranking.true_positive, ranking.taken))
        # A wide, smooth line of thousands of points takes long to paint, and looks no different.
        along = false + true
        drawn = np.unique(np.searchsorted(along, np.linspace(0, along[-1], _MOST_POINTS)))
        drawn = np.union1d(drawn, (drawn - 1).clip(0))
        if kind == "ROC":
            self.caption.setText(f"AUC {score_text(ranking.auc)}, Gini {score_text(2 * ranking.auc - 1)}")
            self._reference.setData([0, 100], [0, 100])
            self.curve.setData(false[drawn], true[drawn])
            self._mark.setData([100 - 100 * figures.specificity[label]], [100 * figures.recall[label]])
        elif kind == "Lift":
            shares = np.linspace(0.005, 1, 200)
            caught = share_text(ranking.top_lift / 10)
            self.caption.setText(f"Lift {ranking.top_lift:.2f} in the first 10%, which holds {caught} of the class")
            self._reference.setData([0, 100], [1, 1])
            self.curve.setData(100 * shares, ranking.lift(shares))
            self._mark.setData([10], [ranking.top_lift])
        else:
            widest = ranking.widest
            self.caption.setText(f"KS {score_text(ranking.ks)}, at {share_text(ranking.taken[widest])} of the rows")
            self._reference.setData(taken[drawn], false[drawn])
            self.curve.setData(taken[drawn], true[drawn])
            self._mark.setData([taken[widest]] * 2, [false[widest], true[widest]])
