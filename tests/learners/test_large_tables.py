"""The shortcuts that large tables take give what the plain ways give."""

import gc
import itertools
import json
import math
import pickle
import weakref
from contextlib import closing
from dataclasses import FrozenInstanceError, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learners import decoding, grower, ranking
from learners.bulk import collector_paused
from learners.catalogue import learn, settings_for
from learners.coding import encode
from learners.counting import recount
from learners.kernels import orders
from learners.routing import partition, route, rows_at
from learners.spelling import short_cut
from learners.table import Attribute, Table
from learners.tree import Tree
from learners.tree_json import tree_to_json
from tests import reference
from tests.tables import fitted, outline, random_hand_tree, random_table, seeds, table_from, whole_task

OPTIONS = [{}, {"criterion": "gini"}, {"criterion": "gain-ratio"}, {"min_rows_per_leaf": 7}, {"learner": "sid3"}]


def noisy_table(seed, n_rows, n_classes=2, weighted=False):
    """Numbers with ties, a spike and gaps that tell of the class, and categories."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(4, n_rows))
    score = x[0] + x[1] * x[2] + (x[3] > 1) + random.normal(size=n_rows)
    table = table_from(
        smooth=x[0],
        tied=x[1].round(2),
        spike=x[2].clip(0),
        gaps=np.where(x[3] > 1, np.nan, x[3]),
        kind=np.array(list("abcd"))[(score > 1) + random.integers(3, size=n_rows)],
        y=np.digitize(score, np.quantile(score, np.arange(1, n_classes) / n_classes)),
    )
    return table.with_weights(random.integers(1, 5, n_rows).astype(float)) if weighted else table


@settings(max_examples=40)
@given(seeds, st.sampled_from([2, 3, 11]), st.booleans(), st.sampled_from(OPTIONS))
def test_kept_orders_give_the_tree_that_tallies_give(seed, n_classes, weighted, options):
    table = noisy_table(seed, 1000, n_classes, weighted)
    data = encode(table, table.all_rows()).data
    assert len(orders.Orders.for_data(data).entries) == 4
    swept = fitted(table, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(orders, "_ALWAYS_TALLIED_CODES", 1000)
        assert len(orders.Orders.for_data(data).entries) == 0
        assert outline(fitted(table, **options).root) == outline(swept.root)


@settings(max_examples=8)
@given(seeds, st.sampled_from(["gain", "gini"]), st.sampled_from([2, 3]))
def test_a_swept_cut_has_the_greatest_gain_under_any_weights(seed, criterion, n_classes):
    table = noisy_table(seed, 130, n_classes).with_weights(np.random.default_rng(seed).uniform(0.01, 3, 130))
    rows = table.all_rows()
    made = partition(fitted(table, criterion=criterion, max_depth=1).root.split, table, rows)
    best = max(reference.gain(table, parts, criterion) for parts in reference.all_partitions(table, rows.tolist()))
    assert reference.gain(table, [part.tolist() for part in made], criterion) == pytest.approx(best)


@pytest.mark.parametrize("options", [{}, {"max_depth": 4}, {"binary": True}])
def test_a_tree_that_is_grown_and_decoded_in_parts_is_the_same(monkeypatch, options):
    table = noisy_table(0, 3000, 3)
    whole = tree_to_json(fitted(table, **options))
    monkeypatch.setattr(grower, "MOST_SUBTREE_ROWS", 200)
    monkeypatch.setattr(decoding, "NODES_AT_A_TIME", 50)
    monkeypatch.setattr(decoding, "ROWS_AT_A_TIME", 500)
    assert tree_to_json(fitted(table, n_jobs=3, **options)) == whole
    assert gc.isenabled()


@pytest.mark.parametrize("learner", ["id3", "sid3", "rtg"])
def test_threads_never_change_a_large_tree(learner):
    table = noisy_table(1, 50_000)
    one, many = (fitted(table, learner, seed=3, max_depth=9, n_jobs=n_jobs).root for n_jobs in (1, 4))
    assert outline(one) == outline(many) == outline(recount(one, table, table.all_rows()))
    assert len({node.id for node in one.nodes()}) == one.n_nodes


ODD_NUMBERS = [math.nan, -math.nan, math.inf, -math.inf, 0.0, -0.0, 5e-324, 1e300, 2.0**53, 2.0**53 + 2, -(2.0**60)]
COLUMNS = st.one_of(
    st.lists(st.floats() | st.sampled_from(ODD_NUMBERS), min_size=1, max_size=60),
    st.lists(st.integers(-9, 9).map(float) | st.sampled_from([math.nan, 1e-20]), min_size=30, max_size=60),
    st.lists(st.integers(-9, 9).map(float) | st.just(math.nan), min_size=30, max_size=60),
    st.lists(st.integers(0, 200).map(lambda steps: -1 - steps * 2.0**-52), min_size=1, max_size=60),
)


@settings(max_examples=200)
@given(COLUMNS, st.sampled_from([0, 1000]))
def test_ranks_are_dense_with_missing_values_last(column, fewest_packed_rows):
    values = np.array([column, column[::-1]])
    table = Table((Attribute("a"), Attribute("b")), values, np.zeros(len(column), np.int32), ("only",))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "_FEWEST_PACKED_ROWS", fewest_packed_rows)
        assert table.ranks.tolist() == [reference.ranks(column), reference.ranks(column[::-1])]
    assert table.ranks.dtype == np.uint32


@given(seeds)
def test_some_rows_are_coded_as_a_table_of_their_own(seed):
    table = random_table(seed, 300)
    rows = np.random.default_rng(seed).permutation(len(table))[: len(table) // 2]
    sample = encode(table, rows)
    for index, column in enumerate(sample.columns):
        codes = sample.data.codes[:, index] - sample.data.first_codes[index]
        assert codes.tolist() == reference.ranks(table.values[column, rows].tolist())
    assert sorted(sample.columns) == [c for c, own in enumerate(table.values) if max(reference.ranks(own[rows]))]


@settings(max_examples=15)
@given(seeds)
def test_more_rows_than_lanes_reach_their_leaves_in_any_layout(seed):
    table = random_table(seed, 900)
    tree = random_hand_tree(table, seed, 12)
    nodes, document = tree.root.nodes(), json.loads(tree_to_json(tree))
    expected = [reference.leaf_for(document, row)["id"] for row in reference.text_rows(table)]
    for values in (table.values, np.asfortranarray(table.values), table.values.repeat(2, axis=1)[:, ::2]):
        assert [nodes[p].id for p in route(tree.root, replace(table, values=values)).reached] == expected
    for path, node in tree.root.walk():
        below = {one.id for one in node.nodes()}
        assert rows_at(tree.root, path, table).tolist() == [row for row, leaf in enumerate(expected) if leaf in below]


@settings(max_examples=300)
@given(st.floats(-1e6, 1e6), st.floats(1e-9, 1e6), st.integers(0, 9))
def test_a_cut_has_the_fewest_digits(low, gap, decimals):
    low, high = round(low, decimals), round(low + gap, decimals)
    if low < high and not low < 0 < high:
        assert short_cut(low, high) == reference.shortest_cut(low, high)


def test_nodes_are_frozen_and_keep_their_ids_apart():
    table = noisy_table(0, 300)
    tree = pickle.loads(pickle.dumps(fitted(table)))
    with pytest.raises(FrozenInstanceError):
        tree.root.label = 1
    fresh = tree.root.children[0].rebuilt(lambda _, node, below: replace(node, children=below, id=None))
    edited = tree.with_subtree((0,), fresh).root
    assert len({node.id for node in edited.nodes()} - {None}) == edited.n_nodes
    assert edited.last_id == max(node.id for node in edited.nodes()) > tree.root.last_id
    assert edited.children[1] is tree.root.children[1]


@pytest.mark.parametrize("learner", ["id3", "lsid3", "iidt", "compact"])
@pytest.mark.parametrize("n_yields", [3, None])
def test_a_search_that_ends_or_is_stopped_frees_its_rows_without_the_collector(learner, n_yields):
    table = noisy_table(0, 21_000 if learner == "id3" else 150)
    task, alive = whole_task(Tree.start(table), table), weakref.ref(table)
    with collector_paused():
        with closing(learn(task, settings_for(learner, steps=1, n_jobs=2))) as results:
            assert list(itertools.islice(results, n_yields))
        del table, task, results
        assert alive() is None
