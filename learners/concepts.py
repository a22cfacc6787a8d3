"""Generated tables with a known concept, as in Appendix A of the anytime paper."""

import numpy as np

from learners.arrays import Flags, Floats, Ints
from learners.table import Attribute, Table

_BIT = ("0", "1")


def table_of(columns: Ints | Floats, positive: Flags | Ints) -> Table:
    """Integer columns become nominal bits, others numeric. They are named a1, a2, ...

    They stand in reverse, so that a learner that breaks ties by position gains nothing from that.
    """
    names = [f"a{number}" for number in range(len(columns), 0, -1)]
    is_bits = columns.dtype.kind != "f"
    attributes = tuple(Attribute(name, "nominal", _BIT) if is_bits else Attribute(name) for name in names)
    return Table(attributes, columns[::-1].astype(np.float64), positive.astype(np.int32), _BIT)


def xor(n_relevant: int, n_irrelevant: int, n_rows: int, seed: int = 0, noise: float = 0.0) -> Table:
    """The class is the parity of a1, a2, ..., flipped in a share `noise` of the rows."""
    random = np.random.default_rng(seed)
    bits = random.integers(2, size=(n_relevant + n_irrelevant, n_rows))
    return table_of(bits, (bits[:n_relevant].sum(axis=0) + (random.random(n_rows) < noise)) % 2)


def numeric_xor(n_relevant: int, n_irrelevant: int, n_rows: int, seed: int = 0) -> Table:
    """The class is the sign of the product of the relevant attributes."""
    values = np.random.default_rng(seed).uniform(-1, 1, (n_relevant + n_irrelevant, n_rows))
    return table_of(values, values[:n_relevant].prod(axis=0) > 0)


def multiplexer(n_address_bits: int, n_rows: int, seed: int = 0) -> Table:
    """The class is the data bit that the address bits point at."""
    bits = np.random.default_rng(seed).integers(2, size=(n_address_bits + 2**n_address_bits, n_rows))
    address = 2 ** np.arange(n_address_bits) @ bits[:n_address_bits]
    return table_of(bits, bits[n_address_bits + address, np.arange(n_rows)])


def multiplex_xor(n_rows: int, seed: int = 0) -> Table:
    """The first of 11 bits selects one of two parities, each over two to five bits of its own."""
    random = np.random.default_rng(seed)
    first, second = random.integers(2, 6, size=2)
    bits = random.integers(2, size=(11, n_rows))
    return table_of(bits, np.where(bits[0], bits[1 : 1 + first].sum(axis=0), bits[6 : 6 + second].sum(axis=0)) % 2)
