"""The paper's splitting strategy for the selected node, with each candidate marked in the data view."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from learners.conditions import split_text
from learners.table import Table
from pbc_app.model.hints import STRATEGIES, Hint, find_hints
from pbc_app.model.segments import NodeData
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.widgets.basics import Line, button, column, configured, label, panel, row
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.watching import WatchingPanel

_ADVICE = "Take the first that applies. The numbers mark them in the data."


class _Card(QWidget):
    def __init__(self, workspace: Workspace, strategy: int) -> None:
        super().__init__()
        self._strategy = STRATEGIES[strategy]
        self.hint: Hint | None = None
        self.split, self.reason = Line(), label(role="hint", wrap=True)
        self.use = button("Draft", partial(self._draft, workspace), "Show these cuts, ready to edit or apply")
        title = label(f"{strategy + 1}  {self._strategy.title}", "heading")
        self.setLayout(column(title, self.split, row((self.reason, 1), self.use), spacing=2))

    def _draft(self, workspace: Workspace) -> None:
        if self.hint is not None:
            workspace.draft_split(self.hint.draft.split)

    def show_hint(self, hint: Hint | None, is_known: bool) -> None:
        self.hint = hint
        self.use.setEnabled(hint is not None)
        attribute = hint and hint.draft.segment.attribute
        self.split.setText(f"{attribute.name}: {split_text(hint.draft.split, attribute)}" if hint and attribute else "")
        self.reason.setText(hint.reason if hint else self._strategy.absence if is_known else "Looking…")


class HintsPanel(WatchingPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, Change.SELECTION | Change.VIEWING)
        self.cards = [_Card(workspace, strategy) for strategy in range(len(STRATEGIES))]
        self._asked: object = None
        self.is_known = False
        self._looking = Latest(self)
        scroller = configured(QScrollArea(), widgetResizable=True, frameShape=QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        content = panel(column(label(_ADVICE, "hint", wrap=True), *self.cards, None, margin=6, spacing=14))
        scroller.setWidget(content)
        self.setLayout(column(scroller))
        self.setMinimumWidth(content.minimumSizeHint().width() + 40)
        workspace.subscribe(Change.SELECTION, self._drop_if_stale)

    def _question(self) -> tuple[Table, NodeData, list[str]]:
        workspace = self.workspace
        names = workspace.viewing.shown(workspace.used_above, None) if len(workspace.data.rows) else []
        return workspace.table, workspace.data, sorted(names, key=workspace.table.column_of)

    def _drop_if_stale(self) -> None:
        if self._asked is not None and self._asked != self._question():
            self.forget()

    def refresh(self) -> None:
        if (question := self._question()) != self._asked:
            self.forget()
            self._asked = question
            self._looking.start(find_hints(*question), self._show)

    def _show(self, hints: tuple[Hint, ...], is_known: bool = True) -> None:
        self.is_known = is_known
        for strategy, card in enumerate(self.cards):
            card.show_hint(next((hint for hint in hints if hint.strategy == strategy), None), is_known)
        self.workspace.show_hints(hints)

    def forget(self) -> None:
        self._looking.stop()
        self._asked = None
        self._show((), is_known=False)

    def showEvent(self, _event: QShowEvent) -> None:
        self.outdate()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.forget()
