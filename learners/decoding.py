"""Turns a tree grown on codes into nodes that speak of the table's own values."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from learners.coding import Sample
from learners.kernels.describing import SUMMARY, Source, describe
from learners.kernels.structures import Growth
from learners.tree import Costs, Node, Split, best_labels, fold_up


def decode(sample: Sample, growth: Growth, n_nodes: int, costs: Costs | None = None) -> Node:
    summaries = np.zeros(n_nodes, SUMMARY)
    counts = np.zeros((n_nodes, sample.data.n_classes), np.int64)
    weights = np.zeros(counts.shape)
    source = Source(sample.table.values, sample.rows.astype(np.uint32, copy=False), np.array(sample.columns, np.int64))
    n_listed = describe(sample.data, source, growth, summaries, counts, weights)
    grown = growth.nodes[summaries["position"][:n_listed]]
    labels = best_labels(weights[:n_listed], costs).tolist()
    spans = grown[["start", "stop"]].tolist()
    sides = summaries[:n_listed].tolist()
    attributes, n_children = grown["attribute"].tolist(), grown["n_children"].tolist()
    first_children = (np.cumsum(grown["n_children"]) - grown["n_children"] + 1).tolist()
    raw, weighted = (counts[:n_listed].tolist(), None if sample.data.unit_weights else weights[:n_listed].tolist())

    def node(index: int, children: tuple[Node, ...]) -> Node:
        split = None
        if children:
            branches = slice(first_children[index], first_children[index] + len(children))
            column = sample.columns[attributes[index]]
            split, order = _split(sample, growth, column, spans[branches], sides[branches])
            children = tuple(children[branch] for branch in order)
        return Node(
            labels[index], tuple(raw[index]), split, children, tuple(weighted[index]) if weighted else None, "learned"
        )

    return fold_up(n_children, node)[0]


def _split(
    sample: Sample, growth: Growth, column: int, spans: Sequence[tuple[int, int]], sides: Sequence[tuple[int, ...]]
) -> tuple[Split, list[int]]:
    """The split that parts the rows as they were parted, and the order in which it takes those branches."""
    attribute, values = sample.table.attributes[column], sample.table.values[column]
    order = [branch for branch, side in enumerate(sides) if side[1] >= 0]
    ends = [(values[sample.rows[sides[branch][1]]], values[sample.rows[sides[branch][2]]]) for branch in order]
    sizes = [spans[branch][1] - spans[branch][0] for branch in order]
    largest = sizes.index(max(sizes))
    order += [branch for branch, side in enumerate(sides) if side[1] < 0]
    missing = next((place for place, branch in enumerate(order) if sides[branch][3]), None)
    guessed, missing = missing is None, largest if missing is None else missing

    if not attribute.has_categories:
        cuts = tuple(attribute.cut_between(low[1], high[0]) for low, high in pairwise(ends))
        return Split(attribute.name, cuts, missing=missing, missing_guessed=guessed), order
    if attribute.kind == "ordered":
        # Levels that the rows lack go with their neighbours, which is what an order is for.
        starts = [0, *(int(low[1] + high[0]) // 2 + 1 for low, high in pairwise(ends)), None]
        groups = [attribute.levels[start:stop] for start, stop in pairwise(starts)]
    else:
        groups = []
        for branch, (lowest, highest) in zip(order, ends, strict=False):
            codes = (
                [lowest] if lowest == highest else np.unique(values[sample.rows[growth.rows[slice(*spans[branch])]]])
            )
            groups.append(tuple(attribute.levels[int(code)] for code in codes if not np.isnan(code)))
    return Split(attribute.name, groups=tuple(groups), other=largest, missing=missing, missing_guessed=guessed), order
