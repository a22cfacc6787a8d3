"""A sortable table that spells a cell only when it is shown, so that its length hardly matters."""

import codecs
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
lazy import pyarrow.csv

from learners.arrays import Floats, Ints
from learners.crew import Anytime
from pbc_app.files.predictions import without_formulas
from pbc_app.files.writing import atomic_file

_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Column:
    """`values[item]` is what the column sorts by, with NaN last, and `spell` turns one into text.

    Text is set to the left and exported as it is spelled; numbers are exported in full.
    """

    title: str
    values: Floats | Ints
    spell: Callable[[Any], str]
    is_text: bool = False
    tip: str = ""
    bars: Floats | None = None
    """For each item, the share of the cell that a bar fills."""
    sort_keys: Callable[[Ints], Floats | Ints] | None = None
    """For values that stand for text, and are not in its order."""
    longest: str = ""
    """A text to make room for, where the first rows may not show it."""

    @classmethod
    def of_texts(cls, title: str, texts: Sequence[str], tip: str = "") -> Column:
        """Empty texts sort last."""
        distinct = sorted(set(texts) - {""}, key=str.casefold)
        places = {text: place for place, text in enumerate(distinct)}
        values = np.array([places.get(text, np.nan) for text in texts], np.float64)
        longest = max(distinct, key=len, default="")
        return cls(title, values, lambda v: "" if np.isnan(v) else distinct[int(v)], True, tip, longest=longest)


@dataclass(frozen=True, eq=False)
class Listing:
    """`items` are the places in the columns' values that are listed, in order. `unshown` columns are only exported."""

    columns: Sequence[Column] = ()
    items: Ints = field(default_factory=lambda: np.empty(0, np.uint32))
    unshown: Sequence[Column] = ()

    def text(self, row: int, column: int) -> str:
        return self.columns[column].spell(self.columns[column].values[self.items[row]])

    def sorted_by(self, position: int, descending: bool) -> Listing:
        column = self.columns[position]
        keys = column.values[self.items]
        keys = (keys if column.sort_keys is None else column.sort_keys(keys.astype(np.int64))).astype(np.float64)
        return replace(self, items=self.items[np.argsort(-keys if descending else keys, kind="stable")])

    def write_csv(self, path: Path) -> Anytime[float]:
        """Yields the share that is done. If it is stopped, no file is written."""
        columns = (*self.columns, *self.unshown)
        titles, step = (
            without_formulas(pa.array([column.title for column in columns])).to_pylist(),
            _CELLS_AT_ONCE // len(columns) + 1,
        )
        with atomic_file(path) as stream:
            stream.write(codecs.BOM_UTF8)  # Without it, Excel garbles all but ASCII.
            for start in range(0, len(self.items) or 1, step):
                cells = [_exported(column, self.items[start : start + step]) for column in columns]
                options = pyarrow.csv.WriteOptions(include_header=not start)
                pyarrow.csv.write_csv(pa.Table.from_arrays(cells, titles), stream, options)
                yield start / (len(self.items) or 1)
        yield 1.0


def _exported(column: Column, items: Ints) -> pa.Array:
    values = column.values[items]
    if not column.is_text:
        return pa.array(values, from_pandas=True)
    distinct, places = np.unique(values, return_inverse=True)
    texts = without_formulas(pa.array(list(map(column.spell, distinct)), pa.string()))
    return texts.take(pa.array(places, mask=np.isnan(values)))
