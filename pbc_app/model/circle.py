"""The Circle Segments picture, and where things are in it.

Points are in a circle of radius 1 around the origin, with y pointing down. Segments run clockwise from the top.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from learners.arrays import Floats, Ints
from pbc_app.model.colours import Colour
from pbc_app.model.pixel_kernels import NO_SEGMENT, fill_segment, measure_wedges, reverse_odd_lines, sort_by_key
from pbc_app.model.segments import Segment

type Point = tuple[float, float]

_STEPS_PER_PIXEL = 4
_OUTLINED_FROM = 7
"""Cells of at least this many pixels across get an outline, so that single rows can be told apart."""


def halving_angle(segment: float, n_segments: int) -> float:
    """Clockwise from the top. A lone attribute takes half of the circle, which still has an outward direction."""
    return 2 * math.pi * (segment + 0.5) / max(n_segments, 2)


@lru_cache(maxsize=2)
def _turns(diameter: int) -> Floats:
    offsets = np.arange(diameter, dtype=np.float32) + np.float32(0.5 - diameter / 2)
    return np.asarray(np.arctan2(offsets[None, :], -offsets[:, None]) / np.float32(2 * np.pi) % 1)


@dataclass(frozen=True, eq=False)
class _Wedges:
    segments: Ints
    along: Floats
    across: Floats
    pixels: Ints
    """Those that are in a segment, in order of `across`."""


@lru_cache(maxsize=4)
def _wedges(diameter: int, n_segments: int, gap: float) -> _Wedges:
    angles = [halving_angle(segment, n_segments) for segment in range(max(n_segments, 2))]
    axes = np.column_stack((np.sin(angles), -np.cos(angles)))
    segments = np.empty(diameter**2, np.int32)
    along, across = np.empty((2, diameter**2), np.float32)
    measure_wedges(_turns(diameter), axes, gap, segments, along, across)
    segments[segments >= n_segments] = NO_SEGMENT
    steps = ((across + diameter) * _STEPS_PER_PIXEL).astype(np.uint32)
    inside = np.flatnonzero(segments != NO_SEGMENT).astype(np.uint32)
    return _Wedges(segments, along, across, sort_by_key(inside, steps, 2 * diameter * _STEPS_PER_PIXEL)[0])


@lru_cache(maxsize=8)
def _lines(diameter: int, n_segments: int, gap: float, thickness: int) -> tuple[Ints, list[Ints]]:
    """The pixels in filling order, and for each segment where each of its lines starts among them."""
    wedges = _wedges(diameter, n_segments, gap)
    n_lines = 2 * (diameter // (4 * thickness) + 1)
    keys = (wedges.segments * n_lines + (wedges.along / thickness).astype(np.int32)).view(np.uint32)
    pixels, starts = sort_by_key(wedges.pixels, keys, n_segments * n_lines)
    reverse_odd_lines(pixels, starts)
    return pixels, [starts[segment * n_lines : (segment + 1) * n_lines + 1] for segment in range(n_segments)]


class Picture:
    """`image` is RGBA, `diameter` pixels square. Every row gets the same area in its segment."""

    def __init__(self, segments: Sequence[Segment], labels: Ints, colours: Sequence[Colour], diameter: int) -> None:
        self.segments, self.diameter = segments, diameter
        n_rows, n_segments, n_classes = len(segments[0]), len(segments), len(colours)
        self.pixels_per_row = math.pi * diameter**2 / 4 / max(n_segments, 2) / n_rows
        self.thickness = max(1, min(round(math.sqrt(self.pixels_per_row)), diameter // 8))
        gap = 0.0 if diameter < 4 * n_segments else self._gap(n_rows)
        self._wedges = _wedges(diameter, n_segments, gap)
        self._pixels, self._pixel_starts = _lines(diameter, n_segments, gap, self.thickness)
        self._row_starts: list[Ints] = []
        self.positions = np.full(diameter**2, -1, np.int32)
        """For each pixel, the position in its segment that it shows."""
        self.classes = np.full(diameter**2, n_classes, np.uint16)
        for segment, starts in zip(segments, self._pixel_starts, strict=True):
            filled = (starts - starts[0]).astype(np.int64)
            row_starts = (filled * n_rows + filled[-1] // 2) // max(filled[-1], 1)
            self._row_starts.append(row_starts)
            owed = np.zeros(n_classes)
            fill_segment(self._pixels, starts, row_starts, segment.order, labels, owed, self.positions, self.classes)
        self.image = self._coloured(colours)

    def _gap(self, n_rows: int) -> float:
        """Half the width of the border between segments. It gives way where it would cost rows their own pixel."""
        spare = (self.pixels_per_row - 1) * n_rows
        return 1.0 if self.thickness >= 3 else 0.4 if 0 <= spare < self.diameter else 0.45

    def _coloured(self, colours: Sequence[Colour]) -> Ints:
        bright = np.array([*((*colour, 255) for colour in colours), (0, 0, 0, 0)], np.uint8)
        palette = np.concatenate((bright, (bright * (0.55, 0.55, 0.55, 1)).astype(np.uint8)))
        is_dim = np.zeros((self.diameter, self.diameter), np.bool_)
        if self.thickness >= _OUTLINED_FROM:
            positions = self.positions.reshape(is_dim.shape)
            is_dim[1:, 1:] = (positions[1:, 1:] != positions[:-1, 1:]) | (positions[1:, 1:] != positions[1:, :-1])
        for segment, starts in zip(self.segments, self._pixel_starts, strict=True):
            if segment.n_missing:
                pixels = self._pixels[starts[0] : starts[-1]]
                rows, columns = np.divmod(pixels[self.positions[pixels] >= segment.n_present], self.diameter)
                is_dim[rows, columns] |= (rows + columns) % 8 < 4
        shades = self.classes + is_dim.ravel() * np.uint16(len(bright))
        return palette.view(np.uint32).ravel().take(shades).view(np.uint8).reshape(self.diameter, self.diameter, 4)

    def at(self, point: Point) -> tuple[int, int] | None:
        """The segment and the position that are shown at a point."""
        column, row = (math.floor((coordinate + 1) * self.diameter / 2) for coordinate in point)
        if not (0 <= column < self.diameter and 0 <= row < self.diameter):
            return None
        pixel = row * self.diameter + column
        segment = int(self._wedges.segments[pixel])
        return None if segment == NO_SEGMENT else (segment, int(self.positions[pixel]))

    def _line_of(self, segment: int, position: int) -> int:
        starts = self._row_starts[segment]
        return min(int(np.searchsorted(starts, position, side="right")) - 1, len(starts) - 2)

    def line_around(self, segment: int, position: int) -> tuple[int, int]:
        """The stretch of positions on the split line that holds `position`."""
        line = self._line_of(segment, position)
        return int(self._row_starts[segment][line]), int(self._row_starts[segment][line + 1])

    def _point(self, segment: int, along: float, across: float) -> Point:
        """From pixels along and across the halving line, held within the segment."""
        angle = halving_angle(segment, len(self.segments))
        outward = min(2 * along / self.diameter, 1.0)
        reach = min(outward * math.tan(math.pi / max(len(self.segments), 2.0001)), math.sqrt(1 - outward**2))
        sideways = max(-reach, min(2 * across / self.diameter, reach))
        sine, cosine = math.sin(angle), math.cos(angle)
        return outward * sine + sideways * cosine, sideways * sine - outward * cosine

    def line_outline(self, segment: int, position: int) -> list[Point]:
        inner = self._line_of(segment, position) * self.thickness + 0.01
        corners = ((0, -1), (0, 1), (1, 1), (1, -1), (0, -1))
        return [self._point(segment, inner + out * self.thickness, side * math.inf) for out, side in corners]

    def _across(self, segment: int, line: int, position: float) -> float:
        first_row, end_row = self._row_starts[segment][line : line + 2].tolist()
        first, end = self._pixel_starts[segment][line : line + 2].tolist()
        place = first + math.ceil((position - first_row) * (end - first) / max(end_row - first_row, 1))
        return float(self._wedges.across[self._pixels[min(place, end - 1)]])

    def centre_of(self, segment: int, position: int) -> Point:
        line = self._line_of(segment, position)
        return self._point(segment, (line + 0.5) * self.thickness, self._across(segment, line, position + 0.5))

    def border_path(self, segment: int, border: int) -> list[Point]:
        """The edge between the rows before `border` and the rest: two lines joined by a step."""
        line = self._line_of(segment, border)
        inner, outer = line * self.thickness + 0.01, (line + 1) * self.thickness
        start = math.inf if line % 2 else -math.inf
        if border == self._row_starts[segment][line]:
            return [self._point(segment, inner, start), self._point(segment, inner, -start)]
        step = self._across(segment, line, border)
        corners = ((outer, start), (outer, step), (inner, step), (inner, -start))
        return [self._point(segment, along, across) for along, across in corners]
