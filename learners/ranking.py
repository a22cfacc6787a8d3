"""Sorts and ranks a table's columns."""

import numpy as np

from learners.arrays import Floats, Ints

_FEWEST_PACKED_ROWS = 5000


def rank_columns(values: Floats, ranks: Ints) -> None:
    """Fills `ranks` with each value's place among its column's distinct values, missing last."""
    if values.shape[1] < _FEWEST_PACKED_ROWS:
        orders = values.argsort(axis=1)
        orders += np.arange(0, values.size, values.shape[1] or 1)[:, None]
        ranks.reshape(-1)[orders] = _places(values.take(orders))
        return
    for column, own in zip(values, ranks, strict=True):
        if not _rank_whole_numbers(column, own):
            order, ascending = sort_column(column)
            own[order] = _places(ascending)


def _places(ascending: Floats) -> Ints:
    before, places = ascending[..., :-1], np.zeros(ascending.shape, np.uint32)
    places[..., 1:] = (before != ascending[..., 1:]) & (before == before)
    return places.cumsum(axis=-1, out=places)


def _rank_whole_numbers(column: Floats, ranks: Ints) -> bool:
    """Categories and counts need no sort. Returns False if the column is not like those."""
    if (np.floor(column[:100]) < column[:100]).any():
        return False
    low, high = float(np.fmin.reduce(column)), float(np.fmax.reduce(column))
    if not (high - low < len(column) and low % 1 == 0 and max(-low, high) < 2**52):
        return False
    filled = np.fmin(column, high + 1)
    wholes = filled.astype(np.int64)
    if (wholes != filled).any():
        return False
    wholes -= int(low)
    is_met = np.zeros(int(high - low) + 2, np.bool_)
    is_met[wholes] = True
    (is_met.cumsum(dtype=np.uint32) - 1).take(wholes, out=ranks, mode="wrap")
    return True


def sort_column(column: Floats) -> tuple[Ints, Floats]:
    """A stable order, missing last, and the values in it.

    Sorting numbers that end in their row takes a third of argsort's time.
    """
    row_mask = (1 << len(column).bit_length()) - 1
    bits = np.fmin(column + 0.0, np.inf).view(np.int64)  # The sum has no negative zero.
    keys = bits >> 63
    keys &= 2**63 - 1
    keys ^= bits  # As whole numbers, these ascend as the values do.
    keys &= ~row_mask
    keys |= np.arange(len(column), dtype=np.uint32)
    keys.sort()
    keys &= row_mask
    ascending = column.take(keys, out=bits.view(np.float64), mode="wrap")
    before, after = ascending[:-1], ascending[1:]
    if ((before > after) | (np.isnan(before) > np.isnan(after))).any():
        # Some values differ only in the bits that the row took. This sort is quick on what is nearly in order.
        repair = ascending.argsort(kind="stable")
        return keys[repair], ascending[repair]
    return keys, ascending
