"""The arrays that the learning kernels read, and the scratch space that they write."""

from typing import NamedTuple, Self

import numpy as np

from learners.arrays import Floats, Ints, Records

BY_CUT, BY_CATEGORY, BY_TWO_GROUPS = range(3)
"""How an attribute is split."""

GAIN, GAIN_RATIO, GINI = range(3)
"""How a split is scored."""

GREEDY, STOCHASTIC, RANDOM = range(3)
"""How the grower picks among scored attributes: as ID3, as SID3, or as the random tree generator."""

UNLIMITED = 2**40
MOST_DENSE_CODES = 1024
MOST_EXHAUSTIVE_CATEGORIES = 6
MOST_MASKED_CODES = 64


class Coded(NamedTuple):
    """Rows as small integers, `codes[row, attribute]`. Attributes stand in order of their number of codes."""

    codes: Ints
    labels: Ints
    weights: Floats
    n_classes: int
    attributes: Records
    n_flags: int
    """How many attributes have just two codes."""
    first_codes: Ints
    """Where each attribute's codes start. They run on across attributes, which saves an addition per cell."""
    x_log_x: Floats
    """x ln x of every whole number up to the total weight; empty if weights are not whole."""
    unit_weights: bool

    def take(self, rows: Ints) -> Self:
        return self._replace(codes=self.codes.take(rows, axis=0), labels=self.labels[rows], weights=self.weights[rows])


CODED_ATTRIBUTE = np.dtype([(name, np.int64) for name in ("n_codes", "missing_code", "form")], align=True)


class Limits(NamedTuple):
    """When the grower may split a node, and how it scores splits."""

    criterion: int = GAIN
    max_depth: int = UNLIMITED
    min_rows: int = 1
    min_gain: float = 0.0
    leaf_cost: float = 0.0
    """A node with no more errors than this could not pay for another leaf."""


NODE = np.dtype(
    [(name, np.int64) for name in ("start", "stop", "depth", "attribute", "first_child", "n_children", "leaves")]
    + [(name, np.float64) for name in ("weight", "errors", "cost")]
    + [(name, np.int64) for name in ("last_code", "also", "mask", "label", "above")],
    align=True,
)
"""`errors` are the node's own as a leaf; `cost` and `leaves` are its subtree's. The last row is for `reworking`."""


class Growth(NamedTuple):
    """A tree being grown. A node owns `rows[start:stop]`; siblings stand together, after their parent."""

    rows: Ints
    nodes: Records
    pending: Ints

    @classmethod
    def for_rows(cls, n_rows: int) -> Self:
        return cls(np.arange(n_rows, dtype=np.uint32), np.zeros(2 * n_rows, NODE), np.empty(n_rows, np.int64))


TEST = np.dtype([("test", np.int64), ("gain", np.float64), ("spread", np.float64), ("samples", np.int64)], align=True)
"""One way to split on an attribute; a negative gain stands for none. See `gains.pack_test`."""


class Tally(NamedTuple):
    """One thread's scratch space. A line of `counts` holds the class weights of one code at one node."""

    class_slots: Ints
    totals: Floats
    left: Floats
    counts: Floats
    line_codes: Ints
    code_lines: Ints
    bits: Ints
    order: Ints
    shares: Floats
    tests: Records
    best: Records
    spare_rows: Ints

    @classmethod
    def for_data(cls, data: Coded) -> Self:
        described = data.attributes.tolist()
        n_codes = [count for count, _, _ in described]
        most = max(n_codes, default=1)
        grouped = max((count for count, _, form in described if form == BY_TWO_GROUPS), default=0)
        width = data.n_classes + 1
        return cls(
            class_slots=np.empty(width, np.uint32),
            totals=np.empty(width),
            left=np.empty(width),
            counts=np.empty(max(sum(count for count in n_codes if count <= MOST_DENSE_CODES), most) * width),
            line_codes=np.empty(most, np.uint32),
            code_lines=np.empty(most, np.uint32),
            bits=np.zeros(most // 64 + most // 4096 + 2, np.int64),
            order=np.empty(most + 1, np.uint32),
            shares=np.empty(most),
            tests=np.empty(max(2 * most, grouped * data.n_classes, 2**MOST_EXHAUSTIVE_CATEGORIES), TEST),
            best=np.empty(len(n_codes), TEST),
            spare_rows=np.empty(len(data.labels), np.uint32),
        )


class Census(NamedTuple):
    """A node's rows at a glance. Only its `n_classes` classes get a slot in a line of `width` cells.

    Where weights differ from row counts and rows per leaf are limited, one more cell counts the rows.
    """

    start: int
    stop: int
    n_classes: int
    width: int
    weight: float
    errors: float
    impurity: float


class Lines(NamedTuple):
    """Where one attribute's lines are in `Tally.counts`. Dense lines stand at their own code, even if empty."""

    base: int
    n_lines: int
    dense: bool
