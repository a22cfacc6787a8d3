"""Improve this subtree: runs a learner in the background, and offers its result beside the current subtree."""

import time

import pyqtgraph as pg
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from learners.catalogue import LEARNERS
from learners.errors import InputError
from learners.settings import Settings
from learners.spelling import count_text
from pbc_app.model.compiler import Compiler
from pbc_app.model.inquiry import Inquiry
from pbc_app.model.proposals import Changes, Freedom, Progress, Scored, search, with_pruning
from pbc_app.model.workspace import Workspace
from pbc_app.ui.dialogs.messages import show_error
from pbc_app.ui.theme import ACCENT
from pbc_app.ui.widgets.basics import button, column, configured, panel, row
from pbc_app.ui.widgets.frontier_plot import FrontierPlot
from pbc_app.ui.widgets.inquiry_panel import PREPARING, InquiryPanel
from pbc_app.ui.widgets.plots import small_plot
from pbc_app.ui.widgets.search_controls import SearchControls
from pbc_app.ui.widgets.subtree_preview import SubtreePreview

_REPLOT_SECONDS = 0.3
_PRUNE_TIP = "Cuts the branches that seem to fit noise. It can hurt on parity-like concepts."


class ImprovePanel(InquiryPanel[Progress]):
    """`proposal` is the subtree on show: the learner's final choice, or one that the user clicked in the plot."""

    def __init__(self, workspace: Workspace, compiler: Compiler) -> None:
        super().__init__(workspace, compiler)
        self._settings, self._freedom = Settings(), Freedom.KEEP
        self._sizes: list[tuple[float, int]] = []
        self._clock_zero = self._plotted_at = 0.0
        self._clicked: Scored | None = None
        self._changes: Changes | None = None
        self.proposal: Scored | None = None

        self.controls = SearchControls(workspace.dataset)
        self.controls.learner_changed.connect(self.refresh)
        self.start_button = button("Start", self.start, "Improve the subtree under the selected node", "primary")
        self.stop_button = button("Stop", self.stop, "Stop and look at the best tree so far")
        self._setup = panel(row((self.controls, 1), column(self.start_button, self.stop_button)))
        self._time_plot = small_plot("seconds", "leaves")
        self._curve = self._time_plot.plot(pen=pg.mkPen(ACCENT, width=2), stepMode="right")
        self.frontier = FrontierPlot(workspace.dataset.validation is not None)
        self.frontier.picked.connect(self._click)
        self.current, self.proposed = SubtreePreview("Now", workspace.tree), SubtreePreview("Proposed", workspace.tree)
        self.prune = configured(QCheckBox("Prune the proposal (error-based)"), checked=True, toolTip=_PRUNE_TIP)
        self.prune.toggled.connect(self.refresh)
        accept = button("Accept", self._accept, "Put the proposal in the tree; one Undo takes it back", "primary")
        self._verdict = panel(row(self.prune, None, button("Discard", self.forget), accept))
        left = column(self.current, (self._time_plot, 1), (self.frontier, 1), spacing=2)
        self.setLayout(
            column(self._setup, (row((left, 1), (self.proposed, 1)), 1), self._verdict, self.status, margin=6)
        )
        self.refresh()

    def start(self) -> None:
        try:
            settings = self.controls.settings()
        except InputError as error:
            show_error(self, error)
            return
        freedom, attributes = Freedom(self.controls.freedom.currentText()), self.controls.attributes.chosen
        self._settings, self._freedom = settings, freedom
        self.ask(lambda task: search(task, settings, freedom, attributes), needs_all_kernels=settings.k > 1)

    def receive(self, answer: Progress) -> None:
        if not self._sizes:
            self._clock_zero = time.monotonic() - answer.seconds
        self._sizes.append((answer.seconds, answer.best.root.n_leaves))

    def conclude(self, inquiry: Inquiry[Progress]) -> None:
        if (found := inquiry.answer) is None:
            self.forget("Stopped before there was a tree to propose.")
        elif not found.others and found.pruned is None:
            self.ask(lambda task: with_pruning(task, self._freedom, found), inquiry.subject)

    def _click(self, tree: Scored) -> None:
        self._clicked, self._plotted_at = tree, 0.0
        self.refresh()

    def _accept(self) -> None:
        if self.inquiry and (proposal := self.proposal) and (path := self.inquiry.subject.locate()) is not None:
            self.forget()
            title = f"accept {LEARNERS[self._settings.learner].title}'s subtree"
            self.workspace.accept(title, path, proposal.root, self._settings.needs_validation)

    def refresh(self) -> None:
        progress, is_compact = self.answer, self.controls.is_compact
        if self.inquiry is None:
            self._sizes, self._clicked = [], None
        final = None
        if progress is not None and not self.is_running:
            final = progress.pruned if progress.pruned and self.prune.isChecked() else progress.best
        proposal = self._clicked or final
        self._setup.setVisible(final is None)
        self.controls.setEnabled(self.inquiry is None)
        self.start_button.setEnabled(self.inquiry is None)
        self.stop_button.setEnabled(self.is_running)
        self.frontier.setVisible(is_compact)
        self._time_plot.setVisible(not is_compact and proposal is None)
        self.prune.setVisible(not is_compact)
        self.current.view.setVisible(not is_compact)
        for part in (self.current, self.proposed, self._verdict):
            part.setVisible(proposal is not None)
        if proposal is not self.proposal:
            self._show_proposal(progress, proposal)
        if not self.is_running or time.monotonic() > self._plotted_at + _REPLOT_SECONDS:
            self._replot(progress)
        self.status.setText(self._status())

    def _show_proposal(self, progress: Progress | None, proposal: Scored | None) -> None:
        self.proposal, self._changes = proposal, None
        if progress is not None and proposal is not None:
            tree, is_held_out = self.workspace.tree, self.workspace.is_validation_held_out
            self.current.show_subtree(tree, progress.current, is_held_out)
            self.proposed.show_subtree(tree, proposal, is_held_out and not self._settings.needs_validation)
            self._changes = Changes.between(progress.current.root, proposal.root)
        if self.isVisible():
            self._mark_changes()

    def _mark_changes(self) -> None:
        self.workspace.mark(frozenset(node.id for node in self._changes.lost) if self._changes else frozenset())

    def _replot(self, progress: Progress | None) -> None:
        self._plotted_at = time.monotonic()
        if self.controls.is_compact:
            is_weighted = self.workspace.table.weights is not None or self.workspace.tree.costs is not None
            self.frontier.show_progress(progress, self.proposal, is_weighted)
        else:
            until_now = [(time.monotonic() - self._clock_zero, size) for _, size in self._sizes[-1:]]
            self._curve.setData(*([point[axis] for point in self._sizes + until_now] for axis in (0, 1)))

    def _status(self) -> str:
        if self.inquiry is None:
            return "The search starts from the selected node's subtree. You can go on working meanwhile."
        hint = " Click a point to see that tree." if self.controls.is_compact else ""
        if self.proposal is not None:
            return f"For {self.subject_text}. {self._changes}{hint}"
        if not self._sizes:
            return PREPARING if self.compiler.is_busy(self._settings.k > 1) else "Growing a first tree…"
        if self.answer is None:
            return "Pruning and scoring the result…"
        size, elapsed = count_text(self._sizes[-1][1], "leaf", "leaves"), time.monotonic() - self._clock_zero
        return f"Improving {self.subject_text}: {size} after {elapsed:.0f} s.{hint}"

    def showEvent(self, _event: QShowEvent) -> None:
        self._mark_changes()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.workspace.mark(frozenset())
