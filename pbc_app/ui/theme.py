"""The light and dark themes, and the colours that several widgets share."""

from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from learners.tree import Tree
from pbc_app.model.colours import colours_of

CANVAS = QColor("#1d2127")
"""Behind the data. The class colours are all bright, and stand out best on a dark ground."""
ON_CANVAS = QColor("#e6e9ee")
ACCENT = QColor("#3574dc")
OPEN = QColor("#c77700")
WARNING = QColor("#dc3c3c")
MUTED = QColor("#7b838f")

_SHADES = {
    "Window": ("#f0f1f3", "#2b3038"),
    "Button": ("#f0f1f3", "#3a404a"),
    "Base": ("#ffffff", "#1d2127"),
    "AlternateBase": ("#f5f6f8", "#252a31"),
    "ToolTipBase": ("#ffffe6", "#3a404a"),
    "Mid": ("#b4b8bf", "#59616d"),
    "PlaceholderText": ("#737b87", "#8f97a3"),
    "Highlight": ("#2f6bd0", "#2f6bd0"),
    "HighlightedText": ("#ffffff", "#ffffff"),
}
_INK, _HINT, _WARNING = ("#16191d", "#e6e9ee"), ("#626a76", "#a3abb7"), ("#c62828", "#ff8a80")
_NOTICE = ("background: #fff4d6; color: #4d3c00", "background: #4a3f1c; color: #ffeeb8")
_TIP = ("background: #e0ebff; color: #12305f", "background: #22395f; color: #dce8ff")
_IN_THE_DARK = """
QCheckBox::indicator:unchecked, QListView::indicator:unchecked { border: 1px solid #8f97a3; width: 12px; height: 12px; }
QDockWidget::title { background: #3a404a; padding: 3px 6px; }
QDockWidget::close-button, QDockWidget::float-button { background: #c4cad3; border-radius: 2px; }
"""


def apply_theme(window: QWidget, is_dark: bool) -> None:
    """Fusion is the one style that follows a palette on every system."""
    palette = QPalette(QColor(_SHADES["Button"][is_dark]), QColor(_SHADES["Window"][is_dark]))
    for role, shades in _SHADES.items():
        palette.setColor(QPalette.ColorRole[role], QColor(shades[is_dark]))
    for role in ("Text", "WindowText", "ButtonText", "ToolTipText"):
        palette.setColor(QPalette.ColorRole[role], QColor(_INK[is_dark]))
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], MUTED.lighter(100 if is_dark else 120))
    if QApplication.style().name() not in ("fusion", ""):
        QApplication.setStyle("fusion")
    QApplication.setPalette(palette)
    QToolTip.setPalette(palette)
    window.setStyleSheet(f"""
*[role="heading"] {{ font-weight: 600; }}
*[role="hint"] {{ color: {_HINT[is_dark]}; }}
*[role="warning"] {{ color: {_WARNING[is_dark]}; }}
*[role="notice"] {{ {_NOTICE[is_dark]}; padding: 4px 8px; }}
*[role="tip"] {{ {_TIP[is_dark]}; padding: 4px 8px; }}
*[role="canvas"] {{ background: {CANVAS.name()}; color: {ON_CANVAS.name()}; border: none; }}
*[role="primary"] {{
    background: {ACCENT.darker(110).name()}; color: white; font-weight: 600;
    border: none; border-radius: 4px; padding: 5px 14px;
}}
*[role="primary"]:hover, *[role="primary"]:focus {{ background: {ACCENT.darker(135).name()}; }}
*[role="primary"]:disabled {{ background: {_SHADES["Mid"][is_dark]}; }}
QToolButton:checked {{ {_TIP[is_dark]}; border: 1px solid {ACCENT.name()}; border-radius: 3px; padding: 1px; }}
{_IN_THE_DARK if is_dark else ""}""")


def class_qcolours(tree: Tree) -> list[QColor]:
    return [QColor(*colour) for colour in colours_of(tree)]


def swatch(colour: QColor) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(colour)
    return QIcon(pixmap)
