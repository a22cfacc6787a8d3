"""The import preview: the grid as read, and every choice about how to read it."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from learners.errors import InputError
from learners.spelling import count_text, number_text
from pbc_app.files.options import without_option_names
from pbc_app.files.progress import Watch
from pbc_app.files.sheets import Sheet
from pbc_app.files.source import Source
from pbc_app.files.survey import with_own_names
from pbc_app.model.jobs import Job
from pbc_app.model.preview import Preview, make_preview
from pbc_app.ui.dialogs.column_list import ColumnList
from pbc_app.ui.dialogs.file_form import FileForm
from pbc_app.ui.dialogs.rows_form import RowsForm
from pbc_app.ui.widgets.basics import Line, button, column, configured, label, panel, row
from pbc_app.ui.widgets.text_table import TextTable

_PREVIEW_ROWS = 100


class OpenDialog(QDialog):
    def __init__(self, parent: QWidget, source: Source, problem: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle("Open table")
        self._given, self._first_problem = replace(source, options=replace(source.options, n_bins=None)), problem
        self._preview: Preview | None = None
        self._job: Job[Preview] | None = None
        self._watch, self._is_stale = Watch(), True
        self._heading = Line("heading")
        self.grid = TextTable()
        self.file = FileForm(source.options, self._refresh)
        self.rows = RowsForm(source, self._refresh)
        self.columns = ColumnList(source.options.columns, self._refresh)
        self.notes = configured(QPlainTextEdit(), readOnly=True, placeholderText="Nothing to remark.", maximumHeight=70)
        self.merge = QCheckBox("Merge labels that differ only in case or a final full stop")
        self.merge.setChecked(source.options.merge_labels)
        self.merge.toggled.connect(self._refresh)
        self.cut = button("", self._cut_target)
        self.problem = label("", "warning", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.open_button = buttons.button(QDialogButtonBox.StandardButton.Open)
        settings = panel(column(self.rows, self.file, None, spacing=5))
        self.setLayout(
            column(
                self._heading,
                (self.grid, 3),
                (row((settings, 4), (self.columns, 5), spacing=18), 3),
                self.notes,
                self.problem,
                row(self.merge, self.cut, None, buttons),
                margin=12,
            )
        )
        self.open_button.setDefault(True)
        self.merge.hide()
        self.cut.hide()
        self.resize(parent.size().boundedTo(self.screen().availableSize()) * 0.9)
        self._clock = QTimer(self, interval=20)
        self._clock.timeout.connect(self._poll)
        self.finished.connect(self._stop)
        self._refresh()

    @property
    def sheet(self) -> Sheet | None:
        return self._preview.sheet if self._preview else None

    @property
    def is_reading(self) -> bool:
        return self._clock.isActive()

    def _chosen(self) -> Source:
        options = self.file.applied_to(self._given.options)
        options = replace(options, columns=frozendict(self.columns.choices), merge_labels=self.merge.isChecked())
        return self.rows.applied_to(replace(self._given, options=options))

    @property
    def source(self) -> Source:
        chosen = self._chosen()
        return replace(chosen, options=with_own_names(chosen.options, self.sheet)) if self.sheet else chosen

    def accept(self) -> None:
        try:
            self._chosen()
        except InputError as error:
            self.problem.setText(str(error))
        else:
            super().accept()

    def _stop(self) -> None:
        self._clock.stop()
        self._watch.cancel()

    def _refresh(self) -> None:
        self._watch.cancel()
        self._is_stale = True
        self.open_button.setEnabled(False)
        self._heading.setText(f"{self._given.path.name}: reading…")
        self._clock.start()

    def _poll(self) -> None:
        """One reading runs at a time, and its result is dropped if a choice has changed meanwhile."""
        if self._job is not None and self._job.is_running:
            self._heading.setText(f"{self._given.path.name}: reading… {self._watch.share:.0%}")
            return
        if self._is_stale:
            self._is_stale, self._job, earlier = False, None, self._preview
            try:
                source = self._chosen()
            except InputError as error:
                self._show_failure(error)
            else:
                watch = self._watch = Watch()
                self._job = Job.calling(lambda: watch.run(lambda: make_preview(source, earlier)))
        elif self._job is not None and self._job.error is not None:
            self._preview = None
            self.grid.fill([], [])
            self._show_failure(self._job.error)
        elif self._job is not None:
            self._show(self._job.take_results()[0])

    def _show_failure(self, error: Exception) -> None:
        self._clock.stop()
        self._first_problem = ""
        self._heading.setText(self._given.path.name)
        self.problem.setText(without_option_names(str(error)))
        if not isinstance(error, InputError):
            raise error

    def _show(self, preview: Preview) -> None:
        self._clock.stop()
        self._preview, sheet, found = preview, preview.sheet, preview.found
        size = f"{count_text(len(sheet), 'row')}, {count_text(len(sheet.names), 'column')}"
        self._heading.setText(f"{sheet.path.name}: {size}")
        cells = [[text or "" for text in sheet.columns.head(n)[:_PREVIEW_ROWS].to_pylist()] for n in sheet.names]
        self.grid.cells.n_text_columns = len(cells) + 1
        self.grid.fill(["Row", *sheet.names], list(zip(map(str, sheet.file_rows), *cells, strict=False)))
        self.file.show_found(sheet)
        if preview.source.target is None:
            self.rows.show_bins(preview.source.options.bins)
        self.rows.show_found(found)
        self.columns.show_found(found)
        self.notes.setPlainText("\n".join(map(without_option_names, found.notes)))
        self.merge.setVisible(found.can_merge or self.merge.isChecked())
        self.cut.setText(f"Cut the target into classes at {', '.join(map(number_text, found.suggested_bins))}")
        self.cut.setVisible(bool(found.suggested_bins))
        self.problem.setText(without_option_names(preview.problem or self._first_problem))
        self._first_problem = ""
        self.open_button.setEnabled(not preview.problem)

    def _cut_target(self) -> None:
        assert self._preview is not None
        self.rows.show_bins(self._preview.found.suggested_bins)
        self._refresh()
