"""From a table's ranks to the codes of some of its rows."""

import numpy as np

from learners.arrays import Ints
from learners.kernels.atomics import count_bits
from learners.kernels.jit import kernel

_TILE_ROWS = 128


@kernel
def close_gaps(ranks: Ints, rows: Ints, codes: Ints, words: Ints) -> None:
    """Numbers the ranks that `rows` have, ascending. `words[:, rank // 64]` is scratch space."""
    marks, before, highest = words[0], words[1], 0
    for index, row in enumerate(rows):
        codes[np.uint64(index)] = ranks[row]
        highest = max(highest, ranks[row])
    marks[: (highest >> 6) + 1] = 0
    for rank in codes:
        marks[np.uint32(rank >> 6)] |= 1 << (rank & 63)
    n_codes = 0
    for word in range((highest >> 6) + 1):
        before[word], n_codes = n_codes, n_codes + count_bits(marks[word])
    for index, rank in enumerate(codes):
        own = np.uint32(rank >> 6)
        codes[np.uint64(index)] = before[own] + count_bits(marks[own] & ((1 << (rank & 63)) - 1))


@kernel
def interleave(by_column: Ints, columns: Ints, first_codes: Ints, start: int, stop: int, codes: Ints) -> None:
    """Fills `codes[start:stop]`, a tile at a time so that what is being written stays in the cache."""
    for first in range(start, stop, _TILE_ROWS):
        for attribute in range(np.uint64(len(columns))):
            own, first_code = by_column[columns[attribute]], first_codes[attribute]
            for row in range(np.uint64(first), np.uint64(min(first + _TILE_ROWS, stop))):
                codes[row, attribute] = own[row] + first_code
