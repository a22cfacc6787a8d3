"""What the window shows before any table is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from pbc_app.files.examples import EXAMPLES
from pbc_app.ui.widgets.basics import action_button, button, column, label, menu_text, panel, row, tooltip

_MOST_RECENT = 4
_INTRODUCTION = (
    "See every row of your data as a coloured pixel, split it where the colours part, and ask the machine when "
    "the picture is not enough. The result is a decision tree that you understand."
)
_FORMATS = "CSV, Excel, OpenDocument, Parquet, ARFF or SQLite, with a row for each case. You can also drop a file here."


class StartPage(QWidget):
    example_chosen = Signal(object)
    recent_chosen = Signal(object)

    def __init__(self, actions: dict[str, QAction], recent: list[Path]) -> None:
        super().__init__()
        title = label("PBC: Perception-Based Classification", "heading")
        font = title.font()
        font.setPointSizeF(font.pointSizeF() * 2)
        title.setFont(font)
        examples = QGridLayout()
        examples.setSpacing(12)
        examples.setColumnStretch(1, 1)
        for line, example in enumerate(EXAMPLES):
            opener = QPushButton(example.title)
            opener.clicked.connect(lambda _=False, path=example.path: self.example_chosen.emit(path))
            examples.addWidget(opener, line, 0)
            examples.addWidget(label(example.summary), line, 1)
        others = (action_button(actions[name]) for name in ("paste", "project"))
        own_table = row(action_button(actions["open"], "primary"), *others, None)
        again = [
            button(menu_text(path.name[:40]), partial(self.recent_chosen.emit, path), tooltip(str(path)))
            for path in recent[:_MOST_RECENT]
        ]
        content = panel(
            column(
                title,
                label(_INTRODUCTION, wrap=True),
                own_table,
                label(_FORMATS, "hint"),
                *([row(label("Recent", "heading"), *again, None)] if again else []),
                label("Or try an example", "heading"),
                examples,
                spacing=18,
            )
        )
        self.setLayout(column(None, row(None, content, None), None, None))
