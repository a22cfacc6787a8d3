"""Colours and small pictures that several widgets share."""

from PySide6.QtGui import QColor, QIcon, QPixmap

from learners.tree import Tree
from pbc_app.model.colours import colours_of

CANVAS = QColor("#1d2127")
"""Behind the data. The class colours are all bright, and stand out best on a dark ground."""
ON_CANVAS = QColor("#e6e9ee")
ACCENT = QColor("#2563c9")
OPEN = QColor("#c77700")
WARNING = QColor("#c62828")
MUTED = QColor("#737b87")

STYLE_SHEET = f"""
*[role="heading"] {{ font-weight: 600; }}
*[role="hint"] {{ color: {MUTED.name()}; }}
*[role="warning"] {{ color: {WARNING.name()}; }}
*[role="notice"] {{ background: #fff4d6; color: #4d3c00; padding: 4px 8px; }}
*[role="canvas"] {{ background: {CANVAS.name()}; color: {ON_CANVAS.name()}; border: none; }}
*[role="primary"] {{
    background: {ACCENT.name()}; color: white; font-weight: 600; border: none; border-radius: 4px; padding: 5px 14px;
}}
*[role="primary"]:hover, *[role="primary"]:focus {{ background: {ACCENT.darker(125).name()}; }}
*[role="primary"]:disabled {{ background: palette(mid); }}
"""


def class_qcolours(tree: Tree) -> list[QColor]:
    return [QColor(*colour) for colour in colours_of(tree)]


def swatch(colour: QColor) -> QIcon:
    pixmap = QPixmap(12, 12)
    pixmap.fill(colour)
    return QIcon(pixmap)
