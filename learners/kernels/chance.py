"""Seeded random numbers (SplitMix64). Each sample has a seed of its own, so threads cannot change results."""

import numpy as np

from learners.arrays import Records
from learners.kernels.jit import inlined

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


@inlined
def derive(seed: int, key: int) -> int:
    """A new seed that depends on `seed` and `key` alone."""
    bits = np.uint64(seed) + np.uint64(key + 1) * _STRIDE
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MIX
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MIX
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)))


@inlined
def uniform(seed: int) -> float:
    """A derived seed as a number in [0, 1)."""
    return (seed >> 10) * 2.0**-53


@inlined
def draw_by_gain(tests: Records, count: int, floor: float, seed: int) -> int:
    """One of the first `count` tests, with a chance in proportion to gain plus `floor`; never a void one."""
    total = 0.0
    for test in tests[:count]:
        total += test["gain"] + floor if test["gain"] >= 0 else 0.0
    remaining = uniform(seed) * total
    drawn = -1
    for index, test in enumerate(tests[:count]):
        usable = test["gain"] >= 0
        drawn = index if usable and remaining >= 0 else drawn
        remaining -= test["gain"] + floor if usable else 0.0
    return drawn
