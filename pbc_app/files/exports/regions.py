"""A model as rules, with the conditions on each attribute merged into one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from learners.models import Model
from learners.rules import Condition
from learners.tree import Node, Tree


@dataclass(frozen=True)
class Region:
    """The values of one attribute that pass. A bound is (cut, whether it lies just above that value)."""

    low: tuple[float, bool] = (-math.inf, False)
    high: tuple[float, bool] = (math.inf, True)
    only: tuple[str, ...] | None = None
    never: tuple[str, ...] = ()
    missing: bool = True

    def narrowed(self, condition: Condition) -> Region:
        split, branch = condition
        region = replace(self, missing=self.missing and branch == split.missing)
        if split.groups and branch == split.other:
            others = (name for b, group in enumerate(split.groups) if b != branch for name in group)
            return replace(region, never=tuple(dict.fromkeys((*self.never, *others))))
        if split.groups or branch == split.n_value_branches:
            group = (*split.groups, ())[branch] if split.groups else ()
            return replace(region, only=tuple(name for name in group if self.only is None or name in self.only))
        low, high = (self.low, *((cut, not split.strict) for cut in split.cuts), self.high)[branch : branch + 2]
        return replace(region, low=max(low, self.low), high=min(high, self.high))

    @property
    def categories(self) -> tuple[str, ...]:
        """Those that pass or, if `only` is None, those that do not."""
        return self.never if self.only is None else tuple(name for name in self.only if name not in self.never)

    @property
    def has_values(self) -> bool:
        return self.low < self.high and (self.only is None or bool(self.categories))

    @property
    def comparisons(self) -> list[tuple[str, float]]:
        """Each sign and cut that a value must meet, the lower first."""
        ends = ((">" if self.low[1] else ">=", self.low[0]), ("<=" if self.high[1] else "<", self.high[0]))
        return [(sign, cut) for sign, cut in ends if math.isfinite(cut)]


type Regions = dict[str, Region]


class MergedRule(NamedTuple):
    regions: Regions
    leaf: Node


def _narrowed(regions: Regions, condition: Condition) -> Regions:
    name = condition.split.attribute
    return regions | {name: regions.get(name, Region()).narrowed(condition)}


def merged_rules(model: Model) -> Iterator[MergedRule]:
    """In reading order. The first that holds decides, and the last takes every row that no other does."""
    if isinstance(model, Tree):
        yield from _paths(model.root)
        return
    for number, rule in enumerate(model.rules, start=1):
        regions: Regions = {}
        for condition in rule.conditions:
            regions = _narrowed(regions, condition)
        yield MergedRule(regions, Node(rule.label, rule.counts, id=number))


def _paths(root: Node) -> Iterator[MergedRule]:
    stack: list[tuple[Regions, Node]] = [({}, root)]
    while stack:
        regions, node = stack.pop()
        if node.split is None:
            yield MergedRule(regions, node)
            continue
        for branch in reversed(range(len(node.children))):
            stack.append((_narrowed(regions, Condition(node.split, branch)), node.children[branch]))
