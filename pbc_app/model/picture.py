"""The picture of a node's rows, and where things are in it."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from learners.arrays import Floats, Ints
from pbc_app.model.colours import Colour
from pbc_app.model.pixel_kernels import NO_SEGMENT, fill_segment, reverse_odd_lines, sort_by_key
from pbc_app.model.segments import Segment, on_all_cores
from pbc_app.model.shapes import Point, Shape

_STEPS_PER_PIXEL = 4
_PROBES = 4
_OUTLINED_FROM = 7
"""Cells of at least this many pixels across get an outline, so that single rows can be told apart."""
_SPOT = 2
"""How far a highlighted row spreads, in pixels, if its class is rare."""


class _Ground:
    """What a shape's pixels are, whatever rows they show."""

    def __init__(self, shape: Shape, gap: float) -> None:
        self.segments, along, self.across = shape.measure(gap)
        steps = ((self.across + shape.height) * _STEPS_PER_PIXEL).astype(np.uint32)
        inside = np.flatnonzero(self.segments != NO_SEGMENT).astype(np.uint32)
        by_across = sort_by_key(inside, steps, 2 * shape.height * _STEPS_PER_PIXEL)[0]
        self.lines = lru_cache(3)(partial(_lines, shape.n_segments, self.segments, along, by_across))


_kept_ground = lru_cache(4)(_Ground)


