"""Adds up a node's class weights for each code of each attribute, without sorting."""

import numpy as np

from learners.arrays import Ints
from learners.kernels.atomics import lowest_bit
from learners.kernels.impurity import impurity, term
from learners.kernels.jit import inlined
from learners.kernels.structures import Census, Coded, Limits, Lines, Tally


@inlined
def own_code(data: Coded, row: int, attribute: int) -> int:
    """A row's code, counted from the attribute's first."""
    column = np.uint64(attribute)
    return int(np.uint32(data.codes[row, column] - data.first_codes[column]))


@inlined
def eight_from(items: Ints, first: int) -> tuple[int, ...]:
    """Read together, since some processors hold each read back until they know where all earlier writes go."""
    own = items[np.uint64(first) :]
    return own[0], own[1], own[2], own[3], own[4], own[5], own[6], own[7]


@inlined
def take_census(data: Coded, limits: Limits, rows: Ints, start: int, stop: int, tally: Tally) -> Census:
    totals = tally.totals
    for label in range(data.n_classes):
        totals[label] = 0.0
    if data.unit_weights and data.n_classes == 2:
        ones = 0
        for row in rows[start:stop]:
            ones += data.labels[row]
        totals[0], totals[1] = stop - start - ones, ones
    else:
        for row in rows[start:stop]:
            totals[data.labels[row]] += data.weights[row]
    n_classes, weight, heaviest, terms = 0, 0.0, 0.0, 0.0
    for label in range(data.n_classes):
        total = totals[label]
        tally.class_slots[label] = n_classes
        totals[n_classes] = total
        n_classes += total > 0
        weight += total
        heaviest = max(heaviest, total)
        terms += term(data, limits.criterion, total)
    width = n_classes + (limits.min_rows > 1 and not data.unit_weights)
    mixed = impurity(data, limits.criterion, weight, terms)
    return Census(start, stop, n_classes, width, weight, weight - heaviest, mixed)


@inlined
def tally_flags(data: Coded, rows: Ints, census: Census, tally: Tally) -> None:
    """For the leading attributes with two codes: `counts[slot * n_flags + attribute]` is the weight of code 1.

    That is a sum of rows, which the processor adds several cells at a time.
    """
    n_flags = np.uint64(data.n_flags)
    for cell in range(data.n_flags * census.n_classes):
        tally.counts[np.uint64(cell)] = 0.0
    for index in range(np.uint64(census.start), np.uint64(census.stop)):
        row = rows[index]
        first, weight = tally.class_slots[data.labels[row]] * n_flags, data.weights[row]
        for attribute in range(n_flags):
            tally.counts[first + attribute] += weight * np.int32(data.codes[row, attribute] & 1)


@inlined
def tally_dense(data: Coded, rows: Ints, census: Census, first: int, most_codes: int, tally: Tally) -> int:
    """Tallies in one pass the attributes from `first` on that have few codes for this many rows.

    Returns the first attribute that is left out.
    """
    most = min(most_codes, 2 * (census.stop - census.start))
    counts, first_codes = tally.counts, data.first_codes
    end = first
    while end < len(data.attributes) and data.attributes[end]["n_codes"] <= most:
        end += 1
    if end == first:
        return end
    for cell in range(first_codes[first] * census.width, first_codes[end] * census.width):
        counts[np.uint64(cell)] = 0.0
    width, n_grouped = np.uint64(census.width), (end - first) & -8
    for index in range(np.uint64(census.start), np.uint64(census.stop)):
        row = rows[index]
        own_cells, weight = counts[tally.class_slots[data.labels[row]] :], data.weights[row]
        codes = data.codes[row, first:end]
        for place in range(0, n_grouped, 8):
            for code in eight_from(codes, place):
                own_cells[code * width] += weight
        for code in codes[n_grouped:]:
            own_cells[code * width] += weight
    if census.width > census.n_classes:
        for row in rows[census.start : census.stop]:
            for code in data.codes[row, first:end]:
                counts[code * census.width + census.n_classes] += 1
    return end


