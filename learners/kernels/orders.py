"""Keeps a growing tree's rows sorted by each attribute with many values, so that no node sorts or tallies those."""

import itertools
import math
from typing import NamedTuple, Self

import numpy as np

from learners.arrays import Floats, Ints
from learners.kernels.atomics import stopped
from learners.kernels.jit import inlined, kernel, routine
from learners.kernels.structures import BY_CUT, MOST_DENSE_CODES, Coded, Growth, Tally
from learners.kernels.tallies import eight_from, own_code

_ALWAYS_TALLIED_CODES, _TALLIED_ROWS_PER_CODE = 64, 64


class Orders(NamedTuple):
    """`entries[lanes[attribute], start:stop]` are a node's rows by ascending code; the lane is -1 if none is kept.

    An entry holds the row in its lowest `row_bits` bits and the class above them, which spares a scattered read.
    """

    entries: Ints
    lanes: Ints
    row_bits: int
    most_tallied: int
    """Up to this many codes, tallying an attribute at each node costs less than keeping its order."""
    marks: Ints
    """From here on, one thread's scratch space."""
    row_numbers: Ints
    slot_labels: Ints
    counts: Ints
    weights: Floats
    bounds: Floats

    @classmethod
    def for_data(cls, data: Coded) -> Self:
        """Each lane is yet to be filled by `sort_rows`."""
        n_rows = len(data.labels)
        row_bits = (n_rows - 1).bit_length()
        most_tallied = min(max(_ALWAYS_TALLIED_CODES, n_rows // _TALLIED_ROWS_PER_CODE), MOST_DENSE_CODES)
        fits, lanes = data.n_classes << row_bits <= 2**32, itertools.count()
        kept = [fits and form == BY_CUT and n_codes > most_tallied for n_codes, _, form in data.attributes.tolist()]
        lane_of = np.array([next(lanes) if is_kept else -1 for is_kept in kept], np.int64)
        return cls(np.empty((sum(kept), n_rows), np.uint32), lane_of, row_bits, most_tallied, *_scratch(data))

    def for_another_thread(self, data: Coded) -> Self:
        return type(self)(self.entries, self.lanes, self.row_bits, self.most_tallied, *_scratch(data))

    def attributes(self) -> list[int]:
        return [attribute for attribute, lane in enumerate(self.lanes.tolist()) if lane >= 0]

    def take(self, rows: Ints, start: int) -> Self:
        """The orders for `Coded.take(rows)`, where those are the rows of a node that begins at `start`."""
        entries = np.empty((len(self.entries), len(rows)), np.uint32)
        _renumber(self, rows, start, entries)
        return self._replace(entries=entries)


def _scratch(data: Coded) -> tuple[Ints, Ints, Ints, Ints, Floats, Floats]:
    n_rows, n_lines = len(data.labels), math.isqrt(len(data.labels)) + 5
    sums = np.empty((n_lines, data.n_classes))
    by_row = np.empty(n_rows, np.uint8), np.empty(n_rows, np.uint32)
    return *by_row, np.empty(data.n_classes + 1, np.int64), sums.view(np.int64), sums, np.empty(n_lines)


@inlined
def row_of(orders: Orders, entry: int) -> int:
    return int(np.uint32(entry & ((1 << orders.row_bits) - 1)))


@kernel
def sort_rows(data: Coded, attribute: int, orders: Orders, tally: Tally) -> None:
    """A counting sort."""
    codes, starts = tally.spare_rows, tally.order
    entries, n_codes = orders.entries[orders.lanes[attribute]], np.uint64(data.attributes[attribute]["n_codes"])
    for code in range(n_codes):
        starts[code] = 0
    for row in range(np.uint64(len(entries))):
        codes[row] = own_code(data, row, attribute)
    for code in codes:
        starts[code] += 1
    start = 0
    for code in range(n_codes):
        starts[code], start = start, start + starts[code]
    for row in range(np.uint64(len(entries))):
        place = starts[codes[row]]
        starts[codes[row]], codes[row] = place + 1, place
    for row in range(np.uint64(len(entries))):
        entries[codes[row]] = np.uint32(row) | data.labels[row] << orders.row_bits


@kernel
def _renumber(orders: Orders, rows: Ints, start: int, entries: Ints) -> None:
    for place, row in enumerate(rows):
        orders.row_numbers[row] = place
    for lane in range(len(entries)):
        old, new = orders.entries[lane, start:], entries[lane]
        for index in range(np.uint64(len(rows))):
            row = row_of(orders, old[index])
            new[index] = old[index] - row + orders.row_numbers[row]


@routine
def share_out(orders: Orders, growth: Growth, position: int, tally: Tally, control: Ints) -> None:
    """Parts each order among the children of a node that was just split."""
    if not len(orders.entries):
        return
    if growth.nodes[position]["n_children"] == 2:
        _share_in_two(orders, growth, position, tally, control)
    else:
        _share_in_many(orders, growth, position, tally, control)


@inlined
def _share_in_two(orders: Orders, growth: Growth, position: int, tally: Tally, control: Ints) -> None:
    node, marks, spare = growth.nodes[position], orders.marks, tally.spare_rows
    start, middle, stop = node["start"], growth.nodes[node["first_child"]]["stop"], node["stop"]
    for row in growth.rows[start:middle]:
        marks[row] = 0
    for row in growth.rows[middle:stop]:
        marks[row] = 1
    for lane in range(len(orders.entries)):
        if stopped(control):
            return
        entries, n_later = orders.entries[lane, start:stop], np.uint64(0)
        # Eight are read before any is written, so that no read waits to learn where a write goes.
        n_grouped = len(entries) & -8
        for first in range(0, n_grouped, 8):
            group, index, sides = eight_from(entries, first), np.uint64(first), np.uint64(0)
            for place in range(8):
                sides |= np.uint64(marks[row_of(orders, group[place])]) << np.uint64(place)
            for entry in group:
                entries[index - n_later] = spare[n_later] = entry
                index, n_later, sides = index + np.uint64(1), n_later + (sides & np.uint64(1)), sides >> np.uint64(1)
        for last in range(np.uint64(n_grouped), np.uint64(len(entries))):
            entry = entries[last]
            entries[last - n_later] = spare[n_later] = entry
            n_later += marks[row_of(orders, entry)]
        later = entries[middle - start :]
        for moved in range(n_later):
            later[moved] = spare[moved]


@inlined
def _share_in_many(orders: Orders, growth: Growth, position: int, tally: Tally, control: Ints) -> None:
    node, ends, branches = growth.nodes[position], tally.order, orders.row_numbers
    children = growth.nodes[node["first_child"] : node["first_child"] + node["n_children"]]
    for branch, child in enumerate(children):
        for row in growth.rows[child["start"] : child["stop"]]:
            branches[row] = branch
    for lane in range(len(orders.entries)):
        if stopped(control):
            return
        entries = orders.entries[lane]
        for branch, child in enumerate(children):
            ends[branch] = child["start"]
        for index, entry in enumerate(entries[node["start"] : node["stop"]]):
            tally.spare_rows[np.uint64(index)] = entry
        for entry in tally.spare_rows[: node["stop"] - node["start"]]:
            taken = branches[row_of(orders, entry)]
            entries[ends[taken]] = entry
            ends[taken] += 1