def _lines(n_segments: int, segments: Ints, along: Floats, by_across: Ints, thickness: int) -> tuple[Ints, Ints]:
    """The pixels in filling order, and `starts[segment, line]` among them."""
    n_lines = 2 * (int(along.max()) // (2 * thickness) + 1)
    keys = (segments * n_lines + (along / thickness).astype(np.int32)).view(np.uint32)
    pixels, starts = sort_by_key(by_across, keys, n_segments * n_lines)
    reverse_odd_lines(pixels, starts)
    return pixels, np.column_stack((starts[:-1].reshape(-1, n_lines), starts[n_lines::n_lines]))


class Picture:
    """`image` is RGBA. Every row gets the same area in its segment, unless its class is `highlighted`."""

    def __init__(
        self, segments: Sequence[Segment], colours: Sequence[Colour], shape: Shape, highlighted: int | None = None
    ) -> None:
        self.segments, self.shape = segments, shape
        n_rows, n_pixels = len(segments[0]), shape.width * shape.height
        self.thickness = shape.thickness(n_rows)
        self._ground = (_Ground if shape.is_zoomed else _kept_ground)(shape, shape.gap(n_rows))
        self._pixels, self._pixel_starts = self._ground.lines(self.thickness)
        filled = (self._pixel_starts - self._pixel_starts[:, :1]).astype(np.int64)
        self._row_starts = (filled * n_rows + filled[:, -1:] // 2) // filled[:, -1:].clip(1)
        self.positions = np.full(n_pixels, -1, np.int32)
        """For each pixel, the position in its segment that it shows."""
        self.classes = np.full(n_pixels, len(colours), np.uint16)

        def fill(index: int) -> None:
            books, probes = np.zeros((5, len(colours)), np.int64), _PROBES
            if highlighted is not None:
                books[0, highlighted], probes = 3 * n_rows, n_rows
            starts = self._pixel_starts[index], self._row_starts[index]
            fill_segment(self._pixels, *starts, segments[index].labels, probes, books, self.positions, self.classes)

        on_all_cores(fill, range(len(segments)), n_rows)
        if highlighted is not None:
            self._spread(highlighted)
            colours = [c if label == highlighted else _faded(c) for label, c in enumerate(colours)]
        self.image = self._coloured(colours)

    def _spread(self, label: int) -> None:
        """Makes spots of a rare class's pixels, as a single one cannot be found."""
        seeds, lanes = np.flatnonzero(self.classes == label), self._ground.segments
        if self.thickness > 2 * _SPOT or len(seeds) * 100 > len(self._pixels):
            return
        positions, reach = self.positions[seeds], range(-_SPOT, _SPOT + 1)
        for right, down in sorted(((x, y) for x in reach for y in reach), key=lambda step: -math.hypot(*step)):
            near = (seeds + down * self.shape.width + right).clip(0, len(lanes) - 1)
            is_beside = (lanes[near] == lanes[seeds]) & (near % self.shape.width == seeds % self.shape.width + right)
            self.classes[near[is_beside]], self.positions[near[is_beside]] = label, positions[is_beside]

    def _coloured(self, colours: Sequence[Colour]) -> Ints:
        bright = np.array([*((*colour, 255) for colour in colours), (0, 0, 0, 0)], np.uint8)
        palette = np.concatenate((bright, (bright * (0.55, 0.55, 0.55, 1)).astype(np.uint8)))
        is_dim = np.zeros((self.shape.height, self.shape.width), np.bool_)
        if self.thickness >= _OUTLINED_FROM:
            positions = self.positions.reshape(is_dim.shape)
            is_dim[1:, 1:] = (positions[1:, 1:] != positions[:-1, 1:]) | (positions[1:, 1:] != positions[1:, :-1])
        for index, segment in enumerate(self.segments):
            if segment.n_missing:
                starts = self._pixel_starts[index]
                pixels = self._pixels[starts[self._line_of(index, segment.n_present)] : starts[-1]]
                rows, columns = np.divmod(pixels[self.positions[pixels] >= segment.n_present], self.shape.width)
                is_dim[rows, columns] |= (rows + columns) % 8 < 4
        shades = self.classes + is_dim.ravel() * np.uint16(len(bright))
        return palette.view(np.uint32).ravel().take(shades).view(np.uint8).reshape(*is_dim.shape, 4)

    def at(self, point: Point) -> tuple[int, int] | None:
        """The segment and the position that are shown at a point."""
        width, height = self.shape.width, self.shape.height
        column, row = math.floor((point[0] + 1) * width / 2), math.floor((point[1] + 1) * height / 2)
        if not (0 <= column < width and 0 <= row < height):
            return None
        pixel = row * width + column
        segment = int(self._ground.segments[pixel])
        return None if segment == NO_SEGMENT else (segment, int(self.positions[pixel]))

    def _line_of(self, segment: int, position: int) -> int:
        starts = self._row_starts[segment]
        return min(int(np.searchsorted(starts, position, side="right")) - 1, len(starts) - 2)

    def line_around(self, segment: int, position: int) -> tuple[int, int]:
        """The stretch of positions on the split line that holds `position`."""
        line = self._line_of(segment, position)
        return int(self._row_starts[segment, line]), int(self._row_starts[segment, line + 1])

    def outline(self, segment: int, first: int, last: int) -> list[Point]:
        """Around the lines that hold these two positions, and all lines between. It starts with the inner edge."""
        inner, outer = self._line_of(segment, first), self._line_of(segment, last) + 1
        alongs = np.linspace(inner, outer, min(outer - inner, 40) + 1) * self.thickness + 0.01
        left, right = ([self.shape.point(segment, a, side) for a in alongs.tolist()] for side in (-math.inf, math.inf))
        return [left[0], *right, *reversed(left)]

    def _across(self, segment: int, line: int, position: float) -> float:
        first_row, end_row = self._row_starts[segment, line : line + 2].tolist()
        first, end = self._pixel_starts[segment, line : line + 2].tolist()
        place = first + math.ceil((position - first_row) * (end - first) / max(end_row - first_row, 1))
        return float(self._ground.across[self._pixels[min(place, end - 1)]])

    def centre_of(self, segment: int, position: int) -> Point:
        line = self._line_of(segment, position)
        return self.shape.point(segment, (line + 0.5) * self.thickness, self._across(segment, line, position + 0.5))

    def middle_of(self, segment: int, first: int, end: int) -> Point:
        """Of a stretch, on the halving line."""
        return self.shape.point(segment, (self._line_of(segment, (first + end) // 2) + 0.5) * self.thickness, 0)

    def border_path(self, segment: int, border: int) -> list[Point]:
        """The edge between the rows before `border` and the rest: two lines joined by a step."""
        line = self._line_of(segment, border)
        inner, outer = line * self.thickness + 0.01, (line + 1) * self.thickness
        start = math.inf if line % 2 else -math.inf
        if border == self._row_starts[segment, line]:
            return [self.shape.point(segment, inner, start), self.shape.point(segment, inner, -start)]
        step = self._across(segment, line, border)
        corners = ((outer, start), (outer, step), (inner, step), (inner, -start))
        return [self.shape.point(segment, along, across) for along, across in corners]


def _faded(colour: Colour) -> Colour:
    red, green, blue = (44 + level // 7 for level in colour)
    return red, green, blue
