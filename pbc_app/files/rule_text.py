"""A tree or rule list as plain rules, with the conditions on each attribute merged into one."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from learners.models import Model, header_of
from learners.rules import Condition, Rule
from learners.spelling import percent_text
from learners.table import Attribute
from learners.tree import Node, Tree


@dataclass(frozen=True)
class _Region:
    """The values of one attribute that pass. A bound is (cut, whether it lies just above that value)."""

    low: tuple[float, bool] = (-math.inf, False)
    high: tuple[float, bool] = (math.inf, True)
    only: tuple[str, ...] | None = None
    never: tuple[str, ...] = ()
    missing: bool = True

    def narrowed(self, condition: Condition) -> _Region:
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

    def text(self, attribute: Attribute) -> str:
        name = attribute.name
        only = None if self.only is None else [category for category in self.only if category not in self.never]
        if only == [] or self.low >= self.high:
            return f"{name} is missing" if self.missing else "false"
        if only or self.never:
            names = only or self.never
            listed = _quoted(names[0]) if len(names) == 1 else "{" + ", ".join(map(_quoted, names)) + "}"
            signs = ("=", "!=") if len(names) == 1 else ("in", "not in")
            passing = f"{name} {signs[only is None]} {listed}"
        else:
            low = f"{attribute.text(self.low[0])} {'<' if self.low[1] else '<='} " if math.isfinite(self.low[0]) else ""
            high = (
                f" {'<=' if self.high[1] else '<'} {attribute.text(self.high[0])}"
                if math.isfinite(self.high[0])
                else ""
            )
            passing = f"{low}{name}{high}" if low or high else f"{name} is present"
            if low and not high:
                passing = f"{name} {'>' if self.low[1] else '>='} {attribute.text(self.low[0])}"
        return f"({passing} or missing)" if self.missing else passing


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _rules_of(tree: Tree) -> Iterator[Rule]:
    above: list[Node] = []
    for path, node in tree.root.walk():
        above[len(path) :] = [node]
        if not node.children:
            steps = zip(above, path, strict=False)
            yield Rule(tuple(Condition(p.split, branch) for p, branch in steps if p.split), node.label, node.counts)


def _premise(conditions: Iterable[Condition], header: Tree) -> str:
    regions: dict[str, _Region] = {}
    for condition in conditions:
        name = condition.split.attribute
        regions[name] = regions.get(name, _Region()).narrowed(condition)
    return " AND ".join(region.text(header.attribute(name)) for name, region in regions.items())


def rule_text(model: Model) -> str:
    """One rule a line. In a rule list the first that holds decides; of a tree's rules exactly one holds."""
    header, lines = header_of(model), list[str]()
    for rule in _rules_of(model) if isinstance(model, Tree) else model.rules:
        is_later = bool(lines) and not isinstance(model, Tree)
        premise = f"IF {_premise(rule.conditions, header)} THEN" if rule.conditions else ""
        opening = f"ELSE {premise}".strip() if is_later else premise or "ALWAYS"
        right, rows = rule.counts[rule.label], sum(rule.counts)
        score = f"[{right:,} of {rows:,} training rows, {percent_text(right, rows)}]" if rows else "[no training rows]"
        lines.append(f"{opening} {header.target} = {_quoted(header.classes[rule.label])}  {score}")
    return "\n".join(lines) + "\n"
