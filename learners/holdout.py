"""Shares rows out into parts, by class, by group or by date."""

from collections.abc import Sequence

import numpy as np

from learners.arrays import Floats, Ints


def deal(labels: Ints, shares: Sequence[int], seed: int) -> Ints:
    """Each row's part. The parts get the rows of every class in proportion to `shares`."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    # NumPy sorts the smallest whole-number types by radix.
    narrow = labels.astype(np.min_scalar_type(labels.max(initial=0)))
    order = shuffled.take(narrow.take(shuffled).argsort(kind="stable"))
    # One round of dealing, with each part's turns spread evenly over it.
    turns = sorted(((turn + 0.5) / share, part) for part, share in enumerate(shares) for turn in range(share))
    parts = np.empty(len(labels), np.int8)
    parts[order] = np.resize(np.array([part for _, part in turns], np.int8), len(labels))
    return parts


def hold_out(labels: Ints, shares: Sequence[int], seed: int) -> list[Ints]:
    """The rows of each part. The first part, which is for training, gets at least one row of every class."""
    parts = deal(labels, shares, seed)
    sizes = np.bincount(labels)
    for label in np.flatnonzero((sizes > 0) & (np.bincount(labels, parts == 0) == 0)):
        parts[np.argmax(labels == label)] = 0
    return _rows_by_part(parts, len(shares))


def hold_out_groups(groups: Floats, shares: Sequence[int], seed: int) -> list[Ints]:
    """Rows of one group share a part. Rows whose group is NaN go to the first."""
    distinct, places = np.unique(groups, return_inverse=True)
    turns = np.random.default_rng(seed).permutation(len(distinct))[places]
    return hold_out_latest(np.where(np.isnan(groups), np.nan, turns), shares)


def hold_out_latest(moments: Floats, shares: Sequence[int]) -> list[Ints]:
    """The earliest rows go to the first part, as do undated ones. Rows of one moment share a part."""
    is_dated = ~np.isnan(moments)
    _, places, sizes = np.unique(moments[is_dated], return_inverse=True, return_counts=True)
    middles = (np.cumsum(sizes) - sizes / 2) / max(len(places), 1)
    starts = np.searchsorted(middles, np.cumsum(shares)[:-1] / sum(shares))
    # However uneven the sizes, each part that has a share gets a moment of its own, if there are enough.
    n_wanted = np.count_nonzero(shares)
    for part in range(1, n_wanted):
        earliest = starts[part - 2] + 1 if part > 1 else 1
        starts[part - 1] = max(earliest, min(starts[part - 1], len(sizes) - n_wanted + part))
    parts = np.zeros(len(moments), np.int8)
    parts[is_dated] = np.searchsorted(starts, places, side="right")
    return _rows_by_part(parts, len(shares))


def _rows_by_part(parts: Ints, n_parts: int) -> list[Ints]:
    return [np.flatnonzero(parts == part).astype(np.uint32) for part in range(n_parts)]
