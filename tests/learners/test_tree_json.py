import copy
import json
import pickle
from dataclasses import replace

import jsonschema
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from learners import InputError, tree_from_json, tree_to_json
from learners.frames import read_matching, unlabelled_table
from learners.models import apply, splits_of, used_attributes
from learners.scoring import predict
from learners.tree import Node, Split, Tree
from pbc_app.files.resources import RESOURCES
from tests import reference
from tests.tables import fitted, outline, random_hand_tree, random_table, seeds, table_from

SCHEMA = jsonschema.Draft202012Validator(json.loads((RESOURCES / "tree.schema.json").read_text()))

MINIMAL = {
    "format": "pbc-tree",
    "version": 1,
    "target": "class",
    "classes": ["no", "yes"],
    "attributes": [{"name": "age", "kind": "numeric"}, {"name": "job", "kind": "nominal"}],
    "nodes": [
        {
            "label": "no",
            "counts": [60, 40],
            "lock": "all",
            "children": [1, 2, 3],
            "split": {"attribute": "age", "cuts": [30, 59.5], "missing": 1},
        },
        {"label": "yes", "counts": [2, 18]},
        {
            "label": "no",
            "counts": [55, 10],
            "children": [4, 5],
            "split": {"attribute": "job", "groups": [["clerk", "cook"], ["nurse"]], "missing": 0, "other": 0},
        },
        {"label": "yes", "counts": [3, 12]},
        {"label": "no", "counts": [54, 2]},
        {"label": "yes", "counts": [1, 8]},
    ],
}


def changed(place, value):
    document = target = copy.deepcopy(MINIMAL)
    for key in place[:-1]:
        target = target[key]
    target[place[-1]] = value
    return json.dumps(document)


def score(text, **columns):
    tree = tree_from_json(text)
    read = read_matching(pd.DataFrame(columns), used_attributes(tree), splits_of(tree))
    return apply(tree, unlabelled_table(tree, *read))


def test_a_minimal_file_scores_by_name_and_flags_unseen_categories():
    SCHEMA.validate(MINIMAL)
    prediction = score(json.dumps(MINIMAL), job=["x", "nurse", "pilot", None, "cook"], age=[30, 59.5, 40, None, 60])
    assert prediction.leaf_ids.tolist() == [1, 5, 4, 4, 3]
    assert prediction.guessed.tolist() == [False, False, True, False, False]
    assert prediction.probabilities[0].tolist() == [0.1, 0.9]


def test_missing_values_and_aliases_apply_when_scoring():
    attributes = [
        {"name": "age", "kind": "numeric", "missing_values": [-999]},
        {"name": "job", "kind": "nominal", "aliases": {"RN": "nurse"}},
    ]
    assert score(changed(["attributes"], attributes), age=[-999.0, -998], job=["RN", "RN"]).leaf_ids.tolist() == [5, 1]


def test_an_empty_leaf_takes_its_parents_probabilities():
    prediction = score(changed(["nodes", 5, "counts"], [0, 0]), age=[40], job=["nurse"])
    assert prediction.probabilities[0] == pytest.approx([55 / 65, 10 / 65])


@given(seeds)
def test_files_follow_the_schema_and_an_independent_reader_agrees(seed):
    table = random_table(seed)
    for tree in (random_hand_tree(table, seed), fitted(table, binary=bool(seed % 2))):
        text = tree_to_json(tree)
        SCHEMA.validate(document := json.loads(text))
        assert tree_to_json(tree_from_json(text)) == text
        leaves = [reference.leaf_for(document, row)["id"] for row in reference.text_rows(table)]
        assert predict(tree.root, table).leaf_ids.tolist() == leaves
        assert len({node.id for node in tree.root.nodes()}) == tree.root.n_nodes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "must be a JSON object"),
        (changed(["format"], "other"), "not a pbc-tree file"),
        (changed(["version"], 2), "newer PBC"),
        (changed(["nodes"], []), "nodes is empty"),
        (changed(["nodes", 2, "children"], [0, 5]), "linked twice"),
        (changed(["nodes", 2, "children"], [4, 9]), r"nodes\[2\].children\[1\]"),
        (changed(["nodes", 0, "split", "cuts"], [30]), "3 children"),
        (changed(["nodes", 0, "split", "cuts"], [60, 30]), "must ascend"),
        (changed(["nodes", 0, "split", "cuts"], [30, float("nan")]), "NaN is not allowed"),
        (changed(["nodes", 0, "split", "attribute"], "height"), "'height'"),
        (changed(["nodes", 2, "split", "groups"], [["a"], ["a"]]), "twice"),
        (changed(["nodes", 1, "label"], "maybe"), "'maybe'"),
        (changed(["nodes", 1, "counts"], [1]), "2 entries"),
        (changed(["nodes", 1, "counts"], [1, True]), "number"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        tree_from_json(text)


def test_depth_is_no_limit():
    table = table_from(x=np.arange(3000.0), y=np.arange(3000) % 2)
    root = Node(0, (1, 0))
    for cut in range(2998, -1, -1):
        root = Node(0, (1, 1), Split("x", (cut + 0.5,)), (Node(cut % 2, (1, 1)), root))
    tree = replace(Tree.start(table), root=root).with_subtree((), root)
    for copied in (tree_from_json(tree_to_json(tree)), pickle.loads(pickle.dumps(tree))):
        assert outline(copied.root) == outline(root)
        assert (predict(copied.root, table).labels == table.labels)[:-1].all()
