"""The panels that can be docked around the data and the tree. Each is built when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QWidget

from pbc_app.model.compiler import Compiler
from pbc_app.model.workspace import Workspace


class Bench(Protocol):
    """What a docked panel may use."""

    workspace: Workspace
    compiler: Compiler

    def show_dock(self, name: str) -> QWidget:
        """Brings that panel to the front, and returns it."""


@dataclass(frozen=True)
class Dock:
    """Panels of one `area` start as tabs of each other. A panel's `forget()`, if any, stops its background work."""

    name: str
    title: str
    tip: str
    keys: str
    make: Callable[[Bench], QWidget]
    area: Qt.DockWidgetArea = Qt.DockWidgetArea.BottomDockWidgetArea


class DockWidget(QDockWidget):
    def __init__(self, dock: Dock, bench: Bench) -> None:
        super().__init__(dock.title)
        self.setObjectName(dock.name)
        self.dock, self._bench = dock, bench
        self.is_in_front = False
        self.visibilityChanged.connect(self._follow)

    def _follow(self, is_in_front: bool) -> None:
        """Qt only moves a tab that is behind another out of sight, so its panel would go on working."""
        self.is_in_front = is_in_front
        if is_in_front or self.widget() is not None:
            self.panel.setVisible(is_in_front)

    @property
    def panel(self) -> QWidget:
        if self.widget() is None:
            self.setWidget(self.dock.make(self._bench))
        panel = self.widget()
        assert panel is not None
        return panel
