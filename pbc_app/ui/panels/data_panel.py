"""The Data Interaction Window: the selected node's rows as Circle Segments or bars, with legend and magnifier."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from learners.conditions import path_texts
from learners.spelling import count_text
from pbc_app.model.colours import PALETTES
from pbc_app.model.segments import Segment
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.widgets.basics import Line, action_button, bind_keys, button, column, configured, label, panel, row
from pbc_app.ui.widgets.data_view import DataView
from pbc_app.ui.widgets.legend import Legend
from pbc_app.ui.widgets.strip import Strip

_HOW_TO_READ = "Each segment sorts the rows by one attribute, from the centre outward. Scroll to zoom, drag to pan."
_HOW_TO_READ_BARS = "Each bar sorts the rows by one attribute, from left to right. Ctrl+scroll to zoom, drag to pan."


class DataPanel(QWidget):
    def __init__(self, workspace: Workspace, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self.view, self.strip = DataView(workspace), Strip(workspace)
        self.legend = Legend(workspace, [actions[name] for name in PALETTES])
        self._place = Line("hint", Qt.TextElideMode.ElideLeft)
        self.readout = Line("canvas")
        self.readout.setMargin(5)
        self.show_used = configured(
            QCheckBox(), toolTip="Attributes that were split on higher up are hidden until you tick this"
        )
        self.show_used.toggled.connect(lambda shown: workspace.view(shows_used=shown))
        fit = button("Fit", self.view.fit, "Show the whole picture")
        heading = row(label("Data Interaction Window", "heading"), (self._place, 1), self.show_used, spacing=12)
        tools = row((heading, 1), action_button(actions["circle"]), action_button(actions["bars"]), fit, spacing=4)
        beside = column if self.legend.is_one_line else row
        view_box = row((self.view, 1), self.view.scroll_bar, spacing=0)
        picture = beside(column(self.legend, margin=4), (view_box, 1), spacing=0)
        canvas = panel(column((picture, 1), self.readout, self.strip, spacing=0), "canvas")
        self.setLayout(column(tools, (canvas, 1)))

        for view in (self.view, self.strip):
            view.hovered.connect(self._describe)
        for keys, act in {
            "Left": lambda: workspace.nudge_point(-1),
            "Right": lambda: workspace.nudge_point(1),
            "Up": lambda: self.view.step_line(1),
            "Down": lambda: self.view.step_line(-1),
            "Delete; Backspace": workspace.remove_point,
            "Return; Enter": workspace.apply_draft,
            "Escape": workspace.discard_draft,
        }.items():
            for view in (self.view, self.strip):
                bind_keys(view, keys, act)
        workspace.subscribe(Change.SELECTION | Change.VIEWING, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._workspace
        rows, used = workspace.data.rows, workspace.used_above
        conditions = " › ".join(path_texts(workspace.tree, workspace.path)) or "Root"
        self._place.setText(f"{conditions}: {count_text(len(rows), 'training row')}")
        self.show_used.setText(f"Show {len(used):,} used")
        self.show_used.setVisible(bool(used))
        self._describe(None, 0)

    def _describe(self, segment: Segment | None, position: int) -> None:
        viewing, table = self._workspace.viewing, self._workspace.table
        if segment is None:
            n_left_out = sum(name in viewing.hidden or not viewing.matches(name) for name in viewing.order)
            caveats = [f"{count_text(n_left_out, 'attribute')} left out under Attributes."] * (n_left_out > 0)
            if viewing.highlighted is not None:
                caveats.append(f"{table.classes[viewing.highlighted]} is highlighted, and takes more than its share.")
            self.readout.setText(" ".join(caveats) or (_HOW_TO_READ_BARS if viewing.as_bars else _HOW_TO_READ))
            return
        self.readout.setText(
            f"{segment.attribute.name} = {segment.text_at(position)}     "
            f"{table.target} = {table.classes[segment.labels[position]]}     "
            f"row {self._workspace.dataset.row_numbers[segment.order[position]]:,}"
        )
