"""The classes over one attribute's real values, and the gain of a cut at each."""

import math
from dataclasses import dataclass

import numpy as np

from learners.arrays import Floats, Ints
from learners.table import Table
from pbc_app.model.best_splits import gain_curve
from pbc_app.model.profiles import Profiler
from pbc_app.model.segments import Segment

_FEWEST_BINS, _MOST_BINS = 24, 120
_CURVE_POINTS = 300
_TAIL = 0.005


@dataclass(frozen=True, eq=False)
class Histogram:
    """`counts[bin, class]` are raw. A category's x is its place in the segment. Missing values are left out."""

    segment: Segment
    edges: Floats
    counts: Ints
    cuts: Floats
    gains: Floats
    n_outside: int
    """Rows so far out that showing them would squeeze all others into one bin."""

    @classmethod
    def of(cls, table: Table, segment: Segment) -> Histogram:
        profiler = Profiler(table, segment)
        profile = profiler.coarse(_CURVE_POINTS)
        borders, gains = profile.edges[1:-1], gain_curve(profiler, profile)[1:-1]
        if segment.categories:
            edges, starts = np.arange(len(profiler.borders)) - 0.5, profiler.borders
            cuts = np.searchsorted(starts, borders) - 0.5
        else:
            values = segment.column[segment.order[: segment.n_present]]
            edges = _edges(values)
            starts = np.r_[np.searchsorted(values, edges[:-1]), np.searchsorted(values, edges[-1], side="right")]
            cuts = values[borders - 1] / 2 + values[borders] / 2
        counts = segment.class_counts(starts, len(table.classes))
        return cls(segment, edges, counts, cuts, gains, segment.n_present - int(counts.sum()))

    def border_near(self, x: float) -> int | None:
        segment = self.segment
        if segment.categories:
            inner = segment.category_starts[1:-1]
            return inner[max(0, min(math.floor(x), len(inner) - 1))] if inner else None
        return segment.nearest_border(segment.position_of(x))

    def x_of(self, border: int) -> float:
        """Of a border between categories."""
        return self.segment.category_starts.index(border) - 0.5


def _edges(values: Floats) -> Floats:
    """Bins hold equally many of the values that the column can take, such as whole numbers or tenths."""
    if not len(values):
        return np.array([0.0, 1.0])
    tail = int(_TAIL * len(values))
    low, high = values[tail], values[-1 - tail]
    reach = (high - low) / 2 or math.inf
    kept = values[np.searchsorted(values, low - reach) : np.searchsorted(values, high + reach, side="right")]
    gaps, span = np.diff(kept), kept[-1] - kept[0]
    if not 0 < span < math.inf:
        return np.array([kept[0] - 0.5, kept[-1] + 0.5])
    step = max(gaps[gaps > 0].min(), span * 1e-9)
    n_bins = max(_FEWEST_BINS, min(2 * math.sqrt(len(kept)), _MOST_BINS))
    width = step * math.ceil(span / step / n_bins - 1e-6)
    return np.asarray(kept[0] - step / 2 + width * np.arange(math.ceil((span + step) / width - 1e-6) + 1))
