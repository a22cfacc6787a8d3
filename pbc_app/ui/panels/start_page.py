"""What the window shows before any table is open."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from pbc_app.files.examples import EXAMPLES
from pbc_app.ui.widgets.basics import action_button, column, label, panel, row

_INTRODUCTION = (
    "See every row of your data as a coloured pixel, split it where the colours part, and ask the machine when "
    "the picture is not enough. The result is a decision tree that you understand."
)


class StartPage(QWidget):
    example_chosen = Signal(object)

    def __init__(self, open_action: QAction) -> None:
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
        own_table = row(
            action_button(open_action, "primary"),
            label("A CSV file with a header and a row for each case.", "hint"),
            None,
        )
        content = panel(
            column(
                title,
                label(_INTRODUCTION, wrap=True),
                own_table,
                label("Or try an example", "heading"),
                examples,
                spacing=18,
            )
        )
        self.setLayout(column(None, row(None, content, None), None, None))
