"""Exporting the tree in other formats, and scoring files with it. Both run behind a progress dialog."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from learners.crew import Anytime
from learners.errors import InputError
from learners.spelling import count_text
from learners.tree import Tree
from pbc_app.files.options import AUTOMATIC, ImportOptions, without_option_names
from pbc_app.files.writing import atomic_file
from pbc_app.model.reporting import reported_rows
from pbc_app.ui.background import with_progress
from pbc_app.ui.dialogs.choosers import TABLES, choose_destination, choose_file
from pbc_app.ui.dialogs.export_dialog import DATA_VIEW, OFFERED, ExportDialog
from pbc_app.ui.dialogs.messages import ask, show_error, show_notice
from pbc_app.ui.saving import Saver, write_chosen
lazy from pbc_app.files.batch_scoring import Progress, score_file
lazy from pbc_app.ui.exporting import exported
lazy from pbc_app.ui.rendering import view_png

_MOST_NOTES = 12
_DOUBTS: dict[str, dict[str, dict[str, Any]]] = {
    "(--decimal)": {"1,234 is about one": {"decimal": ","}, "1,234 is over a thousand": {"decimal": "."}},
    "(--date-order": {"Day first": {"date_order": "dmy"}, "Month first": {"date_order": "mdy"}},
}


def export_as(window: QWidget, saver: Saver) -> None:
    workspace = saver.keeper.workspace
    dialog = ExportDialog(window, saver.last_format, workspace.dataset.test is not None)
    is_accepted, form, with_test = dialog.exec(), dialog.form, dialog.with_test.isChecked()
    dialog.deleteLater()
    if not is_accepted:
        return
    saver.last_format, offer = form, OFFERED[form]
    if form == DATA_VIEW:
        content = view_png(workspace)
    else:
        notes = [f"Data: {workspace.dataset.source.path.name}.", *map(without_option_names, workspace.dataset.notes)]
        content = partial(exported, workspace.tree, form, reported_rows(workspace, with_test), notes)
    suggested = saver.suggested(f"-{'view' if form == DATA_VIEW else 'tree'}{offer.suffix}")
    path = choose_destination(window, "Export as", f"{offer.title} (*{offer.suffix})", suggested)
    if path and write_chosen(window, path, lambda _: None, saver.inputs):
        with_progress(
            window, "Exporting…", _writing(path, content), lambda _: saver.told.emit(f"Exported {path.name}.")
        )


def _writing(path: Path, content: Callable[[], bytes]) -> Anytime[Path]:
    made = content()
    yield None  # An export that was cancelled ends here, and writes nothing.
    with atomic_file(path) as stream:
        stream.write(made)
    yield path


def score_chosen_file(window: QWidget, saver: Saver) -> None:
    if (data := choose_file(window, "Score a file", TABLES)) is None:
        return
    suggested = saver.suggested("-scored.csv", beside=data)
    path = choose_destination(window, "Save the scored rows as", "CSV (*.csv)", suggested)
    if path and write_chosen(window, path, lambda _: None, [data, *saver.inputs]):
        workspace = saver.keeper.workspace
        source = workspace.dataset.source
        # How the open table was read says nothing about another file's layout.
        is_same = source.path.exists() and data.samefile(source.path)
        options = source.options if is_same else replace(AUTOMATIC, merge_labels=source.options.merge_labels)
        _score(window, workspace.tree, data, path, options)


def _score(window: QWidget, tree: Tree, data: Path, path: Path, options: ImportOptions) -> None:
    def scoring() -> Anytime[Progress]:
        with atomic_file(path) as stream:
            for progress in score_file(tree, data, options, stream):
                yield progress
        yield progress

    def done(last: Progress) -> None:
        notes = [*map(without_option_names, last.notes[:_MOST_NOTES]), *["…"] * (len(last.notes) > _MOST_NOTES)]
        show_notice(window, "\n\n".join([f"Scored {count_text(last.n_rows, 'row')} into {path.name}.", *notes]))

    def failed(error: InputError) -> None:
        message = without_option_names(str(error))
        choices = next((choices for mark, choices in _DOUBTS.items() if mark in str(error)), None)
        if choices is None:
            show_error(window, InputError(message))
        elif answer := ask(window, message, *choices):
            _score(window, tree, data, path, replace(options, **choices[answer]))

    with_progress(window, "Scoring…", scoring(), done, failed, lambda progress: (str(progress), progress.share))
