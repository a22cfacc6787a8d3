"""Finds a node's best cut on each attribute whose order is kept, without scoring every cut.

The order is taken in blocks. Class weights alone show that most blocks hold no cut as good as one already seen. In
the others, a running sum finds the cuts that come near it. Only those are scored in full, by the code that scores
tallied attributes, so the cut found is the very same.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from learners.arrays import Ints, Records
from learners.kernels.atomics import stopped
from learners.kernels.gains import CUT, CUT_MISSING_FIRST, add_two_way, pack_test
from learners.kernels.impurity import impurity, term, x_log_x
from learners.kernels.jit import inlined, routine
from learners.kernels.orders import Orders, row_of
from learners.kernels.structures import GAIN, GINI, Census, Coded, Limits, Tally
from learners.kernels.tallies import own_code

_SLACK = 1e-9
"""More than rounding takes from a bound or a running sum, for each unit of weight."""
_MOST_CLASSES_COUNTED_APART = 8
_FEWEST_BOUNDED_ROWS = 32
_TOTALS, _FIRST_BLOCK = 0, 2
"""Lines of `_Sweep.sums`. A block's line holds the class weights that come before it."""


class _Sweep(NamedTuple):
    """One attribute's `entries` at a node. The last `n_missing_first` of them join the first branch of every cut."""

    entries: Ints
    attribute: int
    n_missing_first: int
    entropy: float
    criterion: int
    sums: Records


@inlined
def _code_at(data: Coded, orders: Orders, sweep: _Sweep, place: int) -> int:
    return own_code(data, row_of(orders, sweep.entries[np.uint64(place)]), sweep.attribute)


@inlined
def _slot_of(orders: Orders, entry: int, tally: Tally) -> Any:
    return tally.class_slots[np.uint64(entry >> orders.row_bits)]


@inlined
def _weight_of(data: Coded, orders: Orders, sweep: _Sweep, entry: int) -> Any:
    return sweep.sums.dtype.type(1 if data.unit_weights else data.weights[row_of(orders, entry)])


@inlined
def _add_up(data: Coded, orders: Orders, census: Census, sweep: _Sweep, entries: Ints, line: int, tally: Tally) -> None:
    """The next line of sums becomes this one plus the class weights of `entries`."""
    before, after = sweep.sums[np.uint64(line)], sweep.sums[np.uint64(line + 1)]
    if data.unit_weights and census.n_classes <= _MOST_CLASSES_COUNTED_APART:
        # A pass for each class is faster than one for all, as the processor compares many entries at a time.
        counted, last = 0, np.uint64(census.n_classes - 1)
        for slot in range(last):
            end, count = np.uint32((orders.slot_labels[slot] + 1) << orders.row_bits), np.uint32(0)
            for index in range(np.uint64(len(entries))):
                count = np.uint32(count + (entries[index] < end))
            after[slot], counted = before[slot] + (count - counted), int(count)
        after[last] = before[last] + (len(entries) - counted)
        return
    for slot in range(np.uint64(census.n_classes)):
        after[slot] = before[slot]
    for entry in entries:
        after[_slot_of(orders, entry, tally)] += _weight_of(data, orders, sweep, entry)


@inlined
def _most_gain(data: Coded, census: Census, sweep: _Sweep, line: int) -> float:
    """No cut in that line's block gains more, in entropy or in Gini impurity, which never falls by more.

    A gain sums each class's divergence from the share of all rows that go left. Any other share gives a greater sum,
    and with that share fixed each class's part is convex, so it is greatest at one of the block's ends.
    """
    before, after, totals = sweep.sums[np.uint64(line)], sweep.sums[np.uint64(line + 1)], sweep.sums[_TOTALS]
    twice_left = number = sweep.sums.dtype.type(0)
    for slot in range(np.uint64(census.n_classes)):
        twice_left, number = twice_left + before[slot] + after[slot], number + totals[slot]
    left = twice_left // 2
    right = number - left
    if left <= 0 or right <= 0:
        return math.inf
    log_right = x_log_x(data, right) / right
    log_odds = x_log_x(data, left) / left - log_right
    most = sweep.entropy - census.weight * (log_right - _SLACK)
    for slot in range(np.uint64(census.n_classes)):
        total, low, high = totals[slot], before[slot], after[slot]
        at_low = x_log_x(data, low) + x_log_x(data, total - low) - low * log_odds
        most += max(at_low, x_log_x(data, high) + x_log_x(data, total - high) - high * log_odds)
    return float(most)


@inlined
def _gain_after(
    data: Coded, limits: Limits, orders: Orders, census: Census, sweep: _Sweep, place: int, line: int, tally: Tally
) -> float:
    """Scores into `tally.tests[0]` the cut after `place`, with that line before it; -1 if there is no such cut."""
    code = _code_at(data, orders, sweep, place)
    if code == _code_at(data, orders, sweep, place + 1):
        return -1.0
    for slot in range(np.uint64(census.n_classes)):
        tally.left[slot] = sweep.sums[np.uint64(line), slot]
    test = pack_test(CUT_MISSING_FIRST if sweep.n_missing_first else CUT, code)
    is_allowed = add_two_way(data, limits, census, tally, 0, test, sweep.n_missing_first + place + 1)
    return float(tally.tests[0]["gain"]) if is_allowed else -1.0