@inlined
def list_codes(data: Coded, rows: Ints, start: int, stop: int, attribute: int, tally: Tally) -> int:
    """Numbers the codes that the rows have, ascending, in `line_codes` and `code_lines`; returns how many.

    A bit marks each code, and a second layer of bits marks the words in use, so a small node of a column
    with a million codes is not slowed by them.
    """
    bits = tally.bits
    last_code = data.attributes[attribute]["n_codes"] - 1
    upper = np.uint64((last_code >> 6) + 1)
    for row in rows[start:stop]:
        code = own_code(data, row, attribute)
        bits[np.uint64(code >> 6)] |= 1 << (code & 63)
        bits[upper + np.uint64(code >> 12)] |= 1 << ((code >> 6) & 63)
    n_lines = 0
    for block in range((last_code >> 12) + 1):
        words = bits[upper + np.uint64(block)]
        bits[upper + np.uint64(block)] = 0
        while words:
            word = block * 64 + lowest_bit(words)
            words &= words - 1
            marks = bits[np.uint64(word)]
            bits[np.uint64(word)] = 0
            while marks:
                found = word * 64 + lowest_bit(marks)
                marks &= marks - 1
                tally.line_codes[np.uint64(n_lines)] = found
                tally.code_lines[np.uint64(found)] = n_lines
                n_lines += 1
    return n_lines


@inlined
def tally_sparse(data: Coded, rows: Ints, census: Census, attribute: int, base: int, tally: Tally) -> Lines:
    """Tallies one attribute from cell `base` on, with a line for each code that the rows have."""
    n_lines = list_codes(data, rows, census.start, census.stop, attribute, tally)
    counts = tally.counts
    for cell in range(n_lines * census.width):
        counts[np.uint64(base + cell)] = 0.0
    for row in rows[census.start : census.stop]:
        line = base + tally.code_lines[own_code(data, row, attribute)] * census.width
        counts[np.uint64(line + tally.class_slots[data.labels[row]])] += data.weights[row]
        if census.width > census.n_classes:
            counts[line + census.n_classes] += 1
    return Lines(base, n_lines, False)


@inlined
def cell(tally: Tally, census: Census, lines: Lines, line: int, slot: int) -> float:
    return float(tally.counts[np.uint64(lines.base + line * census.width + slot)])


@inlined
def line_weight(tally: Tally, census: Census, lines: Lines, line: int) -> float:
    weight = 0.0
    for slot in range(census.n_classes):
        weight += cell(tally, census, lines, line, slot)
    return weight


@inlined
def line_rows(tally: Tally, census: Census, lines: Lines, line: int, weight: float) -> float:
    """The rows on a line of that weight, wherever rows per leaf are limited."""
    return cell(tally, census, lines, line, census.n_classes) if census.width > census.n_classes else weight


@inlined
def line_code(tally: Tally, lines: Lines, line: int) -> int:
    return line if lines.dense else int(tally.line_codes[np.uint64(line)])


@inlined
def order_by_code(tally: Tally, census: Census, lines: Lines) -> int:
    """Lists the lines that have rows in `order`, from place 1 on; returns how many."""
    count = 0
    for line in range(lines.n_lines):
        tally.order[np.uint64(count + 1)] = line
        count += line_weight(tally, census, lines, line) > 0 if lines.dense else True
    return count


@inlined
def order_by_share(tally: Tally, census: Census, lines: Lines, slot: int) -> int:
    """Like `order_by_code`, but by the share of one class (a Shell sort, as nothing may be allocated)."""
    count = order_by_code(tally, census, lines)
    order, shares = tally.order[1:], tally.shares
    for line in order[:count]:
        shares[line] = cell(tally, census, lines, int(line), slot) / line_weight(tally, census, lines, int(line))
    gap = count
    while gap > 1:
        gap = gap * 5 // 11 if gap > 2 else 1
        for end in range(gap, count):
            line, place = order[end], end
            while place >= gap and shares[order[place - gap]] > shares[line]:
                order[place] = order[place - gap]
                place -= gap
            order[place] = line
    return count
