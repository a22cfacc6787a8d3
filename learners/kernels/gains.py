"""Lists the ways to split a node on an attribute, each with its gain."""

import numpy as np

from learners.arrays import Ints
from learners.kernels.atomics import stopped
from learners.kernels.impurity import impurity, term, x_log_x
from learners.kernels.jit import inlined, routine
from learners.kernels.orders import Orders
from learners.kernels.structures import (
    BY_CATEGORY,
    BY_CUT,
    GAIN,
    GAIN_RATIO,
    MOST_DENSE_CODES,
    MOST_EXHAUSTIVE_CATEGORIES,
    Census,
    Coded,
    Limits,
    Lines,
    Tally,
)
from learners.kernels.tallies import (
    cell,
    line_code,
    line_rows,
    order_by_code,
    order_by_share,
    tally_dense,
    tally_flags,
    tally_sparse,
)

EACH_CATEGORY, CUT, CUT_MISSING_FIRST, SUBSET, SHARE_OF_CLASS = range(5)
"""Kinds of test. SHARE_OF_CLASS + slot takes the categories in order of that class's share."""


@inlined
def pack_test(kind: int, key: int) -> int:
    """`key` is the last code that goes to the first branch or, for SUBSET, a mask over the node's codes."""
    return kind << 32 | key


@inlined
def unpack_test(test: int) -> tuple[int, int]:
    return test >> 32, test & 0xFFFFFFFF


@inlined
def add_two_way(data: Coded, limits: Limits, census: Census, tally: Tally, n_tests: int, test: int, rows: float) -> int:
    """Adds the test whose first branch has `rows` rows, with the class weights in `tally.left`."""
    if limits.min_rows > 1 and min(rows, census.stop - census.start - rows) < limits.min_rows:
        return n_tests
    weight, left_terms, right_terms = 0.0, 0.0, 0.0
    for slot in range(np.uint64(census.n_classes)):
        left = tally.left[slot]
        weight += left
        left_terms += term(data, limits.criterion, left)
        right_terms += term(data, limits.criterion, tally.totals[slot] - left)
    remaining = impurity(data, limits.criterion, weight, left_terms)
    remaining += impurity(data, limits.criterion, census.weight - weight, right_terms)
    entry = tally.tests[np.uint64(n_tests)]
    entry["test"], entry["gain"] = test, max(census.impurity - remaining, 0.0)
    if limits.criterion == GAIN_RATIO:
        parts = x_log_x(data, weight) + x_log_x(data, census.weight - weight)
        entry["spread"] = x_log_x(data, census.weight) - parts
    return n_tests + 1


@inlined
def _move_left(tally: Tally, census: Census, lines: Lines, line: int) -> float:
    """Adds a line to the first branch; returns its rows."""
    weight = 0.0
    for slot in range(census.n_classes):
        weight += cell(tally, census, lines, line, slot)
        tally.left[np.uint64(slot)] += cell(tally, census, lines, line, slot)
    return line_rows(tally, census, lines, line, weight)


@inlined
def _clear_left(tally: Tally, census: Census) -> None:
    for slot in range(np.uint64(census.n_classes)):
        tally.left[slot] = 0.0


@inlined
def _add_prefixes(
    data: Coded, limits: Limits, census: Census, lines: Lines, tally: Tally, n_tests: int, kind: int, end: int
) -> int:
    """Adds a test for each way to part `order[1:end]`, plus missing values in front for CUT_MISSING_FIRST."""
    _clear_left(tally, census)
    rows = _move_left(tally, census, lines, int(tally.order[end])) if kind == CUT_MISSING_FIRST else 0.0
    for line in tally.order[1 : end - 1]:
        rows += _move_left(tally, census, lines, int(line))
        test = pack_test(kind, line_code(tally, lines, int(line)))
        n_tests = add_two_way(data, limits, census, tally, n_tests, test, rows)
    return n_tests


@routine
def _list_two_groups(data: Coded, limits: Limits, census: Census, lines: Lines, tally: Tally) -> int:
    n_tests, count = 0, order_by_code(tally, census, lines)
    if count <= MOST_EXHAUSTIVE_CATEGORIES:
        for mask in range(1, 1 << (count - 1)):
            _clear_left(tally, census)
            rows = 0.0
            for place in range(count - 1):
                if mask >> place & 1:
                    rows += _move_left(tally, census, lines, int(tally.order[place + 1]))
            n_tests = add_two_way(data, limits, census, tally, n_tests, pack_test(SUBSET, mask), rows)
        return n_tests
    # With two classes the best subset is a prefix of this order (Breiman); with more, it is a heuristic.
    for slot in range(census.n_classes if census.n_classes > 2 else 1):
        order_by_share(tally, census, lines, slot)
        n_tests = _add_prefixes(data, limits, census, lines, tally, n_tests, SHARE_OF_CLASS + slot, count + 1)
    return n_tests


