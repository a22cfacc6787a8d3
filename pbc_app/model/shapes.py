"""The two ways to lay segments out: as wedges of a circle, or as bars under each other.

A point's x and y run from -1 to 1 over the picture, with y pointing down. Within a segment, `along` is the distance in
pixels from its start, and `across` that from its halving line. A zoomed shape is large and seldom comes again, so
nothing is kept for it.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from learners.arrays import Floats, Ints
from pbc_app.model.pixel_kernels import NO_SEGMENT, measure_wedges

type Point = tuple[float, float]
type Shape = Circle | Bars
type Measures = tuple[Ints, Floats, Floats]
"""For each pixel: its segment, along and across."""


def _turns(diameter: int) -> Floats:
    offsets = np.arange(diameter, dtype=np.float32) + np.float32(0.5 - diameter / 2)
    return np.asarray(np.arctan2(offsets[None, :], -offsets[:, None]) / np.float32(2 * np.pi) % 1)


_kept_turns = lru_cache(1)(_turns)


@dataclass(frozen=True)
class Circle:
    """Segments run clockwise from the top. A lone one takes half of the circle, which still has a way outward."""

    width: int
    n_segments: int
    is_zoomed: bool = False

    @property
    def height(self) -> int:
        return self.width

    @property
    def segment_area(self) -> float:
        return math.pi * self.width**2 / 4 / max(self.n_segments, 2)

    def thickness(self, n_rows: int) -> int:
        """Of a line, such that cells are about square."""
        return max(1, min(round(math.sqrt(self.segment_area / n_rows)), self.width // 8))

    def gap(self, n_rows: int) -> float:
        """Half the width of the border between segments. It gives way where it would cost rows their own pixel."""
        if self.width < 4 * self.n_segments:
            return 0.0
        return 1.0 if self.thickness(n_rows) >= 3 else 0.4 if 0 <= self.segment_area - n_rows < self.width else 0.45

    def zoomed(self, width: int) -> Self:
        return replace(self, width=min(width, 2400), is_zoomed=True)

    def halving_angle(self, segment: int) -> float:
        return 2 * math.pi * (segment + 0.5) / max(self.n_segments, 2)

    def measure(self, gap: float) -> Measures:
        angles = [self.halving_angle(segment) for segment in range(max(self.n_segments, 2))]
        axes = np.column_stack((np.sin(angles), -np.cos(angles)))
        segments = np.empty(self.width**2, np.int32)
        along, across = np.empty((2, self.width**2), np.float32)
        measure_wedges((_turns if self.is_zoomed else _kept_turns)(self.width), axes, gap, segments, along, across)
        segments[segments >= self.n_segments] = NO_SEGMENT
        return segments, along, across

    def point(self, segment: int, along: float, across: float) -> Point:
        """Held within the segment."""
        angle = self.halving_angle(segment)
        outward = min(2 * along / self.width, 1.0)
        reach = min(outward * math.tan(math.pi / max(self.n_segments, 2.0001)), math.sqrt(1 - outward**2))
        sideways = max(-reach, min(2 * across / self.width, reach))
        sine, cosine = math.sin(angle), math.cos(angle)
        return outward * sine + sideways * cosine, sideways * sine - outward * cosine


@dataclass(frozen=True)
class Bars:
    """Each bar runs from left to right, in the middle of a lane that is `pitch` pixels high."""

    width: int
    n_segments: int
    pitch: int
    is_zoomed: bool = False

    @property
    def height(self) -> int:
        return self.n_segments * self.pitch

    @property
    def _breadth(self) -> int:
        return self.pitch - 2 * max(self.pitch // 12, 2)

    @property
    def segment_area(self) -> float:
        return self.width * self._breadth

    def thickness(self, n_rows: int) -> int:
        return max(1, round(math.sqrt(self.segment_area / n_rows)), math.ceil(self.width / n_rows))

    def gap(self, _n_rows: int) -> float:
        return 0.0

    def zoomed(self, width: int) -> Self:
        return replace(self, width=min(width, 8000), is_zoomed=True)

    def measure(self, _gap: float) -> Measures:
        lanes, depths = np.divmod(np.arange(self.height, dtype=np.int32), self.pitch)
        across = (depths + 0.5 - self.pitch / 2).astype(np.float32)
        lanes[abs(across) > self._breadth / 2] = NO_SEGMENT
        along = np.tile(np.arange(self.width, dtype=np.float32) + 0.5, self.height)
        return lanes.repeat(self.width), along, across.repeat(self.width)

    def point(self, segment: int, along: float, across: float) -> Point:
        """Held within the segment."""
        depth = (segment + 0.5) * self.pitch + max(-self._breadth / 2, min(across, self._breadth / 2))
        return 2 * min(along / self.width, 1.0) - 1, 2 * depth / self.height - 1
