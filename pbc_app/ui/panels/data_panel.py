"""The Data Interaction Window: the selected node's rows as Circle Segments, with legend and magnifier."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from learners.conditions import path_texts
from learners.spelling import count_text, percent_text
from pbc_app.model.segments import Segment
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import class_qcolours, swatch
from pbc_app.ui.widgets.basics import Line, bind_keys, button, column, configured, label, panel, row, tooltip
from pbc_app.ui.widgets.circle_view import CircleView
from pbc_app.ui.widgets.strip import Strip

_HOW_TO_READ = "Each segment sorts the rows by one attribute, from the centre outward. Scroll to zoom, drag to pan."


class DataPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.circle, self.strip = CircleView(workspace), Strip(workspace)
        self._place = Line("hint", Qt.TextElideMode.ElideLeft)
        self.readout = Line("canvas")
        self.readout.setMargin(5)
        self.show_used = configured(
            QCheckBox(), toolTip="Attributes that were split on higher up are hidden until you tick this"
        )
        self.show_used.toggled.connect(workspace.show_used)
        self._legend = configured(
            QListWidget(),
            focusPolicy=Qt.FocusPolicy.NoFocus,
            selectionMode=QListWidget.SelectionMode.NoSelection,
            spacing=1,
        )
        self._legend.setProperty("role", "canvas")
        self._legend.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._legend.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        classes = workspace.table.classes
        for colour in class_qcolours(workspace.tree):
            QListWidgetItem(swatch(colour), "", self._legend)
        widest = max(self.fontMetrics().horizontalAdvance(f"{name} ({len(workspace.table):,})") for name in classes)
        self._legend.setFixedWidth(min(widest + 46, 190))

        fit = button("Fit", self.circle.fit, "Show the whole circle")
        heading = row(label("Data Interaction Window", "heading"), (self._place, 1), self.show_used, fit, spacing=12)
        picture = row(column(self._legend, margin=6), (self.circle, 1), spacing=0)
        canvas = panel(column((picture, 1), self.readout, self.strip, spacing=0), "canvas")
        self.setLayout(column(heading, (canvas, 1)))

        for view in (self.circle, self.strip):
            view.hovered.connect(self._describe)
        for keys, act in {
            "Left": lambda: workspace.nudge_point(-1),
            "Right": lambda: workspace.nudge_point(1),
            "Up": lambda: self.circle.step_line(1),
            "Down": lambda: self.circle.step_line(-1),
            "Delete; Backspace": workspace.remove_point,
            "Return; Enter": workspace.apply_draft,
            "Escape": workspace.discard_draft,
        }.items():
            bind_keys(self, keys, act)
        workspace.subscribe(Change.SELECTION, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._workspace
        rows, used = workspace.data.rows, workspace.used_above
        conditions = " › ".join(path_texts(workspace.tree, workspace.path)) or "Root"
        self._place.setText(f"{conditions}: {count_text(len(rows), 'training row')}")
        self.show_used.setText(f"Show {count_text(len(used), 'used attribute')}")
        self.show_used.setVisible(bool(used))
        for index, (name, count) in enumerate(
            zip(workspace.table.classes, workspace.table.class_counts(rows), strict=True)
        ):
            item = self._legend.item(index)
            item.setText(f"{name} ({count:,})")
            item.setToolTip(tooltip(f"{name}: {count_text(count, 'training row')}, {percent_text(count, len(rows))}"))
        self._describe(None, 0)

    def _describe(self, segment: Segment | None, position: int) -> None:
        if segment is None:
            self.readout.setText(_HOW_TO_READ)
            return
        table, row_index = self._workspace.table, segment.order[position]
        self.readout.setText(
            f"{segment.attribute.name} = {segment.text_at(position)}     "
            f"{table.target} = {table.classes[table.labels[row_index]]}     "
            f"row {self._workspace.dataset.row_numbers[row_index]:,}"
        )
