"""The split that the user is putting together. Every change gives a new draft."""

import bisect
import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, Self

import numpy as np

from learners.arrays import Ints
from learners.errors import InputError
from learners.routing import branches
from learners.table import Table
from learners.tree import Split
from pbc_app.model.segments import Segment

type MissingRoute = int | Literal["own", "largest"]

MOST_OWN_BRANCHES_AT_FIRST = 8


@dataclass(frozen=True, eq=False)
class Draft:
    """Its split points are numbered in drawing order. For categories they are the borders between groups."""

    table: Table
    segment: Segment
    cuts: tuple[float, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    missing: MissingRoute = "largest"
    strict: bool = False

    @classmethod
    def start(cls, table: Table, segment: Segment) -> Self:
        """No cuts, or a branch for each of a few categories; missing values get a branch of their own."""
        few = len(segment.categories) <= MOST_OWN_BRANCHES_AT_FIRST
        groups = tuple((name,) for name in segment.categories) if few else (segment.categories,)
        return cls(table, segment, groups=groups, missing="own" if segment.n_missing else "largest")

    @classmethod
    def at_borders(cls, table: Table, segment: Segment, borders: Sequence[int]) -> Self:
        draft = cls.start(table, segment)
        if not segment.categories:
            return draft.with_cuts(map(segment.cut_at, borders))
        ends = [0, *map(segment.category_starts.index, borders), len(segment.categories)]
        return replace(draft, groups=tuple(segment.categories[first:end] for first, end in pairwise(ends)))

    @classmethod
    def of(cls, table: Table, segment: Segment, split: Split) -> Self:
        own = split.missing == split.n_value_branches
        missing: MissingRoute = "own" if own else "largest" if split.missing_guessed else split.missing
        listed = {name for group in split.groups for name in group}
        unlisted = tuple(name for name in segment.categories if name not in listed)
        other = min(split.other, len(split.groups) - 1)
        groups = tuple(group + unlisted * (branch == other) for branch, group in enumerate(split.groups))
        return cls(table, segment, split.cuts, groups, missing, split.strict)

    @cached_property
    def _counted(self) -> tuple[Split, Ints]:
        apart = Split(self.segment.attribute.name, self.cuts, self.groups, strict=self.strict)
        n_values, segment = apart.n_value_branches, self.segment
        # The rows of a stretch all go the same way, so only its first is sent through the split.
        starts = np.unique([0, *(segment.category_starts or self.borders), segment.n_present, len(segment)])
        taken = branches(replace(apart, missing=n_values), self.table, segment.order[starts[:-1]])
        counts = np.zeros((n_values + 1, len(self.table.classes)), np.int64)
        np.add.at(counts, taken, segment.class_counts(starts, len(self.table.classes)))
        largest = int(counts[:-1].sum(axis=1).argmax())
        missing = n_values if self.missing == "own" else largest if self.missing == "largest" else self.missing
        if missing < n_values:
            counts[missing] += counts[-1]
            counts = counts[:-1]
        guessed = self.missing == "largest" and not self.segment.n_missing
        return replace(apart, missing=missing, other=largest if self.groups else 0, missing_guessed=guessed), counts

    @property
    def split(self) -> Split:
        return self._counted[0]

    @property
    def counts(self) -> Ints:
        """`counts[partition, class]`"""
        return self._counted[1]

    @property
    def is_complete(self) -> bool:
        return self.split.n_branches > 1 and self.segment.n_present > 0

    @cached_property
    def group_of(self) -> dict[str, int]:
        return {name: branch for branch, group in enumerate(self.groups) for name in group}

    @cached_property
    def borders(self) -> list[int]:
        """The position of each split point."""
        names, starts = self.segment.categories, self.segment.category_starts
        if self.groups:
            return [starts[i] for i in range(1, len(names)) if self.group_of[names[i - 1]] != self.group_of[names[i]]]
        return [self.segment.position_of(cut, self.strict) for cut in self.cuts]

    def point_text(self, point: int) -> str:
        return "" if self.groups else self.segment.attribute.text(self.cuts[point])

    def _cut_at(self, border: int) -> float:
        """Between two days in a row the cut is the earlier one, which a strict split would send up."""
        cut = self.segment.cut_at(border)
        return self.segment.value_at(border) if self.strict and cut == self.segment.value_at(border - 1) else cut

    def with_point(self, border: int) -> Self:
        if border in self.borders:
            return self
        if not self.groups:
            return self.with_cuts((*self.cuts, self._cut_at(border)))
        later = self.segment.categories[self.segment.category_starts.index(border) :]
        return self.with_group([name for name in later if self.group_of[name] == self.group_of[later[0]]])

    def without_point(self, point: int) -> Self:
        if not self.groups:
            return self.with_cuts(self.cuts[:point] + self.cuts[point + 1 :])
        border = self.borders[point]
        before, after = (self.groups[self.group_of[self.segment.text_at(p)]] for p in (border - 1, border))
        return self.with_group(before + after)

    def with_point_moved(self, point: int, border: int) -> Self:
        """A point stops short of its neighbours."""
        bounds = (0, *self.borders, len(self.segment))
        if not bounds[point] < border < bounds[point + 2] or border == self.borders[point]:
            return self
        if not self.groups:
            return replace(self, cuts=(*self.cuts[:point], self._cut_at(border), *self.cuts[point + 1 :]))
        old = self.borders[point]
        first, end = (self.segment.category_starts.index(position) for position in sorted((old, border)))
        passed, gaining = self.segment.categories[first:end], self.segment.text_at(old - (border > old))
        return self.with_group(self.groups[self.group_of[gaining]] + passed)

    def with_cuts(self, cuts: Iterable[float]) -> Self:
        ascending, missing = tuple(sorted(set(cuts))), self.missing
        if isinstance(missing, int):
            # Missing values stay with the lowest values of the partition that they were in, or with the top one.
            is_top = missing == len(self.cuts) > 0
            lowest = math.inf if is_top else (-math.inf, *self.cuts)[missing]
            missing = bisect.bisect_right(ascending, lowest)
        return replace(self, cuts=ascending, missing=missing)

    def with_typed_cuts(self, text: str) -> Self:
        """Reads "3, 5, 8". Each cut is kept as typed."""
        attribute = self.segment.attribute
        if re.search(r"\d,\d", text) and attribute.kind == "numeric" and re.search(r",0\d|,\d{3}\b|;|\s", text.strip()):
            raise InputError("Use a point for decimals and no thousands mark, and part cuts by a comma and a space.")
        cuts = []
        for word in filter(None, re.split(r"[,;\s]+", text.replace("−", "-"))):
            try:
                cuts.append(attribute.parse(word))
            except ValueError, OverflowError:
                cuts.append(math.nan)
            if not math.isfinite(cuts[-1]):
                raise InputError(
                    f"{word!r} is not {'a date like 2024-12-31' if attribute.kind == 'date' else 'a number'}."
                )
        return self.with_cuts(cuts)

    def with_group(self, names: Collection[str]) -> Self:
        """Takes these categories out of their groups and makes them one."""
        taken = set(names)
        return self.regrouped([*(tuple(n for n in group if n not in taken) for group in self.groups), tuple(names)])

    def with_own_groups(self, names: Collection[str]) -> Self:
        rest = self.with_group(names).groups
        return self.regrouped([*(g for g in rest if set(g) != set(names)), *((name,) for name in names)])

    def regrouped(self, groups: list[tuple[str, ...]]) -> Self:
        places = {name: place for place, name in enumerate(self.segment.categories)}

        def place(name: str) -> int:
            return places.get(name, len(places))

        ordered = sorted((tuple(sorted(group, key=place)) for group in groups if group), key=lambda g: place(g[0]))
        missing = self.missing
        if isinstance(missing, int):
            companions = set(self.groups[missing])
            missing = max(range(len(ordered)), key=lambda branch: len(companions.intersection(ordered[branch])))
        return replace(self, groups=tuple(ordered), missing=missing)
