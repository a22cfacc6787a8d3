"""Improve this subtree: runs a learner in the background, and offers its result beside the current subtree."""

import time
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QMenu, QPushButton, QSpinBox, QStackedWidget, QWidgetAction

from learners.catalogue import LEARNERS, settings_for
from learners.crew import Anytime
from learners.errors import InputError
from learners.settings import Settings
from learners.spelling import count_text
from learners.task import Task
from learners.tree import Node
from pbc_app.model.compiler import Compiler
from pbc_app.model.inquiry import Inquiry
from pbc_app.model.proposals import Progress, Proposal, review, search
from pbc_app.model.workspace import Workspace
from pbc_app.ui.dialogs.messages import show_error
from pbc_app.ui.theme import ACCENT
from pbc_app.ui.widgets.attribute_picker import AttributePicker
from pbc_app.ui.widgets.basics import button, column, configured, panel, row
from pbc_app.ui.widgets.inquiry_panel import PREPARING, InquiryPanel
from pbc_app.ui.widgets.plots import small_plot
from pbc_app.ui.widgets.settings_form import SettingsForm
from pbc_app.ui.widgets.subtree_preview import SubtreePreview

_DEFAULT_SECONDS = 10


class ImprovePanel(InquiryPanel[Progress | Proposal]):
    def __init__(self, workspace: Workspace, compiler: Compiler) -> None:
        super().__init__(workspace, compiler)
        self._settings = Settings()
        self._frees_locks = False
        self._progress: list[Progress] = []
        self._clock_zero = self._plotted_at = 0.0
        self._pages = QStackedWidget()
        self._pages.addWidget(panel(self._search_page()))
        self._pages.addWidget(panel(self._proposal_page()))
        self.setLayout(column((self._pages, 1), self.status, margin=6))
        self._choose_learner()
        self.refresh()

    def _search_page(self) -> QLayout:
        self.start_button = button("Start", self.start, "Improve the subtree under the selected node", "primary")
        self.stop_button = button("Stop", self.stop, "Stop and look at the best tree so far")
        self.learner = configured(QComboBox(), accessibleName="Learner")
        for index, (name, learner) in enumerate(LEARNERS.items()):
            self.learner.addItem(learner.title, name)
            self.learner.setItemData(index, learner.summary, Qt.ItemDataRole.ToolTipRole)
        self.learner.currentIndexChanged.connect(self._choose_learner)
        self.seconds = configured(
            QSpinBox(),
            maximum=86_400,
            prefix="for ",
            suffix=" s",
            accessibleName="Time",
            toolTip="Set 0 for no time limit",
        )
        self.form = SettingsForm()
        options = QPushButton("Options")
        menu = QMenu(options)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.form)
        menu.addAction(holder)
        options.setMenu(menu)
        self.attributes = AttributePicker([attribute.name for attribute in self.workspace.table.attributes])
        self.keep_mine = configured(
            QCheckBox("Keep my splits and classes"),
            checked=True,
            toolTip="Untick to let this run replace what is locked",
        )
        self._choices = panel(column(row(self.learner, self.seconds, options, self.attributes, None), self.keep_mine))
        self._plot = small_plot("seconds", "leaves")
        self._curve = self._plot.plot(pen=pg.mkPen(ACCENT, width=2), stepMode="right")
        return column(row((self._choices, 1), column(self.start_button, self.stop_button)), (self._plot, 1))

    def _proposal_page(self) -> QLayout:
        self.current, self.proposed = (
            SubtreePreview("Now", self.workspace.tree),
            SubtreePreview("Proposed", self.workspace.tree),
        )
        self.prune = configured(
            QCheckBox("Prune the proposal (error-based)"),
            checked=True,
            toolTip="Cuts the branches that seem to fit noise. It can hurt on parity-like concepts.",
        )
        self.prune.toggled.connect(self._show_proposal)
        self.accept_button = button(
            "Accept", self._accept, "Put the proposal in the tree; one Undo takes it back", "primary"
        )
        self.discard_button = button("Discard", self.forget)
        return column(
            (row((self.current, 1), (self.proposed, 1)), 1),
            row(self.prune, None, self.discard_button, self.accept_button),
        )

    def _choose_learner(self) -> None:
        name = self.learner.currentData()
        options = LEARNERS[name].options
        self.form.show_learner(name)
        is_contract = "r" in options
        self.seconds.setVisible("seconds" in options)
        self.seconds.setSpecialValueText("by sample size" if is_contract else "until stopped")
        self.seconds.setValue(0 if is_contract else _DEFAULT_SECONDS)

    def start(self) -> None:
        name, chosen, frees_locks = (self.learner.currentData(), self.attributes.chosen, not self.keep_mine.isChecked())
        options = LEARNERS[name].options
        # Without a time limit, an interruptible learner gets a year.
        seconds = self.seconds.value() or (None if "r" in options else 365 * 86_400) if "seconds" in options else None
        try:
            settings = settings_for(
                name, seconds=seconds, seed=self.workspace.dataset.source.seed, n_jobs=-1, **self.form.values()
            )
            if settings.needs_validation and self.workspace.dataset.validation is None:
                raise InputError(
                    "There are no validation rows to judge by. Hold some out under File › Target and rows."
                )
        except InputError as error:
            show_error(self, error)
            return
        self._settings, self._frees_locks, self._progress = settings, frees_locks, []

        def question(task: Task) -> Anytime[Progress]:
            return search(replace(task.freed() if frees_locks else task, attributes=chosen), settings)

        self.ask(question, needs_all_kernels=settings.k > 1)

    def receive(self, answer: Progress | Proposal) -> None:
        if isinstance(answer, Progress):
            self._clock_zero = self._clock_zero if self._progress else time.monotonic() - answer.seconds
            self._progress.append(answer)
        else:
            self._show_proposal()

    def conclude(self, inquiry: Inquiry[Progress | Proposal]) -> None:
        if isinstance(found := inquiry.answer, Progress):
            self.ask(lambda task: review(task, found.root, self._frees_locks), inquiry.subject)
        elif found is None:
            self.forget("Stopped before there was a tree to propose.")

    @property
    def best(self) -> Node | None:
        """The running search's best subtree so far."""
        return self._progress[-1].root if self._progress else None

    @property
    def proposal(self) -> Proposal | None:
        return self.answer if isinstance(self.answer, Proposal) else None

    def _show_proposal(self) -> None:
        if proposal := self.proposal:
            tree, held_out = self.workspace.tree, self.workspace.is_validation_held_out
            self.current.show_subtree(tree, proposal.current, held_out)
            self.proposed.show_subtree(
                tree, proposal.choice(self.prune.isChecked()), held_out and not self._settings.needs_validation
            )

    def _accept(self) -> None:
        if self.inquiry and (proposal := self.proposal) and (path := self.inquiry.subject.locate()) is not None:
            self.forget()
            title = f"accept {LEARNERS[self._settings.learner].title}'s subtree"
            self.workspace.accept(
                title, path, proposal.choice(self.prune.isChecked()).root, self._settings.needs_validation
            )

    def refresh(self) -> None:
        self._pages.setCurrentIndex(self.proposal is not None)
        self._choices.setEnabled(self.inquiry is None)
        self.start_button.setEnabled(self.inquiry is None)
        self.stop_button.setEnabled(self.is_running)
        if self.inquiry is None:
            self._progress = []
            self._curve.setData([], [])
            self.status.setText("The search starts from the selected node's subtree. You can go on working meanwhile.")
        elif self.proposal is not None:
            self.status.setText(f"A proposal for {self.subject_text}. Nothing changes until you accept it.")
        elif not self._progress:
            self.status.setText(PREPARING if self.compiler.is_busy(self._settings.k > 1) else "Growing a first tree…")
        elif self.inquiry.answer is None:
            self.status.setText("Pruning and scoring the result…")
        else:
            elapsed, sizes = (time.monotonic() - self._clock_zero, [step.root.n_leaves for step in self._progress])
            # A redraw four times a second is live enough, and leaves the window's thread free.
            if time.monotonic() > self._plotted_at + 0.25:
                self._plotted_at = time.monotonic()
                self._curve.setData([*(step.seconds for step in self._progress), elapsed], [*sizes, sizes[-1]])
            self.status.setText(
                f"Improving {self.subject_text}: {count_text(sizes[-1], 'leaf', 'leaves')} after {elapsed:.0f} s."
            )
