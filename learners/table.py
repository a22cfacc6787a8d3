"""The table that trees are built on and applied to."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Literal, Self

import numpy as np

from learners.arrays import Floats, Ints
from learners.crew import Crew, Working, finish
from learners.errors import InputError
from learners.ranking import rank_columns
from learners.spelling import date_seconds, date_text, number_text, short_cut, short_date_cut

type Kind = Literal["numeric", "nominal", "ordered", "date"]

UNKNOWN_CLASS = -1
_CELLS_AT_A_TIME = 100_000


@dataclass(frozen=True)
class Attribute:
    """A column. A category is stored as its position in `levels`, a date as seconds since 1970."""

    name: str
    kind: Kind = "numeric"
    levels: tuple[str, ...] = ()
    missing_values: tuple[float | str, ...] = ()
    aliases: frozendict[str, str] = frozendict()

    @property
    def has_categories(self) -> bool:
        return self.kind in ("nominal", "ordered")

    @cached_property
    def level_codes(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    def text(self, value: float) -> str:
        if np.isnan(value):
            return "missing"
        if self.has_categories:
            return self.levels[int(value)]
        return date_text(value) if self.kind == "date" else number_text(value)

    def parse(self, text: str) -> float:
        """The number or ISO 8601 date that `text` spells; raises ValueError otherwise."""
        return date_seconds(datetime.fromisoformat(text)) if self.kind == "date" else float(text)

    def cut_between(self, low: float, high: float) -> float:
        return (short_date_cut if self.kind == "date" else short_cut)(float(low), float(high))


@dataclass(frozen=True, eq=False)
class Table:
    """Rows with a class each. `values[column, row]` is float64, with NaN for missing."""

    attributes: tuple[Attribute, ...]
    values: Floats
    labels: Ints
    classes: tuple[str, ...]
    target: str = "class"
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {attribute.name: column for column, attribute in enumerate(self.attributes)}

    def column_of(self, name: str) -> int:
        if name not in self._columns:
            raise InputError(f"The data has no column named {name!r}.")
        return self._columns[name]

    def attribute(self, name: str) -> Attribute:
        return self.attributes[self.column_of(name)]

    def all_rows(self) -> Ints:
        return np.arange(len(self), dtype=np.uint32)

    def take(self, rows: Ints) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, values=self.values.take(rows, axis=1), labels=self.labels[rows], weights=weights)

    def with_weights(self, weights: Floats) -> Self:
        """Drops rows of weight zero. Whole weights count as repeated rows; others are scaled to a mean of one."""
        table, weights = self.take(np.flatnonzero(weights)), weights[weights > 0]
        return replace(table, weights=weights / weights.mean() if (weights % 1).any() else weights)

    def balancing_weights(self) -> tuple[float, ...]:
        """Class weights under which every class that is present weighs the same, and a row one on average."""
        sizes = np.bincount(self.labels, self.weights, len(self.classes))
        weights = np.where(sizes, sizes.sum() / np.count_nonzero(sizes) / np.where(sizes, sizes, 1), 1)
        # A trace more for larger classes settles the tie that the root would otherwise have.
        return tuple((weights * (1 + 1e-9 * sizes / sizes.sum())).tolist())

    def weighted_by_class(self, class_weights: tuple[float, ...] | None) -> Self:
        if class_weights is None:
            return self
        weights = np.array(class_weights)[self.labels]
        weighted = replace(self, weights=weights if self.weights is None else weights * self.weights)
        # Neither depends on weights, and both are slow to make.
        vars(weighted).update({name: vars(self)[name] for name in ("ranks", "fingerprint") if name in vars(self)})
        return weighted

    def class_counts(self, rows: Ints) -> tuple[int, ...]:
        return tuple(np.bincount(self.labels.take(rows), minlength=len(self.classes)).tolist())

    @cached_property
    def ranks(self) -> Ints:
        """Each value's place among its column's distinct values, missing last: the only sort of a column."""
        with Crew(-1) as crew:
            return finish(self.ranking(crew))

    @property
    def is_ranked(self) -> bool:
        return "ranks" in vars(self)

    def ranking(self, crew: Crew) -> Working[Ints]:
        """`ranks`, made if need be on the threads of `crew`."""
        if not self.is_ranked:
            ranks = np.empty(self.values.shape, np.uint32)
            width = max(1, _CELLS_AT_A_TIME // max(1, len(self)))
            blocks = [slice(first, first + width) for first in range(0, len(ranks), width)]
            yield from crew.map(
                lambda block, *_: rank_columns(self.values[block], ranks[block]), blocks, len(blocks) < 2
            )
            vars(self)["ranks"] = ranks
        return self.ranks

    @cached_property
    def fingerprint(self) -> str:
        """A hash that tells these very rows from any others. Making it leaves other threads free."""
        digest = hashlib.sha256(repr(([a.name for a in self.attributes], self.classes)).encode())
        for column in self.values:
            digest.update(np.ascontiguousarray(column))
        digest.update(np.ascontiguousarray(self.labels, "<i4"))
        return digest.hexdigest()
