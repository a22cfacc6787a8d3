"""Chooses the rows that a panel measures on."""

from collections.abc import Callable

from pbc_app.model.parts import Part
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.dialogs.choice import Choice

_TIP = "Look at the test rows rarely: a tree that is tuned to them makes their figures too good"


class PartChoice(Choice[Part]):
    """Test rows are put away at the next edit, so that they cannot steer the one after it."""

    def __init__(self, workspace: Workspace, changed: Callable[[], object]) -> None:
        dataset = workspace.dataset
        self._own = {part: f"{part.title.capitalize()} rows ({len(part.table):,})" for part in dataset.parts}
        self._usual = dataset.part("validation") or dataset.parts[0]
        super().__init__(changed, self._own, self._usual)
        self.setMinimumContentsLength(19)
        self.setToolTip(_TIP)
        self.setAccessibleName("Rows to measure on")
        workspace.subscribe(Change.TREE, self._put_test_away)

    def _put_test_away(self) -> None:
        if self.value.role == "test":
            self.show_value(self._usual)

    def show_other(self, part: Part | None) -> None:
        """Offers and chooses the rows of another file, in place of any before."""
        other = {} if part is None else {part: f"{part.title} ({len(part.table):,})"}
        self.offer(self._own | other, part or self._usual)
