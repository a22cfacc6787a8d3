"""Finds attributes that matter only together, as in parity, where no single split shows any gain."""

import numpy as np

from learners.arrays import Ints
from learners.coding import Sample, encode
from learners.crew import Working

_MOST_ROWS = 12_000
_MOST_ATTRIBUTES = 40
_FEW_VALUES = 4


def needed_attributes(sample: Sample, seed: int) -> Working[list[str]]:
    """Drops, one by one, the attribute whose loss brings together the fewest rows of different classes.

    A numeric attribute counts as cut at its median. Returns the smallest remainder under which rows predict each
    other best, or nothing if that is no better than guessing.
    """
    names = [sample.table.attributes[column].name for column in sample.columns[:_MOST_ATTRIBUTES]]
    random = np.random.default_rng(seed)
    coarse = encode(sample.table, sample.rows, names, binary=True, most_codes=2)
    rows = random.permutation(len(sample.rows))[:_MOST_ROWS]
    codes, labels = coarse.data.codes[rows], coarse.data.labels[rows].astype(np.int64)
    n_classes = coarse.data.n_classes
    # A row's cell is the sum of a random number for each of its codes; the lowest bits hold its class.
    shift = n_classes.bit_length()
    parts = (random.integers(2 ** (56 - shift), size=coarse.data.first_codes[-1]) << shift)[codes.T]
    kept = [a for a in range(len(parts)) if coarse.data.attributes[a]["n_codes"] <= _FEW_VALUES]
    keys = parts[kept].sum(axis=0) + labels
    guessing = float(1 - (np.bincount(labels) ** 2).sum() / len(labels) ** 2)
    best, least = list[int](), guessing
    while len(kept) > 1:
        pairs, conflicts, _ = _meetings(keys, shift, guessing)
        options = [_meetings(keys - parts[attribute], shift, guessing) for attribute in kept]
        rates = [(more_conflicts - conflicts + guessing) / (more - pairs + 1) for more, more_conflicts, _ in options]
        dropped = int(np.argmin(rates))
        keys = keys - parts[kept.pop(dropped)]
        error_rate = options[dropped][2]
        if error_rate < min(least + np.sqrt(least / len(keys)), 0.8 * guessing):
            best, least = list(kept), min(least, error_rate)
        yield
    return [sample.table.attributes[coarse.columns[attribute]].name for attribute in best]


def _meetings(keys: Ints, shift: int, guessing: float) -> tuple[float, float, float]:
    """How many rows have met another in their cell, how many of those meetings were between classes, and the
    error rate if each row took the class of a random cell mate.
    """
    distinct, alike = np.unique(keys, return_counts=True)
    starts = np.flatnonzero(np.diff(distinct >> shift, prepend=-1))
    sizes = np.add.reduceat(alike, starts)
    misjudged = (sizes**2 - np.add.reduceat(alike**2, starts)) / np.maximum(sizes - 1, 1)
    error_rate = (misjudged.sum() + (sizes == 1).sum() * guessing) / len(keys)
    return float(len(keys) - len(sizes)), float((misjudged * (sizes - 1) / sizes).sum()), float(error_rate)
