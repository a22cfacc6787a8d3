"""Turns a tree grown on codes into nodes that speak of the table's own values."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from learners.arrays import Records
from learners.bulk import NODES_AT_A_TIME, ROWS_AT_A_TIME, collector_paused
from learners.coding import Sample
from learners.crew import Working
from learners.kernels.describing import SUMMARY, Source, find_ends, list_nodes
from learners.kernels.structures import Growth
from learners.table import Attribute
from learners.tree import Costs, Node, Split, best_labels


def decode(
    sample: Sample, growth: Growth, n_nodes: int, costs: Costs | None = None, first_id: int | None = None
) -> Working[Node]:
    """With `first_id`, the nodes are numbered from there on."""
    summaries, counts = np.zeros(n_nodes, SUMMARY), np.zeros((n_nodes, sample.data.n_classes), np.int64)
    weights = np.zeros(counts.shape)
    summaries = summaries[: list_nodes(sample.data, growth, summaries, counts, weights)]
    values = sample.table.values.view()
    values.setflags(write=False)  # As a frame's may be, so that one compiled form serves all.
    source = Source(values, sample.rows.astype(np.uint32, copy=False), np.array(sample.columns, np.int64))
    # Column by column, so that the one being read stays in the cache.
    parents = summaries["attribute"].astype(np.uint16).argsort(kind="stable")
    while len(parents := parents[find_ends(source, growth.rows, summaries, parents, ROWS_AT_A_TIME) :]):
        yield

    labels = best_labels(weights[: len(summaries)], costs).tolist()
    nodes: list[Any] = [None] * len(summaries)
    with collector_paused():
        for start in reversed(range(0, len(nodes), NODES_AT_A_TIME)):
            batch = slice(start, min(start + NODES_AT_A_TIME, len(nodes)))
            splitter = _Splitter(sample, growth, summaries, batch)
            raw = list(map(tuple, counts[batch].tolist()))
            weighted = [None] * len(raw) if sample.data.unit_weights else list(map(tuple, weights[batch].tolist()))
            for place in reversed(range(len(raw))):
                index = start + place
                split, children = splitter.split(place, nodes) if splitter.n_children[place] else (None, ())
                number = None if first_id is None else first_id + index
                nodes[index] = Node(labels[index], raw[place], split, children, weighted[place], "learned", id=number)
            if start:
                yield
    root: Node = nodes[0]
    return root


class _Splitter:
    """States the splits of one batch of nodes. It keeps lists, as reading an array's cells one by one is slow."""

    def __init__(self, sample: Sample, growth: Growth, summaries: Records, batch: slice) -> None:
        self._sample, self._rows, own = sample, growth.rows, summaries[batch]
        self._attributes = [sample.table.attributes[column] for column in sample.columns]
        self.n_children, self._indices = own["n_children"].tolist(), own["attribute"].tolist()
        first_children = own["first_child"].tolist()
        self._offset, self._first_children = first_children[0], first_children
        below = summaries[self._offset : first_children[-1] + self.n_children[-1]]
        self._starts, self._sizes = below["start"], (below["stop"] - below["start"]).tolist()
        self._lowest, self._highest = below["lowest"].tolist(), below["highest"].tolist()
        self._n_missing = below["n_missing"].tolist()

    def split(self, place: int, nodes: list[Node]) -> tuple[Split, tuple[Node, ...]]:
        """The split that parts the rows as they were parted, and those of `nodes` that are its branches."""
        attribute, child = self._attributes[self._indices[place]], self._first_children[place]
        first, sizes, n_missing = child - self._offset, self._sizes, self._n_missing
        if self.n_children[place] == 2 and not (n_missing[first] or n_missing[first + 1] or attribute.has_categories):
            # Nearly all nodes of a large tree are like this.
            cut = attribute.cut_between(self._highest[first], self._lowest[first + 1])
            larger = int(sizes[first + 1] > sizes[first])
            return Split(attribute.name, (cut,), (), larger, 0, False, True), (nodes[child], nodes[child + 1])

        sides = range(first, first + self.n_children[place])
        present = [side for side in sides if n_missing[side] < sizes[side]]
        order = present + [side for side in sides if n_missing[side] == sizes[side]]
        largest = present.index(max(present, key=sizes.__getitem__))
        missing = next((branch for branch, side in enumerate(order) if n_missing[side]), None)
        guessed, missing = missing is None, largest if missing is None else missing
        children = tuple(nodes[self._offset + side] for side in order)
        if attribute.has_categories:
            groups = self._groups(attribute, present)
            return Split(attribute.name, (), groups, missing, largest, missing_guessed=guessed), children
        cuts = tuple(attribute.cut_between(self._highest[low], self._lowest[high]) for low, high in pairwise(present))
        return Split(attribute.name, cuts, missing=missing, missing_guessed=guessed), children

    def _groups(self, attribute: Attribute, sides: Sequence[int]) -> tuple[tuple[str, ...], ...]:
        levels, lowest, highest = attribute.levels, self._lowest, self._highest
        if attribute.kind == "ordered":
            # Levels that the rows lack go with their neighbours, which is what an order is for.
            starts = [0, *(int(highest[low] + lowest[high]) // 2 + 1 for low, high in pairwise(sides)), None]
            return tuple(levels[start:stop] for start, stop in pairwise(starts))
        return tuple(
            (levels[int(lowest[side])],) if lowest[side] == highest[side] else self._categories(attribute, side)
            for side in sides
        )

    def _categories(self, attribute: Attribute, side: int) -> tuple[str, ...]:
        table, rows = self._sample.table, self._sample.rows[self._rows[self._starts[side] :][: self._sizes[side]]]
        codes = np.unique(table.values[table.column_of(attribute.name)][rows]).tolist()
        return tuple(attribute.levels[int(code)] for code in codes if not math.isnan(code))
