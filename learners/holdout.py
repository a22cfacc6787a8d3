"""Shares rows out into parts, seeded and stratified by class."""

from collections.abc import Sequence

import numpy as np

from learners.arrays import Ints


def deal(labels: Ints, shares: Sequence[int], seed: int) -> Ints:
    """Each row's part. The parts get the rows of every class in proportion to `shares`."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    order = shuffled[np.argsort(labels[shuffled], kind="stable")]
    # One round of dealing, with each part's turns spread evenly over it.
    turns = sorted(((turn + 0.5) / share, part) for part, share in enumerate(shares) for turn in range(share))
    parts = np.empty(len(labels), np.int8)
    parts[order] = np.resize(np.array([part for _, part in turns]), len(labels))
    return parts


def hold_out(labels: Ints, shares: Sequence[int], seed: int) -> list[Ints]:
    """The rows of each part. The first part, which is for training, gets at least one row of every class."""
    parts = deal(labels, shares, seed)
    classes, first_rows = np.unique(labels, return_index=True)
    parts[first_rows[~np.isin(classes, labels[parts == 0])]] = 0
    return [np.flatnonzero(parts == part).astype(np.uint32) for part in range(len(shares))]
