"""Suggest splits: the ways to split a node, ranked by the size of the subtree that each leads to."""

from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox

from learners.compact.suggest import suggest_compact
from learners.conditions import split_text
from learners.settings import Settings
from learners.suggest import Suggestion, suggest
from pbc_app.model.compiler import Compiler
from pbc_app.model.workspace import Workspace
from pbc_app.ui.widgets.attribute_picker import AttributePicker
from pbc_app.ui.widgets.basics import action_button, button, column, configured, row
from pbc_app.ui.widgets.inquiry_panel import PREPARING, InquiryPanel
from pbc_app.ui.widgets.text_table import TextTable


class SuggestPanel(InquiryPanel[list[Suggestion]]):
    needs_same_subtree = False

    def __init__(self, workspace: Workspace, compiler: Compiler, actions: dict[str, QAction]) -> None:
        super().__init__(workspace, compiler)
        self.table = TextTable(n_text_columns=2)
        self.table.picked.connect(self._pick)
        self.table.clicked.connect(lambda index: self._pick(index.row()))
        self._shown: list[Suggestion] = []
        self.attributes = AttributePicker([attribute.name for attribute in workspace.table.attributes])
        self.attributes.changed.connect(self.start)
        self.ranking = configured(
            QComboBox(), accessibleName="Ranking", toolTip="What the subtree under a split is judged by"
        )
        self.ranking.addItem("Compact", suggest_compact)
        self.ranking.addItem("LSID3", suggest)
        self.ranking.activated.connect(self.start)
        self.start_button = button("Suggest", self.start, "Suggest splits for the selected node")
        self.stop_button = button("Stop", self.stop)
        controls = row(
            self.start_button, self.ranking, self.attributes, self.stop_button, None, action_button(actions["apply"])
        )
        self.setLayout(column(controls, (self.table, 1), self.status, margin=6))
        self.refresh()

    def start(self) -> None:
        chosen, settings = (self.attributes.chosen, Settings(seed=self.workspace.dataset.source.seed, n_jobs=-1))
        rank = self.ranking.currentData()
        self.ask(lambda task: rank(replace(task, attributes=chosen), settings))

    def _pick(self, index: int) -> None:
        if self.inquiry and (path := self.inquiry.subject.locate(same_subtree=False)) is not None:
            split = self._shown[index].split
            self.workspace.select(path)
            self.workspace.draft_split(split)

    def refresh(self) -> None:
        answer = self.answer
        self.stop_button.setEnabled(self.is_running)
        if answer is not self._shown and (answer or self._shown):
            picked = [self._shown[index].split.attribute for index in self.table.selected_rows()]
            self._shown = answer or []
            rows = [
                (
                    one.split.attribute,
                    split_text(one.split, self.workspace.table.attribute(one.split.attribute)),
                    "…" if one.leaves is None else f"{one.leaves:,}",
                    "" if one.errors is None else f"{one.errors:,.0f}",
                    f"{one.gain:.4f}",
                )
                for one in self._shown
            ]
            selected = next((index for index, cells in enumerate(rows) if cells[0] in picked), None)
            errors = "Errors" if self.workspace.table.weights is None else "Weighted errors"
            errors = "Cost" if self.workspace.tree.costs else errors
            self.table.fill(["Attribute", "Split", "Leaves", errors, "Gain (bits)"], rows, selected=selected)
        self.status.setText(self._status(answer))

    def _status(self, answer: list[Suggestion] | None) -> str:
        if self.inquiry is None:
            return "Each split is judged by the subtree that it leads to, not just by its gain."
        if answer is None:
            return "Stopped." if not self.is_running else PREPARING if self.compiler.is_busy() else "Looking…"
        if not answer:
            is_pure = self.inquiry.subject.task.start.is_pure
            return f"Nothing to split at {self.subject_text}: " + (
                "it has one class." if is_pure else "no chosen attribute tells its rows apart."
            )
        basis = "the best subtree found under each split" if answer[0].samples else "gain alone"
        state = "; still sharpening" if self.is_running else ""
        return f"For {self.subject_text}, by {basis}{state}. Click a row to see it in the data."
