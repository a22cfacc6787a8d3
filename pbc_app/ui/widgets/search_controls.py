"""The choices for one run of a learner."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QSpinBox, QWidget, QWidgetAction

from learners.catalogue import LEARNERS, settings_for
from learners.errors import InputError
from learners.settings import Settings
from pbc_app.model.dataset import Dataset
from pbc_app.model.proposals import Freedom
from pbc_app.ui.widgets.attribute_picker import AttributePicker
from pbc_app.ui.widgets.basics import column, configured, row
from pbc_app.ui.widgets.settings_form import SettingsForm

_DEFAULT_SECONDS = 10
_A_YEAR = 365 * 86_400


class SearchControls(QWidget):
    learner_changed = Signal()

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self._dataset = dataset
        self.learner = configured(QComboBox(), accessibleName="Learner")
        for index, (name, learner) in enumerate(LEARNERS.items()):
            self.learner.addItem(learner.title, name)
            self.learner.setItemData(index, learner.summary, Qt.ItemDataRole.ToolTipRole)
        self.learner.currentIndexChanged.connect(self._show_learner)
        self.seconds = configured(
            QSpinBox(),
            maximum=86_400,
            prefix="for ",
            suffix=" s",
            accessibleName="Time",
            toolTip="Set 0 for no time limit",
        )
        self.form = SettingsForm()
        options = QPushButton("Options")
        menu = QMenu(options)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.form)
        menu.addAction(holder)
        options.setMenu(menu)
        self.attributes = AttributePicker([attribute.name for attribute in dataset.training.attributes])
        self.freedom = configured(
            QComboBox(), accessibleName="Freedom", toolTip="What this run may do to your locked splits and classes"
        )
        self.setLayout(column(row(self.learner, self.seconds, options, None), row(self.freedom, self.attributes, None)))
        self._show_learner()

    @property
    def is_compact(self) -> bool:
        return bool(self.learner.currentData() == "compact")

    def _show_learner(self) -> None:
        name = self.learner.currentData()
        options, freedom = LEARNERS[name].options, self.freedom.currentText()
        self.form.show_learner(name)
        is_contract = "r" in options
        self.seconds.setVisible("seconds" in options)
        self.seconds.setSpecialValueText("by sample size" if is_contract else "until stopped")
        self.seconds.setValue(0 if is_contract else _DEFAULT_SECONDS)
        self.freedom.clear()
        self.freedom.addItems([level.value for level in Freedom if self.is_compact or level is not Freedom.TUNE])
        self.freedom.setCurrentText(freedom)
        self.learner_changed.emit()

    def settings(self) -> Settings:
        name = self.learner.currentData()
        options, seconds = LEARNERS[name].options, None
        if "seconds" in options:
            seconds = self.seconds.value() or (None if "r" in options else _A_YEAR)
        settings = settings_for(name, seconds=seconds, seed=self._dataset.source.seed, n_jobs=-1, **self.form.values())
        if settings.needs_validation and self._dataset.validation is None:
            raise InputError("There are no validation rows to judge by. Open the table with some rows held out.")
        return settings
