"""Prune: every method beside no pruning at all, so that the user sees what a cut would cost."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QHideEvent, QShowEvent

from learners.rules import RuleList
from learners.scoring import Accuracy, amount_text
from learners.spelling import count_text, percent_text
from learners.tree import Node
from pbc_app.model.compiler import Compiler
from pbc_app.model.prunings import Pruning, PruningStudy, study_prunings
from pbc_app.model.workspace import Workspace
from pbc_app.ui.theme import ACCENT, MUTED, OPEN
from pbc_app.ui.widgets.basics import button, column, row
from pbc_app.ui.widgets.inquiry_panel import PREPARING, InquiryPanel
from pbc_app.ui.widgets.plots import size_plot
from pbc_app.ui.widgets.text_table import TextTable


def _score(accuracy: Accuracy | None) -> str:
    if accuracy is None:
        return "–"
    return percent_text(accuracy.weighted_share, 1) if accuracy.cost is None else amount_text(accuracy.cost)


def _verdict(method: Pruning) -> str:
    test = method.against_unpruned
    return "" if test is None or method.title == "No pruning" else test.verdict


class PrunePanel(InquiryPanel[PruningStudy]):
    def __init__(self, workspace: Workspace, compiler: Compiler, save_rules: Callable[[RuleList], None]) -> None:
        super().__init__(workspace, compiler)
        self._save_rules = save_rules
        self._study: PruningStudy | None = None
        self.table = TextTable()
        self.table.picked.connect(self._show_choice)
        self._plot = size_plot()
        self._training = self._plot.plot(pen=pg.mkPen(MUTED, width=2), name="training")
        self._validation = self._plot.plot(pen=pg.mkPen(ACCENT, width=2), name="validation")
        self._methods = self._plot.plot(pen=None, symbol="o", symbolSize=8, symbolBrush=ACCENT, symbolPen=None)
        self._chosen = self._plot.plot(
            pen=None, symbol="o", symbolSize=15, symbolBrush=None, symbolPen=pg.mkPen(OPEN, width=2)
        )
        self.start_button = button("Compare prunings of the selected subtree", self.start)
        self.stop_button = button("Stop", self.stop)
        self.apply_button = button("Prune", self._apply, "Cut the marked nodes; one Undo brings them back", "primary")
        controls = row(self.start_button, self.stop_button, None, self.apply_button)
        self.setLayout(column(controls, (row((self.table, 2), (self._plot, 1)), 1), self.status, margin=6))
        self.refresh()

    def start(self) -> None:
        # Rules for a subtree would lack the conditions above it.
        with_rules, seed = not self.workspace.path, self.workspace.dataset.source.seed
        self.ask(lambda task: study_prunings(task, with_rules, seed))

    @property
    def choice(self) -> Pruning | None:
        rows = self.table.selected_rows()
        return self._study.methods[rows[0]] if self._study and rows else None

    def refresh(self) -> None:
        study = self.answer
        self.stop_button.setEnabled(self.is_running)
        if study is not self._study:
            selected = next(iter(self.table.selected_rows()), None) if study else None
            self._study, methods = study, study.methods if study else ()
            rows = [(m.title, f"{m.size:,}", _score(m.validation), _verdict(m)) for m in methods]
            has_costs, has_weights = self.workspace.tree.costs is not None, self.workspace.table.weights is not None
            measure = "Val. cost" if has_costs else "Weighted val." if has_weights else "Validation"
            self.table.fill(["Method", "Leaves", measure, "Difference"], rows, selected=selected)
            self._plot.setLabel("left", "weighted accuracy, %" if has_costs or has_weights else "accuracy, %")
            self._training.setData(*((study.leaves, 100 * study.training) if study else ([], [])))
            has_validation = study is not None and study.validation is not None
            self._validation.setData(
                *((study.leaves, 100 * np.asarray(study.validation)) if study and has_validation else ([], []))
            )
            self._methods.setData(*_points(methods))
        self._show_choice()

    def _show_choice(self) -> None:
        choice, cut = self.choice, frozenset[int | None]()
        if self.inquiry and choice and isinstance(choice.result, Node):
            cut = frozenset(n.id for n in self.inquiry.subject.task.start.nodes()) - {
                n.id for n in choice.result.nodes()
            }
        if self.isVisible():
            self.workspace.mark(cut)
        is_rules = choice is not None and not isinstance(choice.result, Node)
        self._chosen.setData(*_points((choice,) if choice else ()))
        self.apply_button.setText("Save rules…" if is_rules else "Prune")
        self.apply_button.setEnabled(is_rules or bool(cut))
        self.status.setText(self._explanation(choice, len(cut)))

    def _explanation(self, choice: Pruning | None, n_cut: int) -> str:
        if self.inquiry is None:
            return "Pruning is a bet on a simple concept: it helps with noise, and hurts on concepts such as parity."
        if choice is None:
            waiting = PREPARING if self.compiler.is_busy() else "Comparing…"
            return (
                waiting if self.is_running else f"Prunings of {self.subject_text}. Click one to see what it would cut."
            )
        text = f"It cuts the {count_text(n_cut, 'node')} marked in the tree." if n_cut else "It cuts nothing."
        if not isinstance(choice.result, Node):
            text = f"An ordered list of {count_text(choice.size, 'rule')}; the tree stays as it is."
        text += f" Training accuracy {choice.training}."
        if (test := choice.against_unpruned) is None:
            return f"{text} There are no validation rows to judge it by."
        if test.wins + test.losses:
            text += f" In validation against no pruning, it {test}."
        if choice.uses_validation:
            text += " Each row is scored by a pruning that was made without it."
        return text if self.workspace.is_validation_held_out else f"{text} These rows are not held out from this tree."

    def _apply(self) -> None:
        choice = self.choice
        if self.inquiry is None or choice is None or (path := self.inquiry.subject.locate()) is None:
            return
        if isinstance(choice.result, Node):
            self.forget()
            self.workspace.accept("prune", path, choice.result, choice.uses_validation)
        else:
            self._save_rules(RuleList(self.workspace.tree, choice.result))

    def showEvent(self, _event: QShowEvent) -> None:
        self._show_choice()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.workspace.mark(frozenset())


def _points(methods: tuple[Pruning, ...]) -> tuple[list[int], list[float]]:
    scored = [(max(m.size, 1), m.validation or m.training) for m in methods]
    return [size for size, _ in scored], [100 * accuracy.weighted_share for _, accuracy in scored]
