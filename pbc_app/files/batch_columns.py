"""Reads a model's column batch by batch. Whatever depends on other rows is first settled on all of them."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from learners.table import Attribute
from pbc_app.files import dates, limits, numbers
from pbc_app.files.cells import count_present, every
from pbc_app.files.columns import ColumnReader, Strays, TypedColumn, with_markers
from pbc_app.files.options import ImportOptions
from pbc_app.files.readers.grid import TEXT, Cells
from pbc_app.files.sheets import Sheet
from pbc_app.files.stored_columns import StoredColumn, StoredColumns


class BatchColumn:
    """Every batch goes to `look`; then, if `needs_votes`, to `vote`; then, after `settle`, to `read`."""

    def __init__(
        self, first: Sheet, name: str, options: ImportOptions, like: Attribute, known: Collection[str]
    ) -> None:
        self._first, self._name, self._options, self._known = first, name, options, known
        self._attribute = with_markers(like, name, options)
        self._labels: Counter[str] = Counter()
        self._is_plain, self._is_stored = True, False
        self._votes, self._has_dotted_date = 0, False
        self._doubtful: Sheet | None = None
        self._notes: tuple[str, ...] = ()
        self.affixes, self.strays = numbers.Affixes(), Strays()

    def _reader(self, sheet: Sheet) -> _BatchReader:
        return _BatchReader(self, sheet, self._name, self._options, self._attribute, self._known)

    def look(self, sheet: Sheet) -> None:
        reader = self._reader(sheet)
        if self._attribute.has_categories:
            if len(self._labels) <= limits.CATEGORIES.most:
                self._labels.update(reader.words()[1])
            return
        if self._attribute.kind == "numeric":
            self._is_stored |= self._name in sheet.stored_numbers
            if (plain := numbers.plain_numbers(reader.cells)) is not None and every(pc.is_finite(plain)):
                self.strays += Strays(n_present=count_present(plain))
                self.affixes |= numbers.Affixes(is_percent=not count_present(plain))
                return
        self.strays += Strays(n_present=count_present(reader.present))
        if self._attribute.kind == "date":
            if dates.are_iso(reader.present):
                return
            self._votes += dates.day_first_votes(reader.present)
            self._has_dotted_date |= dates.has_dotted_date(reader.present)
            self._note_doubt(sheet, dates.first_ambiguous_date(reader.present))
        else:
            self._is_plain &= numbers.plain_numbers(reader.present) is not None
            self.affixes |= numbers.Affixes.of(reader.present)

    @property
    def needs_votes(self) -> bool:
        if self._attribute.kind != "numeric" or self._is_stored or self._options.decimal:
            return False
        first = ColumnReader(self._first, self._name, self._options, self._attribute, self._known)
        return not self._is_plain or first.plain_numbers(first.present) is None

    def vote(self, sheet: Sheet) -> None:
        cells = numbers.bare(self._reader(sheet).present, self.affixes)
        self._votes += numbers.point_votes(cells)
        self._note_doubt(sheet, numbers.first_ambiguous(cells))

    def _note_doubt(self, sheet: Sheet, position: int | None) -> None:
        if position is not None and self._doubtful is None:
            cell = pa.array([sheet.columns[self._name][position].as_py()], TEXT)
            alone = StoredColumns({self._name: (0, StoredColumn.of(cell))})
            self._doubtful = replace(sheet, columns=alone, file_rows=sheet.file_rows[position:][:1])

    def settle(self) -> None:
        options, first = self._options, self._first
        if self._attribute.has_categories:
            self._attribute, self._notes, _ = self._reader(first).merged(self._attribute.kind, self._labels)
            return
        if self._attribute.kind == "date":
            order = options.date_order or dates.order_voted(self._votes, self._has_dotted_date) or first.date_order
            is_settled, settled = order is not None, replace(options, date_order=order or "dmy")
        else:
            shown = (numbers.decimal_voted(self._votes) or first.decimal) if self.needs_votes else "."
            mark = "." if self._is_stored else options.decimal or shown
            is_settled, settled = mark is not None, replace(options, decimal=mark or ".")
        if not is_settled and self._doubtful is not None:  # Reading that cell alone refuses it, or gives the note.
            self._notes = self._reader(self._doubtful).read(self._attribute.kind).notes
            self.strays = Strays(n_present=self.strays.n_present)
        self._options = settled

    def read(self, sheet: Sheet) -> TypedColumn:
        reader, attribute = self._reader(sheet), self._attribute
        if attribute.has_categories:
            return TypedColumn(attribute, reader.words()[0])
        return reader.read(attribute.kind)

    def closing_notes(self) -> tuple[str, ...]:
        """Refuses a column with too many words among its numbers or dates."""
        if not self.strays.count:
            return self._notes
        self.strays.require_few()
        return (*self._notes, self.strays.note(are_missing=True))


class _BatchReader(ColumnReader):
    def __init__(
        self,
        whole: BatchColumn,
        sheet: Sheet,
        name: str,
        options: ImportOptions,
        attribute: Attribute,
        known: Collection[str],
    ) -> None:
        super().__init__(sheet, name, options, attribute, known)
        self._whole = whole

    def _bare(self, cells: Cells) -> Cells:
        return numbers.bare(cells, self._whole.affixes)

    def _allows_strays(self, strays: Strays, values: Cells, is_stated: bool) -> bool:
        self._whole.strays += replace(strays, n_present=0)
        return True
