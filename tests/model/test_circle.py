import math

import numpy as np
import pytest
from hypothesis import given

from learners import concepts
from pbc_app.model.circle import Picture, halving_angle
from pbc_app.model.colours import class_colours
from pbc_app.model.segments import NodeData, SortedTable
from tests.tables import random_table, seeds, table_from


def draw(table, diameter):
    data = NodeData(SortedTable(table, 0), table.all_rows())
    return Picture(
        [data.segment(a.name) for a in table.attributes], data.whole.labels, class_colours(len(table.classes)), diameter
    )


def shown(picture, segment):
    """The centre of each of a segment's pixels, and the position that it shows."""
    centres = (np.arange(picture.diameter) + 0.5) * 2 / picture.diameter - 1
    hits = [(x, y, picture.at((x, y))) for y in centres for x in centres]
    return np.array([(x, y, hit[1]) for x, y, hit in hits if hit and hit[0] == segment]).T


def test_the_colours_run_from_green_to_orange_and_are_never_black_or_white():
    assert class_colours(2) == [(0x11, 0xED, 0x7F), (0xED, 0x7F, 0x11)]
    assert len(set(colours := class_colours(26))) == 26 and all(max(c) - min(c) > 150 for c in colours)


@pytest.mark.parametrize(
    ("n_rows", "n_attributes", "diameter"), [(10_000, 20, 516), (2000, 50, 374), (150, 4, 500), (7, 1, 90), (7, 2, 90)]
)
def test_every_value_gets_a_pixel_of_its_class_and_the_circle_is_full(n_rows, n_attributes, diameter):
    table = concepts.numeric_xor(1, n_attributes - 1, n_rows)
    picture = draw(table, diameter)
    centres = (np.arange(diameter) + 0.5) * 2 / diameter - 1
    hits = {
        (hit, picture.classes[r * diameter + c])
        for r, y in enumerate(centres)
        for c, x in enumerate(centres)
        if (hit := picture.at((x, y)))
    }
    assert len(hits) == n_rows * n_attributes
    assert all(label == table.labels[picture.segments[s].order[p]] for (s, p), label in hits)
    assert (picture.image[..., 3] > 0).mean() > 0.9 * math.pi / 4 * min(n_attributes / 2, 1)


def test_rows_run_outward_and_back_and_forth_along_lines_across_the_halving_line():
    picture = draw(concepts.numeric_xor(1, 4, 400), 200)
    xs, ys, positions = shown(picture, 3)
    angle = halving_angle(3, 5)
    along, across = xs * math.sin(angle) - ys * math.cos(angle), xs * math.cos(angle) + ys * math.sin(angle)
    lines = (along * 100 / picture.thickness).astype(int)
    for line in range(3, lines.max() - 1):
        assert positions[lines == line].max() < positions[lines == line + 1].min()
        assert np.corrcoef(across[lines == line], positions[lines == line])[0, 1] * (-1) ** line > 0.9


def test_with_more_rows_than_pixels_class_shares_stay_true():
    x = np.arange(200_000.0)
    picture = draw(table_from(x=x, z=-x, y=(x % 20 == 0) & (x < 100_000)), 100)
    for segment, is_mixed_half in ((0, np.less), (1, np.greater_equal)):
        positions = shown(picture, segment)[2].astype(int)
        rare = picture.segments[segment].order[positions] % 20 == 0
        assert rare[is_mixed_half(positions, 100_000)].mean() == pytest.approx(0.05, abs=0.002)


def test_ties_are_shuffled_and_stay_so():
    table = table_from(x=[1.0] * 400, y=["a"] * 200 + ["b"] * 200)
    order = SortedTable(table, 0).orders[0]
    assert 0.35 < table.labels[order[:200]].mean() < 0.65
    rows = np.arange(0, 400, 3, dtype=np.uint32)
    assert NodeData(SortedTable(table, 0), rows).segment("x").order.tolist() == [row for row in order if row in rows]


@given(seeds)
def test_a_nodes_segments_are_sorted_with_missing_values_last(seed):
    table = random_table(seed)
    rows = table.all_rows()[::2].copy()
    data = NodeData(SortedTable(table, seed), rows)
    for attribute in table.attributes:
        segment = data.segment(attribute.name)
        values = segment.column[segment.order]
        assert sorted(segment.order) == list(rows)
        assert np.isnan(values).tolist() == [False] * segment.n_present + [True] * segment.n_missing
        changes = np.flatnonzero(np.diff(values[: segment.n_present])) + 1
        assert len(changes) == max(len(set(values[: segment.n_present])) - 1, 0)
        assert attribute.kind == "nominal" or (np.diff(values[: segment.n_present]) >= 0).all()
        for position in np.arange(len(rows)) + 0.3:
            assert segment.nearest_border(position) == min(changes, key=lambda c: abs(c - position), default=None)


def test_categories_are_ordered_by_their_class_mix():
    table = table_from(x=list("aaaabbbbccccdddd"), y=list("nyyy" + "nnnn" + "yyyy" + "nnny"))
    assert NodeData(SortedTable(table, 0), table.all_rows()).segment("x").categories == ("b", "d", "a", "c")
