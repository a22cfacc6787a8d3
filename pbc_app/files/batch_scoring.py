"""Scores a file of any length in bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from learners.models import Model, compiled, header_of, used_attributes
from learners.scoring import Prediction
from learners.spelling import count_text
from learners.table import Table
from pbc_app.files.batch_columns import BatchColumn
from pbc_app.files.batches import Batches
from pbc_app.files.columns import TypedColumn
from pbc_app.files.faults import reading
from pbc_app.files.matching import Matcher
from pbc_app.files.options import ImportOptions
from pbc_app.files.predictions import ScoredRows, guess_notes
from pbc_app.files.sheets import Sheet
from pbc_app.files.survey import with_own_names
from pbc_app.files.threads import in_threads

_LOOKED, _CHECKED = 0.25, 0.35
"""Roughly how much of the work is done after the first and the second pass."""


@dataclass(frozen=True)
class Progress:
    """`n_rows` have been scored. Only the last has `notes`."""

    share: float
    n_rows: int = 0
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"Scored {count_text(self.n_rows, 'row')}" if self.n_rows else "Checking how the file is written"


def score_file(model: Model, path: Path, options: ImportOptions, stream: BinaryIO) -> Iterator[Progress]:
    """Writes each row with its prediction, just as if the file had been read whole."""
    matcher, classes = Matcher(model), header_of(model).classes
    with reading(path):
        batches = Batches(path, options.layout)
        yield from (Progress(0) for _ in batches.survey())
        columns: list[BatchColumn] | None = None
        for sheet in batches:
            columns = _columns(sheet, model, matcher, options) if columns is None else columns
            for column in columns:
                column.look(sheet)
            yield Progress(_LOOKED * batches.blocks.share_read)
        assert columns is not None
        voting = [column for column in columns if column.needs_votes]
        for sheet in batches if voting else ():
            for column in voting:
                column.vote(sheet)
            yield Progress(_LOOKED + (_CHECKED - _LOOKED) * batches.blocks.share_read)
        for column in columns:
            column.settle()

    n_rows = n_guessed = 0
    notes: list[str] = []

    known_levels = {name: tuple(sorted(known)) for name, known in matcher.known.items()}

    def with_fixed_codes(column: TypedColumn) -> TypedColumn:
        """The model's categories come first, so that they have the same codes in every batch."""
        return replace(column, attribute=replace(column.attribute, levels=known_levels[column.attribute.name]))

    def typed() -> Iterator[tuple[Sheet, Table]]:
        # Apart from the writing, whose faults are not this file's.
        with reading(path):
            for sheet in batches:
                yield sheet, matcher.table([with_fixed_codes(column.read(sheet)) for column in columns], len(sheet))
            notes.extend((*batches.notes, *(note for column in columns for note in column.closing_notes())))

    def predicted() -> Iterator[tuple[ScoredRows, Sheet, Prediction]]:
        rows = predict = None
        for sheet, table in typed():
            predict = predict or compiled(model, table)
            prediction = predict(table)
            if rows is None:
                rows = ScoredRows(sheet.names, classes, prediction)
                stream.write(rows.header)
            yield rows, sheet, prediction

    for lines, prediction in in_threads(_spelled, predicted()):
        stream.write(lines)
        n_rows, n_guessed = n_rows + len(prediction.reached), n_guessed + int(prediction.guessed.sum())
        yield Progress(_CHECKED + (1 - _CHECKED) * batches.blocks.share_read, n_rows)
    yield Progress(1, n_rows, (*notes, *matcher.notes, *guess_notes(n_guessed)))


def _spelled(batch: tuple[ScoredRows, Sheet, Prediction]) -> tuple[bytes, Prediction]:
    rows, sheet, prediction = batch
    return rows.lines(list(sheet.columns.values()), prediction), prediction


def _columns(first: Sheet, model: Model, matcher: Matcher, options: ImportOptions) -> list[BatchColumn]:
    attributes, options = used_attributes(model), with_own_names(options, first)
    names = first.require(attribute.name for attribute in attributes)
    return [BatchColumn(first, n, options, a, matcher.known[a.name]) for n, a in zip(names, attributes, strict=True)]
