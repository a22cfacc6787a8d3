import itertools
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learners import concepts
from learners.crew import last
from learners.routing import branches, partition
from pbc_app.model.best_splits import best_draft, usefulness
from pbc_app.model.draft import Draft
from pbc_app.model.hints import find_hints
from pbc_app.model.histogram import Histogram
from pbc_app.model.segments import NodeData, SortedTable
from tests.tables import random_table, seeds, table_from

PURE, CLUSTER, COMPLETE, DIFFERENT = range(4)


def root_of(table):
    return NodeData(SortedTable(table, 0), table.all_rows())


def hints_for(table):
    return {hint.strategy: hint for hint in last(find_hints(table, root_of(table), [a.name for a in table.attributes]))}


def entropy_after(table, parts):
    """In bits a row, where `parts` names each row's partition."""
    weights = np.ones(len(table)) if table.weights is None else table.weights
    cells, sizes = Counter(), Counter()
    for part, label, weight in zip(parts, table.labels, weights, strict=True):
        cells[part, label] += weight
        sizes[part] += weight
    return -sum(weight * math.log2(weight / sizes[part]) for (part, _), weight in cells.items()) / weights.sum()


def entropy_of(draft):
    return entropy_after(draft.table, branches(draft.split, draft.table, draft.table.all_rows()))


@given(seeds, st.integers(1, 3), st.booleans())
def test_the_best_cuts_are_those_that_trying_all_finds(seed, n_cuts, is_weighted):
    random = np.random.default_rng(seed)
    x = np.r_[np.arange(9.0), np.where(random.random(40) < 0.1, np.nan, random.integers(9, size=40))]
    table = table_from(x=x, y=random.integers(3, size=49))
    table = replace(table, weights=random.uniform(0.2, 5, 49)) if is_weighted else table
    draft = best_draft(table, root_of(table).segment("x"), n_cuts + 1)
    tried = (np.where(np.isnan(x), -1, np.digitize(x, c)) for c in itertools.combinations(np.arange(8) + 0.5, n_cuts))
    assert len(draft.cuts) == n_cuts
    assert entropy_of(draft) == pytest.approx(min(entropy_after(table, parts) for parts in tried))


@given(seeds, st.integers(2, 3))
def test_the_best_grouping_for_two_classes_is_the_one_that_trying_all_finds(seed, n_groups):
    random = np.random.default_rng(seed)
    codes = np.r_[np.arange(5), random.integers(5, size=30)]
    table = table_from(x=[f"c{code}" for code in codes], y=random.random(35) < random.random(5)[codes])
    tried = (np.array(grouping)[codes] for grouping in itertools.product(range(n_groups), repeat=5))
    draft = best_draft(table, root_of(table).segment("x"), n_groups)
    assert entropy_of(draft) == pytest.approx(min(entropy_after(table, parts) for parts in tried))


def test_groups_need_not_be_neighbours_when_there_are_more_classes():
    table = table_from(x=list("aaaabbbbccccdddd"), y=list("0002" + "1113" + "2220" + "3331"))
    assert set(best_draft(table, root_of(table).segment("x"), 2).groups) == {("a", "c"), ("b", "d")}


def test_cuts_are_exact_among_many_values_and_as_many_as_pay():
    x = np.random.default_rng(0).permutation(50_000) * 1.0
    table = table_from(x=x, y=(x > 1234) & (x < 31_007) | (x > 44_444))
    assert best_draft(table, root_of(table).segment("x"), None).borders == [1235, 31_007, 44_445]


