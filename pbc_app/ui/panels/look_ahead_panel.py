"""Look ahead: the subtree that would follow the split being drafted, beside those of earlier drafts."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from learners import edits
from learners.conditions import split_text
from learners.crew import Anytime
from learners.settings import Settings
from learners.task import Task
from learners.tree import Split
from pbc_app.model.compiler import Compiler
from pbc_app.model.inquiry import Inquiry
from pbc_app.model.proposals import Freedom, Progress, Scored, search
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.widgets.basics import button, column, row
from pbc_app.ui.widgets.inquiry_panel import PREPARING, InquiryPanel
from pbc_app.ui.widgets.subtree_preview import SubtreePreview
from pbc_app.ui.widgets.text_table import TextTable

_REST_MILLISECONDS = 300
_SECONDS = 3


class LookAheadPanel(InquiryPanel[Progress]):
    """While it is in view, it follows the draft. `tried` holds the finished looks at the selected node."""

    def __init__(self, workspace: Workspace, compiler: Compiler) -> None:
        super().__init__(workspace, compiler)
        self.tried: dict[Split, Scored] = {}
        self._split: Split | None = None
        self._context: object = None
        self.shown: Scored | None = None
        self.table = TextTable()
        self.table.picked.connect(lambda index: workspace.draft_split(list(self.tried)[index]))
        self.preview = SubtreePreview("Would follow", workspace.tree)
        self.accept = button("Apply with this subtree", self._accept, "One Undo takes both back")
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._look)
        left = column((self.table, 1), self.accept)
        self.setLayout(column((row((left, 3), (self.preview, 2)), 1), self.status, margin=6))
        workspace.subscribe(Change.DRAFT, self._follow)
        self.refresh()

    def _follow(self) -> None:
        workspace, draft = self.workspace, self.workspace.draft
        split = draft.split if self.isVisible() and draft and draft.is_complete else None
        context = (workspace.tree, workspace.path)
        if (split, context) != (self._split, self._context):
            self.tried = self.tried if context == self._context else {}
            self._split, self._context = split, context
            self.forget()
            if split is not None and split not in self.tried:
                self._rest.start()
                self.refresh()

    def _look(self) -> None:
        workspace, split = self.workspace, self._split
        assert split is not None
        tree, path = workspace.counted_tree, workspace.path
        settings = Settings(seconds=_SECONDS, seed=workspace.dataset.source.seed, n_jobs=-1)

        def look(task: Task) -> Anytime[Progress]:
            start = edits.set_split(tree, path, split, task.table).root.at(path)
            yield from search(replace(task, start=start), settings, Freedom.KEEP, None)

        self.ask(look)

    def forget(self, reason: str = "") -> None:
        self._rest.stop()
        super().forget()

    def conclude(self, inquiry: Inquiry[Progress]) -> None:
        if inquiry.answer is not None and self._split is not None:
            self.tried[self._split] = inquiry.answer.best

    def _accept(self) -> None:
        if (scored := self.shown) is not None:
            self.workspace.accept("split with its look ahead", self.workspace.path, scored.root, False)

    def refresh(self) -> None:
        workspace, looks = self.workspace, dict(self.tried)
        if self._split is not None and self.answer is not None:
            looks.setdefault(self._split, self.answer.best)
        scored = looks.get(self._split) if self._split else None
        if scored is not self.shown and scored is not None:
            self.preview.show()
            self.preview.show_subtree(workspace.tree, scored, workspace.is_validation_held_out)
        self.shown = scored
        self.preview.setVisible(scored is not None)
        self.accept.setEnabled(scored is not None)
        rows = [
            (
                f"{split.attribute}: {split_text(split, workspace.table.attribute(split.attribute))}",
                f"{look.root.n_leaves:,}",
                str(look.validation or look.training),
            )
            for split, look in looks.items()
        ]
        judged_on = "Training" if any(look.validation is None for look in looks.values()) else "Validation"
        selected = list(looks).index(self._split) if self._split in looks else None
        self.table.fill(["Draft", "Leaves", judged_on], rows, selected=selected)
        self.status.setText(self._status())

    def _status(self) -> str:
        if self._split is None:
            return "Draft a split, and the machine grows the subtree that would follow it."
        if self._split in self.tried:
            return "Change the draft to compare another. Click a row to go back to it."
        return PREPARING if self.compiler.is_busy() else "Looking ahead…"

    def showEvent(self, _event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._follow()
