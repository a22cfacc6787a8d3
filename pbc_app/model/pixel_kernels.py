"""The compiled loops behind the data view."""

import math

import numpy as np

from learners.arrays import Floats, Ints
from learners.kernels.jit import inlined, kernel

NO_SEGMENT = -1
_LOW_BITS = (1 << 31) - 1
_NUDGE = 0.06
"""A border that runs exactly between two rows of pixels takes one of them, not both or neither."""


@kernel
def _place_by_key(items: Ints, keys: Ints, places: Ints, ordered: Ints) -> None:
    for item in items:
        ordered[places[keys[item]]] = item
        places[keys[item]] += 1


@kernel
def _count_keys(items: Ints, keys: Ints, counts: Ints) -> None:
    for item in items:
        counts[keys[item]] += 1


def sort_by_key(items: Ints, keys: Ints, n_keys: int) -> tuple[Ints, Ints]:
    """`items` in stable order of `keys[item]`, and where each key starts. All are uint32."""
    starts, ordered = np.zeros(n_keys + 1, np.uint32), np.empty_like(items)
    _count_keys(items, keys, starts[1:])
    np.cumsum(starts, out=starts)
    _place_by_key(items, keys, starts.copy(), ordered)
    return ordered, starts


@kernel
def keep_marked(
    order: Ints, starts: Ints, marks: Ints, met: Ints, as_rows: bool, kept: Ints, kept_starts: Ints
) -> None:
    """Copies the marked rows in their order, or their marks less one, and maps `starts` to places in `kept`.

    `kept` has one spare cell, as every row is written. Marks are fetched into `met` first: some processors would
    otherwise wait for each before they ask for the next.
    """
    count = np.uint64(0)
    for stretch in range(len(starts) - 1):
        for first in range(starts[stretch], starts[stretch + 1], len(met)):
            rows = order[first : min(first + len(met), starts[stretch + 1])]
            for place in range(len(rows)):
                met[np.uint64(place)] = marks[rows[np.uint64(place)]]
            for place in range(len(rows)):
                mark = met[np.uint64(place)]
                kept[count] = rows[np.uint64(place)] if as_rows else mark - 1
                count += np.uint64(mark != 0)
        kept_starts[stretch + 1] = count


@kernel
def count_stretches(labels: Ints, starts: Ints, counts: Ints) -> None:
    """`counts[stretch, class]`"""
    for stretch in range(len(starts) - 1):
        for label in labels[starts[stretch] : starts[stretch + 1]]:
            counts[stretch, label] += 1


@kernel
def measure_wedges(turns: Floats, axes: Floats, gap: float, segments: Ints, along: Floats, across: Floats) -> None:
    """For each pixel of a square: its segment, and its distances along and across that segment's halving line.

    `turns` is a pixel's angle as a share of the circle, `axes` each halving line's direction.
    """
    diameter = len(turns)
    radius, half_angle = diameter / 2, math.pi / len(axes)
    edge_sine, edge_cosine = math.sin(half_angle), math.cos(half_angle)
    for row in range(diameter):
        for column in range(diameter):
            x, y = column + 0.5 - radius, row + 0.5 - radius
            segment = min(int(turns[row, column] * len(axes)), len(axes) - 1)
            outward = x * axes[segment, 0] + y * axes[segment, 1]
            sideways = y * axes[segment, 0] - x * axes[segment, 1]
            inside = (
                x * x + y * y <= radius * radius and outward * edge_sine - abs(sideways + _NUDGE) * edge_cosine > gap
            )
            pixel = row * diameter + column
            segments[pixel], along[pixel], across[pixel] = (segment if inside else NO_SEGMENT, outward, sideways)


@kernel
def reverse_odd_lines(pixels: Ints, starts: Ints) -> None:
    for line in range(1, len(starts) - 1, 2):
        first, last = np.int64(starts[line]), np.int64(starts[line + 1]) - 1
        while first < last:
            pixels[first], pixels[last] = pixels[last], pixels[first]
            first, last = first + 1, last - 1


@kernel
def fill_segment(
    pixels: Ints,
    pixel_starts: Ints,
    row_starts: Ints,
    labels: Ints,
    probes: int,
    books: Ints,
    shown: Ints,
    classes: Ints,
) -> None:
    """Spreads the rows of each line over its pixels; writes each pixel's position in `labels`, and its class.

    A pixel that stands for several rows looks at `probes` of them, and shows the one whose class is owed the most so
    far. So every stretch has its true class shares. `books` has five rows: what each class is owed, then scratch.
    """
    owed, on_line = books[0], books[1]
    for line in range(len(pixel_starts) - 1):
        n_pixels = np.int64(pixel_starts[line + 1]) - np.int64(pixel_starts[line])
        rows = labels[row_starts[line] : row_starts[line + 1]]
        rows_per_pixel, is_shared = len(rows) / max(int(n_pixels), 1), len(rows) > n_pixels
        if is_shared:
            _count_classes(rows, books[1:])
        for place in range(n_pixels):
            chosen = min(row_starts[line] + int(place * rows_per_pixel + 1e-6), len(labels) - 1)
            if is_shared:
                end = row_starts[line] + int((place + 1) * rows_per_pixel + 1e-6)
                # With the position in the low bits, the loop needs no branch.
                most, passed = -(1 << 62), int(((place + 1) << 16) / n_pixels)
                for position in range(chosen, min(end, chosen + probes)):
                    label = labels[np.uint64(position)]
                    most = max(most, (owed[label] + (on_line[label] * passed >> 16)) << 31 | position)
                owed[labels[np.uint64(most & _LOW_BITS)]] -= end - chosen
                chosen = most & _LOW_BITS
            pixel = pixels[np.uint64(pixel_starts[line] + place)]
            shown[pixel], classes[pixel] = chosen, labels[np.uint64(chosen)]
        for label in range(len(owed) * is_shared):
            owed[label] += on_line[label]


@inlined
def _count_classes(labels: Ints, tallies: Ints) -> None:
    """Into `tallies[0]`. Four tallies take turns, as each step would otherwise wait for the one before."""
    tallies[:] = 0
    for position in range(len(labels)):
        tallies[np.uint64(position & 3), labels[np.uint64(position)]] += 1
    for label in range(tallies.shape[1]):
        tallies[0, label] += tallies[1, label] + tallies[2, label] + tallies[3, label]
