"""Each attribute's rows in the order in which they are drawn. A position is a place in that order."""

import bisect
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from learners.arrays import Floats, Ints
from learners.table import Attribute, Table
from pbc_app.model.pixel_kernels import keep_rows, sort_by_key


@dataclass(frozen=True, eq=False)
class Segment:
    """One attribute at one node. A border is the position at which a new value starts."""

    attribute: Attribute
    order: Ints
    column: Floats
    n_present: int
    """Missing values come after these."""
    categories: tuple[str, ...] = ()
    category_starts: tuple[int, ...] = ()
    """Where each of `categories` starts, then where the last one ends."""

    def __len__(self) -> int:
        return len(self.order)

    @property
    def n_missing(self) -> int:
        return len(self.order) - self.n_present

    def value_at(self, position: int) -> float:
        return float(self.column[self.order[position]])

    def text_at(self, position: int) -> str:
        return self.attribute.text(self.value_at(position))

    def position_of(self, cut: float, strict: bool = False) -> int:
        """How many rows come before a cut."""
        search = bisect.bisect_left if strict else bisect.bisect_right
        return search(range(self.n_present), cut, key=self.value_at)

    def tie_around(self, position: int) -> tuple[int, int]:
        """The stretch of rows that share this position's value."""
        if position >= self.n_present:
            return self.n_present, len(self)
        if self.categories:
            after = bisect.bisect_right(self.category_starts, position)
            return self.category_starts[after - 1], self.category_starts[after]
        value = self.value_at(position)
        return self.position_of(value, strict=True), self.position_of(value)

    def nearest_border(self, position: float) -> int | None:
        """The nearest border between two distinct values, if there are any."""
        ends = self.tie_around(max(0, min(int(position), self.n_present - 1)))
        borders = [border for border in ends if 0 < border < self.n_present]
        return min(borders, key=lambda border: abs(border - position), default=None)

    def next_border(self, border: int, direction: int) -> int | None:
        if not 0 <= (position := border if direction > 0 else border - 1) < self.n_present:
            return None
        found = self.tie_around(position)[1 if direction > 0 else 0]
        return found if 0 < found < self.n_present else None

    def cut_at(self, border: int) -> float:
        return self.attribute.cut_between(self.value_at(border - 1), self.value_at(border))


class SortedTable:
    """The training rows in order of each column, with ties in seeded random order."""

    def __init__(self, table: Table, seed: int) -> None:
        self.table = table
        random = np.random.default_rng(seed)
        self.orders = [
            sort_by_key(random.permutation(table.all_rows()), ranks, int(ranks.max()) + 1)[0] for ranks in table.ranks
        ]
        self.labels = table.labels.astype(np.uint16)


class NodeData:
    """The training rows at one node. Its segments filter the table's orders and never sort again."""

    def __init__(self, whole: SortedTable, rows: Ints) -> None:
        self.whole = whole
        self.rows = rows
        self._segments: dict[str, Segment] = {}

    @cached_property
    def _is_here(self) -> Ints:
        is_here = np.zeros(len(self.whole.table), np.uint8)
        is_here[self.rows] = 1
        return is_here

    def segment(self, name: str) -> Segment:
        if name not in self._segments:
            self._segments[name] = self._filter(self.whole.table.column_of(name))
        return self._segments[name]

    def _filter(self, column: int) -> Segment:
        table, order = self.whole.table, self.whole.orders[column]
        if len(self.rows) < len(table):
            kept = np.empty(len(self.rows) + 1, np.uint32)
            keep_rows(order, self._is_here, kept)
            order = kept[:-1]
        attribute, values = table.attributes[column], table.values[column]
        n_present = bisect.bisect_left(order, True, key=lambda row: bool(np.isnan(values[row])))
        if not attribute.has_categories or not n_present:
            return Segment(attribute, order, values, n_present)

        n_classes = len(table.classes)
        cells = values[order[:n_present]].astype(np.int64) * n_classes + table.labels[order[:n_present]]
        counts = np.bincount(cells, minlength=len(attribute.levels) * n_classes).reshape(-1, n_classes)
        sizes = counts.sum(axis=1)
        codes = np.flatnonzero(sizes)
        if attribute.kind == "nominal":
            # By majority class, then by which way the rest leans, so that alike categories are neighbours.
            leaning = counts[codes] @ np.arange(n_classes) / sizes[codes]
            codes = codes[np.lexsort((leaning, counts[codes].argmax(axis=1)))]
            ends = np.cumsum(sizes)
            order = np.concatenate([*(order[ends[c] - sizes[c] : ends[c]] for c in codes), order[n_present:]])
        names = tuple(attribute.levels[code] for code in codes)
        return Segment(attribute, order, values, n_present, names, (0, *np.cumsum(sizes[codes]).tolist()))
