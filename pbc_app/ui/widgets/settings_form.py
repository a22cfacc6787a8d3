"""Inputs for the settings that the chosen learner reads."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QWidget

from learners.catalogue import LEARNERS
from learners.settings import CRITERIA, CUTS, JUDGES, Settings
from pbc_app.ui.widgets.basics import configured

_NUMBERS = {
    # title, least, most, decimals, and what the least value reads if it stands for None
    "max_leaves": ("Most leaves", 0, 100_000, 0, "any"),
    "max_nodes": ("Most nodes", 0, 100_000, 0, "any"),
    "leaf_cost": ("Errors that a leaf must save", 0, 10**7, 1, "automatic"),
    "granularity": ("Granularity g", 0, 1, 2, ""),
    "r": ("Sample size r", 0, 10_000, 0, ""),
    "p": ("Cuts drawn for each row, p", 0, 10, 2, "off"),
    "k": ("Lookahead depth k", 1, 8, 0, ""),
    "max_depth": ("Greatest depth", 0, 1000, 0, "any"),
    "min_rows_per_leaf": ("Fewest rows in a leaf", 1, 10**7, 0, ""),
    "min_gain": ("Least gain", 0, 10, 3, ""),
}
_CHOICES = {
    "judge": ("Judge subtrees by", JUDGES),
    "criterion": ("Score splits by", tuple(CRITERIA)),
    "cuts": ("Cuts to try", CUTS),
}
_SWITCHES = {"binary": "Split categories into two groups", "prune_lookahead": "Prune the sampled trees too"}


class SettingsForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._learner = ""
        self.inputs: dict[str, QDoubleSpinBox | QComboBox | QCheckBox] = {}
        for name, (title, least, most, decimals, none_text) in _NUMBERS.items():
            step = 0.05 if decimals else 1
            self.inputs[name] = configured(
                QDoubleSpinBox(),
                decimals=decimals,
                minimum=least,
                maximum=most,
                singleStep=step,
                specialValueText=none_text,
            )
            self._form.addRow(title, self.inputs[name])
        for name, (title, choices) in _CHOICES.items():
            self.inputs[name] = box = QComboBox()
            box.addItems(choices)
            self._form.addRow(title, box)
        for name, title in _SWITCHES.items():
            self.inputs[name] = QCheckBox(title)
            self._form.addRow(self.inputs[name])

    def show_learner(self, name: str) -> None:
        """Shows that learner's inputs, set to its defaults."""
        self._learner, learner = name, LEARNERS[name]
        for option, widget in self.inputs.items():
            self._form.setRowVisible(widget, option in learner.options)
            value = learner.presets.get(option, getattr(Settings, option))
            if isinstance(widget, QComboBox):
                widget.setCurrentText(value)
            elif isinstance(widget, QCheckBox):
                widget.setChecked(value)
            else:
                widget.setValue(value or 0)

    def values(self) -> dict[str, Any]:
        return {name: _value(widget) for name, widget in self.inputs.items() if name in LEARNERS[self._learner].options}


def _value(widget: QDoubleSpinBox | QComboBox | QCheckBox) -> Any:
    if isinstance(widget, QComboBox):
        return widget.currentText()
    if isinstance(widget, QCheckBox):
        return widget.isChecked()
    if widget.specialValueText() and widget.value() == widget.minimum():
        return None
    return widget.value() if widget.decimals() else round(widget.value())