@inlined
def _list_each_category(data: Coded, limits: Limits, census: Census, lines: Lines, tally: Tally) -> int:
    """Returns -1 if some category has too few rows for a branch."""
    n_branches, remaining, parts = 0, 0.0, 0.0
    for line in range(lines.n_lines):
        weight, terms = 0.0, 0.0
        for slot in range(census.n_classes):
            weight += cell(tally, census, lines, line, slot)
            terms += term(data, limits.criterion, cell(tally, census, lines, line, slot))
        if limits.min_rows > 1 and 0 < line_rows(tally, census, lines, line, weight) < limits.min_rows:
            return -1
        n_branches += weight > 0
        remaining += impurity(data, limits.criterion, weight, terms)
        if limits.criterion == GAIN_RATIO:
            parts += x_log_x(data, weight)
    entry = tally.tests[0]
    entry["test"], entry["gain"] = pack_test(EACH_CATEGORY, 0), max(census.impurity - remaining, 0.0)
    if limits.criterion == GAIN_RATIO:
        entry["spread"] = x_log_x(data, census.weight) - parts
    return int(n_branches > 1)


@inlined
def _list_tests(data: Coded, limits: Limits, census: Census, attribute: int, lines: Lines, tally: Tally) -> int:
    form = data.attributes[attribute]["form"]
    if form == BY_CUT:
        count = order_by_code(tally, census, lines)
        last_code = line_code(tally, lines, int(tally.order[count]))
        has_missing = last_code == data.attributes[attribute]["missing_code"]
        n_tests = 0
        for side in range(1 + has_missing):
            n_tests = _add_prefixes(data, limits, census, lines, tally, n_tests, CUT + side, count + 1 - side)
        return n_tests
    n_tests = _list_each_category(data, limits, census, lines, tally) if form == BY_CATEGORY else -1
    return n_tests if n_tests >= 0 else _list_two_groups(data, limits, census, lines, tally)


@routine
def list_tests(data: Coded, limits: Limits, rows: Ints, census: Census, attribute: int, tally: Tally) -> int:
    """Fills `tally.tests` for one attribute; returns how many there are."""
    lines = tally_sparse(data, rows, census, attribute, 0, tally)
    return _list_tests(data, limits, census, attribute, lines, tally)


@inlined
def best_test(tally: Tally, n_tests: int) -> int:
    best, best_gain = 0, -1.0
    for index in range(np.uint64(n_tests)):
        if tally.tests[index]["gain"] > best_gain:
            best, best_gain = int(np.int64(index)), tally.tests[index]["gain"]
    return best


@inlined
def _score_flags(data: Coded, rows: Ints, census: Census, tally: Tally) -> float:
    """`score_attributes` for the attributes with two codes, where the general way costs thrice the time."""
    tally_flags(data, rows, census, tally)
    n_flags, greatest = np.uint64(data.n_flags), -1.0
    for attribute in range(n_flags):
        weight, terms = 0.0, 0.0
        for slot in range(np.uint64(census.n_classes)):
            ones = tally.counts[slot * n_flags + attribute]
            weight += ones
            terms += x_log_x(data, ones) + x_log_x(data, tally.totals[slot] - ones)
        remaining = x_log_x(data, weight) + x_log_x(data, census.weight - weight) - terms
        gain = max(census.impurity - remaining, 0.0) if (weight > 0) & (weight < census.weight) else -1.0
        tally.best[attribute]["test"], tally.best[attribute]["gain"] = pack_test(EACH_CATEGORY, 0), gain
        greatest = max(greatest, gain)
    return greatest


@inlined
def score_attributes(
    data: Coded, limits: Limits, rows: Ints, census: Census, orders: Orders | None, tally: Tally, control: Ints
) -> float:
    """Fills `tally.best` with the best test of each attribute that has no lane in `orders`.

    Returns the greatest gain, or -1 if there is none or the job was stopped.
    """
    first, greatest = 0, -1.0
    if data.n_flags and limits.min_rows == 1 and limits.criterion == GAIN:
        first, greatest = data.n_flags, _score_flags(data, rows, census, tally)
    dense_end = tally_dense(
        data, rows, census, first, MOST_DENSE_CODES if orders is None else orders.most_tallied, tally
    )
    for attribute in range(first, len(data.attributes)):
        if orders is not None and orders.lanes[attribute] >= 0:
            continue
        if attribute < dense_end:
            lines = Lines(data.first_codes[attribute] * census.width, data.attributes[attribute]["n_codes"], True)
        elif stopped(control):
            return -1.0
        else:
            lines = tally_sparse(data, rows, census, attribute, 0, tally)
        n_tests = _list_tests(data, limits, census, attribute, lines, tally)
        found, best = tally.tests[np.uint64(best_test(tally, n_tests))], tally.best[attribute]
        best["test"], best["spread"] = found["test"], found["spread"]
        best["gain"] = found["gain"] if n_tests else -1.0
        greatest = max(greatest, best["gain"])
    return greatest
