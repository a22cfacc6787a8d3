"""The leaf report: each leaf's rule, and how its training rows compare with rows that it has not seen."""

import math
from dataclasses import dataclass, replace

import numpy as np

from learners.arrays import Floats, Ints
from learners.metrics import Tally, wilson_interval
from learners.scoring import amount_text
from learners.tree import Tree
from pbc_app.files.exports.regions import Regions, merged_rules
from pbc_app.files.exports.rule_text import premise
from pbc_app.model.evaluation import Routed, class_column
from pbc_app.model.figure_text import interval_text, share_text
from pbc_app.model.listing import Column, Listing
from pbc_app.model.parts import Part

SMALL_LEAF = 30
_RARE, _DECADES = 0.05, 4


@dataclass(frozen=True, eq=False)
class LeafReport:
    """An item of `listing` is a place in `paths`, which holds the leaves in reading order."""

    tree: Tree
    listing: Listing
    paths: list[tuple[int, ...]]
    n_small: int


class _Rates:
    """What one set of rows shows in each leaf. `labels` names the class whose rate is wanted there."""

    def __init__(self, name: str, tally: Tally, leaves: Ints, labels: Ints) -> None:
        self.name, self.rows = name, tally.counts[leaves].sum(axis=1)
        weights = tally.weights[leaves]
        self.weight = weights.sum(axis=1)
        with np.errstate(invalid="ignore"):
            self.by_class = weights / self.weight[:, None]
        self.rate = self.by_class[np.arange(len(leaves)), labels]
        self.overall = float(np.nansum(self.rate * self.weight) / self.weight.sum())
        self.low, self.high = wilson_interval(self.rate, self.weight, tally.squares[leaves])


def report_leaves(
    tree: Tree, training: Part, validation: Part | None, label: int | None, is_weighted: bool, smallest: int
) -> LeafReport:
    """The rates are those of the class `label` or, if that is None, of each leaf's own."""
    rules, position_of = list(merged_rules(tree)), {node.id: place for place, node in enumerate(tree.root.nodes())}
    ids, own = [leaf.id for _, leaf in rules], np.array([leaf.label for _, leaf in rules])
    leaves, labels = np.array([position_of[i] for i in ids]), own if label is None else np.full(len(own), label)
    seen = _Rates("Training", Routed(tree, training).tally(is_weighted), leaves, labels)
    sets = [seen]
    if validation is not None:
        name = "Validation" if validation.is_held_out_from(tree) else "Validation*"
        sets.append(_Rates(name, Routed(tree, validation).tally(is_weighted), leaves, labels))
    is_weighted = is_weighted and training.table.weights is not None
    subject = ("right" if label is None else tree.classes[label]) + " (weighted)" * is_weighted
    is_logarithmic, places = seen.overall < _RARE, np.arange(len(rules))
    scale = "Each quarter of the bar is a tenfold rate, from 0.01%." if is_logarithmic else "A full bar is 100%."

    def rate_column(rates: _Rates) -> Column:
        bars = np.nan_to_num(1 + np.log10(rates.rate.clip(1e-9)) / _DECADES if is_logarithmic else rates.rate)
        return Column(f"{rates.name}: {subject}", rates.rate, share_text, tip=scale, bars=bars.clip(0, 1))

    with_gaps = {node.split.attribute for node in tree.root.nodes() if node.split and not node.split.missing_guessed}
    columns = [
        Column("Leaf", np.array(ids), str),
        Column("Rule", places, lambda place: _rule_text(rules[place].regions, tree, with_gaps), True),
        class_column("Predicts", own, tree.classes),
        *(Column(f"{rates.name} rows", rates.rows, "{:,}".format) for rates in sets),
        *([Column("Training weight", seen.weight, amount_text)] if is_weighted else []),
        *map(rate_column, sets),
        _interval_column(sets[-1]),
    ]
    if label is not None and seen.overall:
        tip = "The leaf's training rate over that of all rows"
        columns.append(Column("Lift", seen.rate / seen.overall, _times, tip=tip))
    flags = _flags(sets, smallest, [leaf.open for _, leaf in rules])
    tip = f"small: under {smallest} training rows. differs: the training and validation rates are 95% apart."
    columns += [Column.of_texts("Flags", flags, tip), Column.of_texts("Note", [leaf.note for _, leaf in rules])]
    unshown = [
        Column(f"{rates.name}: {'weighted ' * is_weighted}share of {name}", rates.by_class[:, place], share_text)
        for rates in sets
        for place, name in enumerate(tree.classes)
    ]
    paths = [path for path, node in tree.root.walk() if not node.children]
    return LeafReport(tree, Listing(columns, places, unshown), paths, int((seen.rows < smallest).sum()))


def _rule_text(regions: Regions, tree: Tree, with_gaps: set[str]) -> str:
    """As in the tree's picture, missing values are named only where the rows or the user decided their way."""
    named = {name: region if name in with_gaps else replace(region, missing=False) for name, region in regions.items()}
    return premise(named, tree) or "any row"


def _times(lift: float) -> str:
    return "–" if math.isnan(lift) else f"{lift:.2f}×"


def _interval_column(rates: _Rates) -> Column:
    def spell(place: int) -> str:
        return interval_text(rates.low[place], rates.high[place])

    def sort_keys(places: Ints) -> Floats:
        return rates.low[places]

    tip = f"Of the {rates.name.lower()} rate"
    return Column(
        "95% interval", np.arange(len(rates.rows)), spell, True, tip, sort_keys=sort_keys, longest="<0.01% to 99.99%"
    )


def _flags(sets: list[_Rates], smallest: int, are_open: list[bool]) -> list[str]:
    seen, unseen = sets[0], sets[-1]
    # Newcombe's interval for the difference of two rates, from their Wilson intervals.
    gap = seen.rate - unseen.rate
    is_lower = gap > np.hypot(seen.rate - seen.low, unseen.high - unseen.rate)
    is_higher = -gap > np.hypot(seen.high - seen.rate, unseen.rate - unseen.low)
    marks = {"small": seen.rows < smallest, "differs": is_lower | is_higher, "open": np.array(are_open)}
    return [", ".join(flag for flag, holds in marks.items() if holds[place]) for place in range(len(are_open))]
