"""A sheet's columns. In a long file, text would take several times the memory of the table that it becomes."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from learners.arrays import Floats
from pbc_app.files.numbers import has_codes, plain_or_missing
from pbc_app.files.readers.grid import TEXT, Cells

HEAD_ROWS = 1000

type Reread = Callable[[list[int]], list[Cells]]
"""Reads the text of the columns at these places in the file once more."""


@dataclass
class StoredColumn:
    """`head` has the first rows' text. Without `cells`, which may be a dictionary array, the rest is in the file.

    `is_digits` says that the text is just the digits of `numbers`, as in most columns of ids.
    """

    head: Cells
    cells: Cells | None
    numbers: Floats | None = None
    is_digits: bool = False

    @classmethod
    def of(cls, cells: Cells) -> Self:
        return cls(cells[:HEAD_ROWS], cells)


class StoredColumns(Mapping[str, Cells]):
    """Each column's text by name. The other methods are much cheaper, where they will do."""

    def __init__(self, stored: Mapping[str, tuple[int, StoredColumn]], reread: Reread | None = None) -> None:
        self._places = {name: place for name, (place, _) in stored.items()}
        self._stored = {name: column for name, (_, column) in stored.items()}
        self._reread, self._n_rereads, self._lock = reread, 0, threading.Lock()

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)

    def __contains__(self, name: object) -> bool:
        return name in self._stored

    def __getitem__(self, name: str) -> Cells:
        return self.changed(name, lambda cells: cells)

    def head(self, name: str) -> Cells:
        return self._stored[name].head

    def changed(self, name: str, change: Callable[[Cells], Cells]) -> Cells:
        """`change` treats each cell alone, so it need see each distinct text only once."""
        cells = self._cells(name)
        return change(cells.dictionary).take(cells.indices) if isinstance(cells, pa.DictionaryArray) else change(cells)

    def distinct(self, name: str) -> Cells:
        cells = self._cells(name)
        return cells.dictionary if isinstance(cells, pa.DictionaryArray) else pc.unique(cells).drop_null()

    def coded(self, name: str) -> Cells:
        """A dictionary array, with the texts in the order in which they first come."""
        cells = pc.dictionary_encode(self._cells(name))
        return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells

    def numbers(self, name: str) -> Floats | None:
        """If it is known already that each cell is a plain number or missing, and that none is a code."""
        column = self._stored[name]
        if not isinstance(column.cells, pa.DictionaryArray):
            return column.numbers
        distinct = plain_or_missing(column.cells.dictionary)
        if distinct is None or has_codes(column.cells.dictionary):
            return None
        floats: Floats = distinct.take(column.cells.indices).to_numpy(zero_copy_only=False)
        return floats

    def forget_numbers(self, names: Iterable[str]) -> None:
        """Frees the memory of columns that a table has taken over. They can still be read, from the file."""
        for name in names:
            self._stored[name].numbers = None

    def _cells(self, name: str) -> Cells:
        column = self._stored[name]
        if column.cells is None and column.is_digits and column.numbers is not None:
            return pa.array(column.numbers, from_pandas=True).cast(pa.int64()).cast(TEXT)
        if column.cells is None:
            with self._lock:
                self._restore(name)
        return column.cells

    def _restore(self, wanted: str) -> None:
        """Each pass takes as long as the first, so the third fetches all that is left."""
        lacking = [name for name, column in self._stored.items() if column.cells is None]
        if wanted not in lacking:
            return
        assert self._reread is not None
        names = lacking if self._n_rereads >= 2 else [wanted]
        for name, cells in zip(names, self._reread([self._places[name] for name in names]), strict=True):
            self._stored[name].cells = cells
        self._n_rereads += 1
