"""Labels, buttons and boxes. Text that may come from the user's data is never read as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QBoxLayout, QLabel, QLayout, QPushButton, QSizePolicy, QToolButton, QWidget

type Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""None is a stretchy gap; a pair gives a part its share of spare room."""


def configured[T: QObject](target: T, **properties: object) -> T:
    """Sets Qt properties by name. PySide's constructors can too, but their type stubs omit inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise TypeError(f"{type(target).__name__} cannot take {name}={value!r}")
    return target


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


class Line(QLabel):
    """One line of text that is shortened to fit, and never widens its panel."""

    def __init__(self, role: str = "", elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._elide = elide
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(text.replace("\n", " "))
        self.setToolTip(tooltip(text))

    def paintEvent(self, _event: QPaintEvent) -> None:
        area = self.contentsRect().adjusted(self.margin(), 0, -self.margin(), 0)
        with QPainter(self) as painter:
            painter.drawText(
                area,
                Qt.AlignmentFlag.AlignVCenter,
                self.fontMetrics().elidedText(self.text(), self._elide, area.width()),
            )


def tooltip(text: str) -> str:
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def menu_text(text: str) -> str:
    """In menus and on buttons a single & would mark a shortcut, and a tab would start one."""
    return text.replace("&", "&&").replace("\t", " ")


def button(text: str, clicked: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    widget = configured(QPushButton(text), toolTip=tip)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: clicked())
    return widget


def bind_keys(widget: QWidget, keys: str, act: Callable[[], object]) -> None:
    """Keys, parted by "; ", that work while the focus is in `widget`."""
    shortcut = QShortcut(widget)
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.setKeys(QKeySequence.listFromString(keys))
    shortcut.activated.connect(act)


def action_button(action: QAction, role: str = "") -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setProperty("role", role)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing)


def panel(layout: QLayout, role: str = "") -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    widget.setProperty("role", role)
    return widget
