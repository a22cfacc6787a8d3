"""What every reader returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time

import numpy as np
import pyarrow as pa

from learners.arrays import Ints
from learners.errors import InputError
from learners.spelling import number_text
from pbc_app.files.options import ColumnChoice, Layout

type Cells = pa.Array | pa.ChunkedArray
"""A column of text, with null for a blank."""

TEXT = pa.large_string()


@dataclass(frozen=True)
class Grid:
    """Without `names`, the columns hold every row of the file, titles and header included.

    `declared` has the kinds that the file itself states, and `stored_numbers` the columns whose numbers it
    stores as such, so that their decimal mark is beyond doubt. `widths` has the number of fields in each row of
    a text file. If this is one block of several, the file has at most `n_file_rows`.
    """

    columns: list[Cells]
    names: list[str] | None = None
    layout: Layout = field(default_factory=Layout)
    sheets: tuple[str, ...] = ()
    declared: dict[int, ColumnChoice] = field(default_factory=dict)
    stored_numbers: frozenset[int] = frozenset()
    widths: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    notes: tuple[str, ...] = ()
    n_file_rows: int = 0

    def __len__(self) -> int:
        return len(self.columns[0] if self.columns else self.widths)


def joined_cells(parts: Iterable[Cells], kind: pa.DataType = TEXT) -> Cells:
    """End to end, without a copy."""
    chunks = (part.chunks if isinstance(part, pa.ChunkedArray) else [part] for part in parts)
    return pa.chunked_array([chunk for several in chunks for chunk in several], kind)


def cell_text(value: object) -> str | None:
    match value:
        case None | "" | bytes():
            return None
        case bool():
            return str(value).lower()
        case float():
            return number_text(value)
        case datetime() if value.time() != time() or value.tzinfo:
            return value.isoformat(" ")
        case date():
            return value.isoformat()[:10]
    return str(value)


def text_columns(rows: Iterable[Sequence[object]], width: int) -> tuple[list[Cells], frozenset[int]]:
    """The columns of rows of Python values, and the positions of those that hold fractions."""
    columns = list(zip(*rows, strict=True)) or [()] * width
    stored = (i for i, column in enumerate(columns) if any(type(v) is float and v % 1 for v in column))
    return [pa.array(map(cell_text, column), TEXT) for column in columns], frozenset(stored)


def choose_sheet(
    names: Sequence[str], wanted: str | None, size: Callable[[str], int], noun: str
) -> tuple[str, tuple[str, ...]]:
    """The wanted sheet or else the largest, with a note if that was a choice."""
    listing = ", ".join(map(repr, names))
    if wanted is not None:
        if wanted not in names:
            raise InputError(f"There is no {noun} {wanted!r}, only {listing}.")
        return wanted, ()
    if not names:
        raise InputError(f"The file has no {noun}.")
    sizes = {name: size(name) for name in names}
    largest = max(names, key=sizes.__getitem__)
    is_choice = sum(map(bool, sizes.values())) > 1
    return largest, (f"Read the {noun} {largest!r}, the largest of {listing} (--sheet).",) * is_choice