def test_each_strategy_finds_the_attribute_that_was_made_for_it():
    random = np.random.default_rng(1)
    y = random.permutation(np.arange(8000) % 2)

    def drawn(*stretches):
        """Values in which each (share of the rows, share of class 1) takes the next unit interval."""
        chances = np.array([[size * (1 - share), size * share] for size, share in stretches])
        units = [random.choice(len(stretches), len(y), p=chance / chance.sum()) for chance in chances.T]
        return np.choose(y, units) + random.random(len(y))

    columns = {
        "noise": random.random(len(y)),
        "pure": drawn((0.1, 1), (0.9, 0.445)),
        "cluster": drawn((0.3, 0.3), (0.4, 0.82), (0.3, 0.3)),
        "complete": drawn((0.25, 0.82), (0.25, 0.18), (0.25, 0.82), (0.25, 0.18)),
    }
    hints = hints_for(table_from(**columns, y=y))
    assert [hints[s].draft.split.attribute for s in range(4)] == ["pure", "cluster", "complete", "complete"]
    assert hints[PURE].draft.cuts == pytest.approx([1], abs=0.01) and "1 partition" in hints[PURE].reason
    assert hints[CLUSTER].draft.cuts == pytest.approx([1, 2], abs=0.05)
    assert all(hints[s].draft.cuts == pytest.approx([1, 2, 3], abs=0.05) for s in (COMPLETE, DIFFERENT))
    assert list(hints_for(table_from(x=drawn((0.5, 0.4), (0.5, 0.6)), y=y))) == [DIFFERENT]


@pytest.mark.parametrize("n_rows", [100, 5000])
def test_no_hint_is_made_of_chance(n_rows):
    random = np.random.default_rng(n_rows)
    columns = {f"x{i}": random.random(n_rows) for i in range(10)}
    columns["code"] = [f"c{code}" for code in random.integers(n_rows // 4, size=n_rows)]
    assert not hints_for(table_from(**columns, y=random.random(n_rows) < 0.3))
    assert not hints_for(concepts.xor(5, 5, n_rows))


@given(seeds)
def test_hints_and_best_splits_can_be_applied_on_any_table(seed):
    table = random_table(seed)
    for hint in hints_for(table).values():
        assert hint.draft.is_complete and hint.draft.counts.sum() == len(table)
        ends = {0, *hint.draft.borders, hint.draft.segment.n_present}
        assert all(first in ends and end in ends for first, end in hint.stretches)
    for segment in root_of(table).segments([a.name for a in table.attributes]):
        assert best_draft(table, segment, None).counts.sum() == len(table) and math.isfinite(usefulness(table, segment))


@given(seeds)
def test_a_histogram_holds_every_row_and_the_gain_of_each_cut(seed):
    table = random_table(seed)
    for segment in root_of(table).segments([a.name for a in table.attributes]):
        histogram = Histogram.of(table, segment)
        if not segment.attribute.has_categories:
            expected = [
                np.histogram(segment.column[table.labels == c], histogram.edges)[0] for c in range(len(table.classes))
            ]
            assert (expected == histogram.counts.T).all()
        assert histogram.counts.sum() + histogram.n_outside + segment.n_missing == len(table)
        for x, gain in zip(histogram.cuts[:4], histogram.gains, strict=False):
            after = entropy_of(Draft.at_borders(table, segment, [histogram.border_near(x)]))
            assert gain == pytest.approx(entropy_after(table, [0] * len(table)) - after, abs=1e-9)


def test_an_outlier_does_not_squeeze_the_histogram():
    table = table_from(x=np.r_[np.arange(999) % 20, 1e9], y=np.arange(1000) % 2)
    histogram = Histogram.of(table, root_of(table).segment("x"))
    assert histogram.n_outside == 1 and histogram.edges.tolist() == (np.arange(21) - 0.5).tolist()


@given(seeds, st.booleans())
def test_a_drafts_counts_are_those_of_routing_every_row(seed, strict):
    table = random_table(seed)
    for segment in root_of(table).segments([a.name for a in table.attributes]):
        draft = Draft.start(table, segment)
        if not segment.attribute.has_categories and segment.n_present:
            draft = replace(draft, strict=strict).with_cuts(map(segment.value_at, (0, segment.n_present // 2)))
        parts = partition(draft.split, table, table.all_rows())
        assert draft.counts.tolist() == [list(table.class_counts(rows)) for rows in parts]
