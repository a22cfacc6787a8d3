"""Collects a long file's columns from its blocks, each in the smallest form that typing can use."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from learners.arrays import Floats
from pbc_app.files import numbers
from pbc_app.files.cells import every
from pbc_app.files.readers.grid import TEXT, Cells, joined_cells
from pbc_app.files.stored_columns import HEAD_ROWS, StoredColumn

_EXACT_BELOW = 2.0**53
_MOST_CODED_NUMBERS = 100
"""Numbers with few values are often classes or categories, whose spelling is needed."""


class Gatherer:
    """Keeps text as it is. Several threads may `add` at once."""

    def __init__(self, head: Cells) -> None:
        self._head = head
        self._parts: dict[int, Cells] = {}

    def add(self, start: int, cells: Cells) -> None:
        self._parts[start] = cells

    def _in_order(self) -> list[Cells]:
        return [self._parts.pop(start) for start in sorted(self._parts)]

    def stored(self, n_rows: int) -> StoredColumn:
        return StoredColumn(self._head, joined_cells(self._in_order()))


class _Coder(Gatherer):
    """Keeps each distinct text once."""

    def add(self, start: int, cells: Cells) -> None:
        super().add(start, pc.dictionary_encode(cells))

    def stored(self, n_rows: int) -> StoredColumn:
        coded = joined_cells(self._in_order(), pa.dictionary(pa.int32(), TEXT)).unify_dictionaries().combine_chunks()
        narrowest = pa.from_numpy_dtype(np.min_scalar_type(-len(coded.dictionary) - 1))
        return StoredColumn(self._head, pa.DictionaryArray.from_arrays(coded.indices.cast(narrowest), coded.dictionary))


class _NumberReader(Gatherer):
    """Keeps floats and no text. After a cell that is no plain number it keeps nothing."""

    def __init__(self, head: Cells, most_rows: int) -> None:
        super().__init__(head)
        # Arrow's pool can be told to give memory back to the system, which NumPy's allocator often does not.
        self._floats: Floats = np.frombuffer(pa.allocate_buffer(8 * most_rows), np.float64)
        self._is_plain, self._has_fractions = True, numbers.has_fractions(head)
        self._is_digits = not self._has_fractions

    def add(self, start: int, cells: Cells) -> None:
        plain = numbers.plain_or_missing(cells) if self._is_plain else None
        may_have_codes = start < numbers.CODES_SHOW_WITHIN or not self._has_fractions
        if plain is None or (may_have_codes and numbers.has_codes(cells)):
            self._is_plain = False
            return
        if self._is_digits and not every(pc.and_kleene(pc.ascii_is_decimal(cells), pc.less(plain, _EXACT_BELOW))):
            self._is_digits = False
        for chunk in joined_cells([plain], pa.float64()).chunks:
            self._floats[start : start + len(chunk)] = chunk.to_numpy(zero_copy_only=False)
            start += len(chunk)

    def stored(self, n_rows: int) -> StoredColumn:
        return StoredColumn(self._head, None, self._floats[:n_rows] if self._is_plain else None, self._is_digits)


def gatherer_for(first: Cells, most_rows: int) -> Gatherer:
    """The first rows suggest the form. A wrong guess costs time, and changes no result. Short files stay text."""
    if most_rows - len(first) < HEAD_ROWS:
        return Gatherer(first[:HEAD_ROWS])
    head = pa.concat_arrays(joined_cells([first[:HEAD_ROWS]]).chunks)  # A slice would keep its whole block.
    n_distinct = pc.count_distinct(head).as_py()
    if n_distinct > _MOST_CODED_NUMBERS and numbers.plain_or_missing(head) is not None and not numbers.has_codes(head):
        return _NumberReader(head, most_rows)
    return _Coder(head) if 2 * n_distinct <= len(head) else Gatherer(head)