@inlined
def _search_block(
    data: Coded,
    limits: Limits,
    orders: Orders,
    census: Census,
    sweep: _Sweep,
    block: tuple[int, int, int],
    bar: float,
    tally: Tally,
) -> float:
    """Improves `tally.best` by the cuts in `block`, and uses up its line. Returns the bar, raised to any gain found."""
    (line, start, stop), criterion, best = block, sweep.criterion, tally.best[sweep.attribute]
    lefts, totals = sweep.sums[np.uint64(line)], sweep.sums[_TOTALS]
    weight, whole, left_terms, right_terms = sweep.sums.dtype.type(0), sweep.sums.dtype.type(census.weight), 0.0, 0.0
    for slot in range(np.uint64(census.n_classes)):
        weight += lefts[slot]
        left_terms += term(data, criterion, lefts[slot])
        right_terms += term(data, criterion, totals[slot] - lefts[slot])
    most_remaining = census.impurity + _SLACK * census.weight - bar
    next_slot = _slot_of(orders, sweep.entries[np.uint64(start)], tally)
    for place in range(start, stop):
        # Read a turn ahead, so that the write below never waits for it.
        slot, next_slot = next_slot, _slot_of(orders, sweep.entries[np.uint64(place + 1)], tally)
        step = _weight_of(data, orders, sweep, sweep.entries[np.uint64(place)])
        left, right = lefts[slot], totals[slot] - lefts[slot]
        lefts[slot], weight = left + step, weight + step
        left_terms += term(data, criterion, left + step) - term(data, criterion, left)
        right_terms += term(data, criterion, right - step) - term(data, criterion, right)
        remaining = impurity(data, criterion, weight, left_terms)
        if remaining + impurity(data, criterion, whole - weight, right_terms) > most_remaining:
            continue
        if _gain_after(data, limits, orders, census, sweep, place, line, tally) > best["gain"]:
            found = tally.tests[0]
            best["test"], best["gain"], best["spread"] = found["test"], found["gain"], found["spread"]
            bar = max(bar, best["gain"])
            most_remaining = census.impurity + _SLACK * census.weight - bar
    return bar


@inlined
def _search(
    data: Coded, limits: Limits, orders: Orders, census: Census, sweep: _Sweep, bar: float, tally: Tally
) -> float:
    """Improves `tally.best` by the cuts that reach `bar`; returns the bar, raised to any gain found."""
    entries, sums, bounds = sweep.entries, sweep.sums, orders.bounds
    n_places = len(entries) - sweep.n_missing_first - 1
    for slot in range(np.uint64(census.n_classes)):
        sums[_TOTALS, slot], sums[_FIRST_BLOCK - 1, slot], sums[_FIRST_BLOCK, slot] = tally.totals[slot], 0, 0
    if sweep.n_missing_first:
        _add_up(data, orders, census, sweep, entries[n_places + 1 :], _FIRST_BLOCK - 1, tally)
    size, bounds[_FIRST_BLOCK] = _FEWEST_BOUNDED_ROWS, math.inf
    if n_places > size:
        # With blocks of this size, a bound is equally close at a large node and a small one.
        size = (int(math.sqrt(len(entries))) | 7) + 1
        for line, start in enumerate(range(0, n_places, size), _FIRST_BLOCK):
            _add_up(data, orders, census, sweep, entries[start : min(start + size, n_places)], line, tally)
        end = line + 1
        for line in range(_FIRST_BLOCK, end):
            bounds[line] = _most_gain(data, census, sweep, line)
        line = _FIRST_BLOCK + int(bounds[_FIRST_BLOCK:end].argmax())
        if bounds[line] >= bar:
            # Where gains rise from block to block, this spares searching all but the last few.
            place = min((line - _FIRST_BLOCK + 1) * size, n_places) - 1
            bar = max(bar, _gain_after(data, limits, orders, census, sweep, place, line + 1, tally))
    line, start = _FIRST_BLOCK, 0
    while start < n_places:
        stop = min(start + size, n_places)
        if bounds[line] >= bar and _code_at(data, orders, sweep, start) != _code_at(data, orders, sweep, stop):
            bar = _search_block(data, limits, orders, census, sweep, (line, start, stop), bar, tally)
        line, start = line + 1, stop
    return bar


@inlined
def _count_missing(data: Coded, orders: Orders, entries: Ints, attribute: int) -> int:
    missing_code, end = data.attributes[attribute]["missing_code"], len(entries)
    while missing_code >= 0 and end and own_code(data, row_of(orders, entries[end - 1]), attribute) == missing_code:
        end -= 1
    return len(entries) - end


@routine
def sweep_attributes(
    data: Coded,
    limits: Limits,
    orders: Orders,
    census: Census,
    greatest: float,
    only_winners: bool,
    tally: Tally,
    control: Ints,
) -> float:
    """Completes `tally.best`, and returns the new `greatest` gain. With `only_winners`, others may lack their best."""
    if not len(orders.entries):
        return greatest
    for label in range(data.n_classes):
        orders.slot_labels[tally.class_slots[label]] = label
    entropy = x_log_x(data, census.weight)
    for slot in range(census.n_classes):
        entropy -= x_log_x(data, tally.totals[slot])
    for attribute, lane in enumerate(orders.lanes):
        if lane < 0:
            continue
        if stopped(control):
            return -1.0
        entries = orders.entries[lane, census.start : census.stop]
        n_missing = _count_missing(data, orders, entries, attribute)
        tally.best[attribute]["gain"], bar = -1.0, greatest if only_winners else -1.0
        for side in range(1 + (n_missing > 0)):
            # The commonest case gets code of its own from the compiler, on whole numbers and with no choices left.
            if data.unit_weights and len(data.x_log_x) and limits.criterion != GINI:
                counting = _Sweep(entries, attribute, side * n_missing, entropy, GAIN, orders.counts)
                bar = _search(data, limits, orders, census, counting, bar, tally)
            else:
                weighing = _Sweep(entries, attribute, side * n_missing, entropy, limits.criterion, orders.weights)
                bar = _search(data, limits, orders, census, weighing, bar, tally)
        greatest = max(greatest, tally.best[attribute]["gain"])
    return greatest
