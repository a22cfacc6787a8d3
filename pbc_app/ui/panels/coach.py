"""On a first run, one line that says what to do next. Each step is dropped once the user has taken it."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.preferences import preference, set_preference
from pbc_app.ui.widgets.basics import button, label, row


@dataclass(frozen=True)
class _Step:
    """It is taken when `is_done` holds, or when one of `actions` is used."""

    text: str
    is_done: Callable[[Workspace], object] = lambda _: False
    actions: tuple[str, ...] = ()


STEPS = (
    _Step(
        "Every pixel is a row, coloured by its class. Click a segment where the colours part. Hints, in the tool bar, "
        "marks good places.",
        lambda space: space.draft or space.tree.root.children,
    ),
    _Step(
        "The strip under the picture magnifies the line that you clicked. Click in it to set a split point.",
        lambda space: (space.draft and space.draft.is_complete) or space.tree.root.children,
    ),
    _Step(
        "Add more split points if you like, check the counts under the strip, and press Apply split.",
        lambda space: space.tree.root.children,
    ),
    _Step(
        "Press Next open leaf, or click a node, to see its rows. Split it too, or use Assign class. Remove split and "
        "Undo take you back.",
        lambda space: space.path or not space.tree.root.n_open,
    ),
    _Step(
        "Where the picture shows nothing, press Ask LSID3/IIDT: it suggests splits, or grows the rest for you.",
        actions=("ask", "improve"),
    ),
    _Step(
        "Judge the tree with the panels in the tool bar. Save project keeps your work; Export puts the tree to use.",
        actions=("save", "save as", "export", "export as"),
    ),
)


class Coach(QWidget):
    def __init__(self, workspace: Workspace, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self.step = preference("tips_taken", 0)
        self._used: set[str] = set()
        self.text = label(role="tip", wrap=True)
        close = button("No more tips", lambda: self.go_to(len(STEPS)), "Help › Show tips brings them back")
        self.setLayout(row((self.text, 1), button("Next", lambda: self.go_to(self.step + 1), "Skip this tip"), close))
        self._watched = {actions[name]: name for step in STEPS for name in step.actions}
        for action in self._watched:
            action.triggered.connect(self._note_action)
        workspace.subscribe(Change.DRAFT | Change.TREE, self._advance)

    def _note_action(self) -> None:
        self._used |= {name for action, name in self._watched.items() if action is self.sender()}
        self._advance()

    def _advance(self) -> None:
        step = self.step
        while step < len(STEPS) and (STEPS[step].is_done(self._workspace) or self._used & set(STEPS[step].actions)):
            step += 1
        if step != self.step:
            self.go_to(step)

    def go_to(self, step: int) -> None:
        self.step = max(step, 0)
        set_preference("tips_taken", self.step)
        self.setVisible(self.step < len(STEPS))
        if self.step < len(STEPS):
            self.text.setText(f"Tip {self.step + 1} of {len(STEPS)}: {STEPS[self.step].text}")
