"""Unlimited undo and redo. Trees share their unchanged nodes, so keeping every one is cheap."""

from dataclasses import dataclass

from learners.tree import Path, Tree


@dataclass(frozen=True)
class Step:
    """The tree after an edit, what the edit is called, and the node at which it was made.

    `is_counted` is false for an imported tree until its first edit: its counts are then still the file's.
    """

    tree: Tree
    title: str = ""
    path: Path = ()
    is_counted: bool = True


class History:
    def __init__(self, first: Step) -> None:
        self._steps = [first]
        self._position = 0

    @property
    def current(self) -> Step:
        return self._steps[self._position]

    @property
    def to_undo(self) -> Step | None:
        return self.current if self._position else None

    @property
    def to_redo(self) -> Step | None:
        return self._steps[self._position + 1] if self._position + 1 < len(self._steps) else None

    def push(self, step: Step) -> None:
        self._position += 1
        self._steps[self._position :] = [step]

    def undo(self) -> Step | None:
        """Returns the step that was taken back."""
        step = self.to_undo
        self._position -= step is not None
        return step

    def redo(self) -> Step | None:
        step = self.to_redo
        self._position += step is not None
        return step
