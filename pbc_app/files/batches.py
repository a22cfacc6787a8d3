"""A data file as a series of sheets, which together hold the rows and columns that `read_sheet` gives."""

from collections.abc import Iterator
from pathlib import Path

from pbc_app.files.data_rows import DataRows, used_places
from pbc_app.files.options import Layout
from pbc_app.files.readers.blocks import Blocks
from pbc_app.files.readers.data_file import DataFile
from pbc_app.files.sheets import Sheet, sheet_of
from pbc_app.files.stored_columns import StoredColumn


class Batches:
    """`survey` has to run first. `notes` are complete once the sheets have been gone through."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self._path, self.blocks = path, Blocks(DataFile(path), layout)
        self._data = DataRows(self.blocks, layout.header_row)
        self._places: set[int] = set()
        self._own_notes: tuple[str, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self._data.notes, *self._own_notes)

    def survey(self) -> Iterator[object]:
        yield from self.blocks.survey()
        for grid, _ in self._data:
            self._places = used_places(grid, self._places)
            if len(self._places) == len(grid.columns):
                break
            yield None

    def __iter__(self) -> Iterator[Sheet]:
        for grid, rows in self._data:
            stored = {place: StoredColumn.of(grid.columns[place]) for place in sorted(self._places)}
            sheet = sheet_of(self._path, "", grid, rows, stored)
            self._own_notes = sheet.notes
            yield sheet
