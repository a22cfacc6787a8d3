"""Each attribute's rows in the order in which they are drawn. A position is a place in that order."""

import bisect
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from learners.arrays import Floats, Ints
from learners.ranking import sort_column
from learners.table import Attribute, Table
from pbc_app.model.pixel_kernels import count_stretches, keep_marked

_ROWS_WORTH_A_THREAD = 50_000


def on_all_cores[T, R](work: Callable[[T], R], items: Sequence[T], rows_each: int) -> list[R]:
    if rows_each < _ROWS_WORTH_A_THREAD or len(items) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        return list(pool.map(work, items))


@dataclass(frozen=True, eq=False)
class Segment:
    """One attribute at one node. A border is the position at which a new value starts."""

    attribute: Attribute
    column: Floats
    labels: Ints
    """The class at each position, which is all that drawing needs."""
    find_order: Callable[[], Ints]
    n_present: int
    """Missing values come after these."""
    categories: tuple[str, ...] = ()
    category_starts: tuple[int, ...] = ()
    """Where each of `categories` starts, then where the last one ends."""

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def order(self) -> Ints:
        """The row at each position."""
        return self.find_order()

    @property
    def n_missing(self) -> int:
        return len(self) - self.n_present

    def class_counts(self, starts: Ints, n_classes: int) -> Ints:
        """`[stretch, class]`, between each of `starts` and the next."""
        return _class_counts(self.labels, starts, n_classes)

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
    """The training rows in order of each column, with ties in seeded random order.

    `starts[column]` parts that order into a stretch for each category, or one for all numbers, then the missing values.
    """

    def __init__(self, table: Table, seed: int) -> None:
        self.table = table
        shuffled = np.random.default_rng(seed).permutation(table.all_rows())

        def sort(column: int) -> tuple[Ints, Ints]:
            places, ascending = sort_column(table.values[column].take(shuffled))
            n_present, firsts = int(np.searchsorted(ascending, np.nan)), [0]
            if table.attributes[column].has_categories:
                firsts = np.flatnonzero(np.diff(ascending[:n_present], prepend=-1)).tolist()
            return shuffled.take(places), np.array([*firsts, n_present, len(places)], np.int64)

        self.orders, self.starts = zip(*on_all_cores(sort, range(len(table.values)), len(table)), strict=True)


class NodeData:
    """The training rows at one node. Its segments filter the table's orders and never sort again."""

    def __init__(self, whole: SortedTable, rows: Ints) -> None:
        self.whole = whole
        self.rows = rows
        self._segments: dict[str, Segment] = {}

    @cached_property
    def _marks(self) -> Ints:
        """For each row of the table: zero if it is elsewhere, else one more than its class."""
        table = self.whole.table
        marks = np.zeros(len(table), np.min_scalar_type(len(table.classes)))
        marks[self.rows] = table.labels.take(self.rows) + 1
        return marks

    @cached_property
    def class_counts(self) -> tuple[int, ...]:
        return self.whole.table.class_counts(self.rows)

    def segment(self, name: str) -> Segment:
        return self._segments[name] if name in self._segments else self.segments([name])[0]

    def segments(self, names: Sequence[str]) -> list[Segment]:
        table = self.whole.table
        if columns := [table.column_of(name) for name in names if name not in self._segments]:
            for segment in on_all_cores(partial(self._filter, self._marks), columns, len(table)):
                # Another thread may have been quicker, and segments are told apart by identity.
                self._segments.setdefault(segment.attribute.name, segment)
        return [self._segments[name] for name in names]

    def _filter(self, marks: Ints, column: int) -> Segment:
        table, order, whole_starts = self.whole.table, self.whole.orders[column], self.whole.starts[column]
        attribute, values, n_classes = table.attributes[column], table.values[column], len(table.classes)
        labels, starts = _kept(order, whole_starts, marks, len(self.rows), as_rows=False)
        n_present = int(starts[-2])
        find_order = partial(_marked_rows, order, marks, len(self.rows))
        if not attribute.has_categories or not n_present:
            return Segment(attribute, values, labels, find_order, n_present)

        sizes = np.diff(starts[:-1])
        stretches = np.flatnonzero(sizes)
        if attribute.kind == "nominal":
            counts = _class_counts(labels, np.append(starts[stretches], n_present), n_classes)
            # By majority class, then by which way the rest leans, so that alike categories are neighbours.
            leaning = counts @ np.arange(n_classes) / sizes[stretches]
            stretches = stretches[np.lexsort((leaning, counts.argmax(axis=1)))]
            bounds = starts.tolist()
            pieces = [slice(*bounds[stretch : stretch + 2]) for stretch in (*stretches.tolist(), len(bounds) - 2)]
            labels = _joined(labels, pieces)
            find_order = partial(_marked_rows, order, marks, len(self.rows), pieces)
        codes = values[order[whole_starts[stretches]]].astype(np.int64).tolist()
        names, firsts = tuple(attribute.levels[code] for code in codes), (0, *np.cumsum(sizes[stretches]).tolist())
        return Segment(attribute, values, labels, find_order, n_present, names, firsts)


def _kept(order: Ints, starts: Ints, marks: Ints, n_rows: int, as_rows: bool) -> tuple[Ints, Ints]:
    kept, kept_starts = np.empty(n_rows + 1, order.dtype if as_rows else marks.dtype), np.zeros_like(starts)
    keep_marked(order, starts, marks, np.empty(4096, marks.dtype), as_rows, kept, kept_starts)
    return kept[:-1], kept_starts


def _class_counts(labels: Ints, starts: Ints, n_classes: int) -> Ints:
    counts = np.zeros((len(starts) - 1, n_classes), np.int64)
    count_stretches(labels, starts.astype(np.int64), counts)
    return counts


def _joined(items: Ints, pieces: list[slice]) -> Ints:
    return np.concatenate([items[piece] for piece in pieces])


def _marked_rows(order: Ints, marks: Ints, n_rows: int, pieces: list[slice] | None = None) -> Ints:
    if n_rows < len(order):
        order = _kept(order, np.array([0, len(order)], np.int64), marks, n_rows, as_rows=True)[0]
    return order if pieces is None else _joined(order, pieces)
