import math

import numpy as np
import pytest
from hypothesis import given

from learners import concepts
from pbc_app.model.colours import PALETTES, class_colours
from pbc_app.model.picture import Picture
from pbc_app.model.segments import NodeData, SortedTable
from pbc_app.model.shapes import Bars, Circle
from tests.tables import random_table, seeds, table_from


def draw(table, diameter=None, shape=None, highlighted=None):
    segments = NodeData(SortedTable(table, 0), table.all_rows()).segments([a.name for a in table.attributes])
    return Picture(segments, class_colours(len(table.classes)), shape or Circle(diameter, len(segments)), highlighted)


def shown(picture, segment):
    """The centre of each of a segment's pixels, and the position that it shows."""
    xs, ys = ((np.arange(side) + 0.5) * 2 / side - 1 for side in (picture.shape.width, picture.shape.height))
    hits = [(x, y, picture.at((x, y))) for y in ys for x in xs]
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
    angle = picture.shape.halving_angle(3)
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
        assert sorted(segment.order) == list(rows) and (segment.labels == table.labels[segment.order]).all()
        assert [segment.text_at(start) for start in segment.category_starts[:-1]] == list(segment.categories)
        assert np.isnan(values).tolist() == [False] * segment.n_present + [True] * segment.n_missing
        changes = np.flatnonzero(np.diff(values[: segment.n_present])) + 1
        assert len(changes) == max(len(set(values[: segment.n_present])) - 1, 0)
        assert attribute.kind == "nominal" or (np.diff(values[: segment.n_present]) >= 0).all()
        for position in np.arange(len(rows)) + 0.3:
            assert segment.nearest_border(position) == min(changes, key=lambda c: abs(c - position), default=None)


def test_categories_are_ordered_by_their_class_mix():
    table = table_from(x=list("aaaabbbbccccdddd"), y=list("nyyy" + "nnnn" + "yyyy" + "nnny"))
    assert NodeData(SortedTable(table, 0), table.all_rows()).segment("x").categories == ("b", "d", "a", "c")


@pytest.mark.parametrize("n_rows", [1, 7, 150, 3000])
def test_bars_give_every_row_about_the_same_area_from_left_to_right(n_rows):
    picture = draw(concepts.numeric_xor(1, 2, n_rows), shape=Bars(200, 3, 30))
    xs, ys, positions = shown(picture, 1)
    areas = np.bincount(positions.astype(int))
    assert len(areas) == n_rows and areas.min() > 0 and abs(ys).max() < 1 / 3
    assert np.percentile(areas, 90) <= 1.5 * areas.mean() + 1
    assert abs((xs + 1) / 2 - (positions + 0.5) / n_rows).max() <= picture.thickness / 200 + 0.01
    assert all(abs(picture.at(picture.centre_of(1, p))[1] - p) <= (n_rows > 150) for p in range(min(n_rows, 140)))


@pytest.mark.parametrize("shape", [Circle(120, 2), Bars(150, 2, 40)])
def test_each_row_of_a_highlighted_rare_class_can_be_found_among_many(shape):
    x = np.arange(100_000.0)
    table = table_from(x=x, z=-x, y=x % 20_000 == 10_000)
    picture = draw(table, shape=shape, highlighted=1)
    positions = shown(picture, 0)[2].astype(int)
    found = positions[table.labels[picture.segments[0].order[positions]] == 1]
    assert len(set(found)) == 5 and np.unique_counts(found).counts.min() >= 9
    assert (picture.image[..., :3].max(axis=2) > 100).sum() == (picture.classes == 1).sum()


@pytest.mark.parametrize("palette", PALETTES)
def test_every_palette_has_different_visible_colours_for_26_classes(palette):
    colours = PALETTES[palette](26)
    assert len(set(colours)) == 26 and all(max(colour) > 100 and min(colour) < 230 for colour in colours)


def test_the_colour_blind_safe_palette_differs_without_red_and_green():
    def closest(colours):
        seen = np.array([((red + 2 * green) / 3, blue) for red, green, blue in colours])
        return np.linalg.norm(seen[:, None] - seen, axis=2)[np.triu_indices(len(seen), 1)].min()

    assert closest(PALETTES["Colour-blind-safe colours"](7)) > 20 and closest(
        PALETTES["Colour-blind-safe colours"](26)
    ) > closest(class_colours(26))
