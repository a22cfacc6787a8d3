"""The import preview's list of columns, with the choices for the selected one."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from pbc_app.files.inspection import ColumnFacts, Inspection
from pbc_app.files.options import ROLES, ColumnChoice, Role, join_list, split_list
from pbc_app.ui.dialogs.choice import Choice
from pbc_app.ui.widgets.basics import Line, column
from pbc_app.ui.widgets.text_table import TextTable

_HEADINGS = ("Column", "Kind", "Missing", "Distinct", "Remark")
_ROLE_TITLES: dict[Role | None, str] = {None: "Automatic"} | {role: role.capitalize() for role in ROLES}


class ColumnList(QWidget):
    def __init__(self, choices: frozendict[str, ColumnChoice], changed: Callable[[], None]) -> None:
        super().__init__()
        self.choices, self._changed = dict(choices), changed
        self._columns: tuple[ColumnFacts, ...] = ()
        self._position = 0
        self.table = TextTable(n_text_columns=len(_HEADINGS))
        self.table.picked.connect(self._select)
        self._name = Line("heading")
        self.role = Choice(self._edit, _ROLE_TITLES, None)
        self.levels = QLineEdit(placeholderText="low, medium, high")
        self.missing = QLineEdit(placeholderText="in this column only, such as 0")
        self.levels.textEdited.connect(self._edit)
        self.missing.textEdited.connect(self._edit)
        form = QFormLayout()
        form.addRow("&Kind", self.role)
        form.addRow("Order", self.levels)
        form.addRow("Missing markers", self.missing)
        self.setLayout(column((self.table, 1), self._name, form))

    def show_found(self, found: Inspection) -> None:
        previous, self._columns = [facts.name for facts in self._columns], found.columns
        rows = [
            (c.name, "ignored" if c.ignored else c.kind, f"{c.missing:,}", f"{c.distinct:,}", remark)
            for c in found.columns
            for remark in ["target" if c.name == found.target else c.ignored]
        ]
        is_new = previous != [facts.name for facts in found.columns]
        self.table.fill(_HEADINGS, rows, selected=0 if is_new else self._position)
        if is_new:
            self._select(0)
        elif self.role.value == "ordered" and not self.levels.hasFocus():
            self.levels.setText(join_list(self._columns[self._position].levels))

    def _select(self, position: int) -> None:
        self._position, facts = position, self._columns[position]
        choice = self.choices.get(facts.name, ColumnChoice())
        self._name.setText(facts.name)
        self.role.show_value(choice.role)
        self.levels.setText(join_list(facts.levels))
        self.levels.setEnabled(choice.role == "ordered")
        self.missing.setText(join_list(choice.missing))

    def _edit(self) -> None:
        if not self._columns:
            return
        is_ordered = self.role.value == "ordered"
        self.levels.setEnabled(is_ordered)
        levels = tuple(dict.fromkeys(split_list(self.levels.text()))) if is_ordered else ()
        name = self._columns[self._position].name
        self.choices[name] = ColumnChoice(self.role.value, levels, split_list(self.missing.text()))
        if self.choices[name] == ColumnChoice():
            del self.choices[name]
        self._changed()
