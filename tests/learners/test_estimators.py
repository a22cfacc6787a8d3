import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris, load_wine
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from learners import (
    CompactTreeClassifier,
    ID3Classifier,
    IIDTClassifier,
    InputError,
    LSID3Classifier,
    tree_from_sklearn,
    tree_to_json,
)
from tests.tables import random_frame

ESTIMATORS = [
    CompactTreeClassifier(steps=1, leaf_cost=1),
    ID3Classifier(),
    ID3Classifier(k=2, pruning="error-based"),
    LSID3Classifier(r=1, p=0.05),
    IIDTClassifier(steps=2),
]


def expected_failures(estimator):
    if getattr(estimator, "pruning", "built in") is None:
        return {"check_class_weight_classifiers": "Pure leaves keep their class whatever it weighs."}
    return {}


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
@pytest.mark.parametrize("seed", range(6))
def test_mixed_frames_survive_pickle_json_and_any_column_order(estimator, seed):
    frame = random_frame(seed).assign(flag=lambda f: f.index % 2 == 0)
    X, y = frame.drop(columns="class"), frame["class"]
    model = estimator.fit(X, y)
    for twin in (pickle.loads(pickle.dumps(model)), type(model).from_json(model.to_json())):
        assert twin.predict(frame.iloc[:, ::-1]).tolist() == model.predict(X).tolist()
        assert np.array_equal(twin.predict_proba(X), model.predict_proba(X))
        assert (twin.get_n_leaves(), twin.get_n_nodes()) == (model.get_n_leaves(), model.get_n_nodes())


def test_pipelines_and_searches():
    X, y = load_iris(return_X_y=True)
    search = GridSearchCV(
        make_pipeline(StandardScaler(), LSID3Classifier(random_state=0)), {"lsid3classifier__r": [0, 2]}, cv=3
    )
    assert search.fit(X, y).best_score_ > 0.9


@pytest.mark.parametrize("ensemble", [AdaBoostClassifier, BaggingClassifier])
def test_ensembles_beat_their_member(ensemble):
    X, y = load_wine(return_X_y=True)
    stump = ID3Classifier(max_depth=2, splitter="stochastic", random_state=0)
    boosted = cross_val_score(ensemble(stump, n_estimators=20, random_state=0), X, y).mean()
    assert boosted > cross_val_score(stump, X, y).mean() + 0.03


def test_class_weights_move_labels_but_not_counts():
    model = ID3Classifier(class_weight="balanced", max_depth=1).fit([[0]] * 90 + [[1]] * 10, [0] * 96 + [1] * 4)
    assert model.predict([[0], [1]]).tolist() == [0, 1]
    assert model.model_.root.children[1].counts == (6, 4)


def test_rows_of_mixed_lists_keep_their_numbers():
    model = ID3Classifier().fit([[1, "a"], [2, "a"], [10, "a"], [11, "a"]], [0, 0, 1, 1])
    assert model.predict([[3, "a"], [9, "b"]]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("estimator", "X", "y", "message"),
    [
        (LSID3Classifier(r=-1), [[0]], [0], "r must be a whole number"),
        (IIDTClassifier(granularity=2), [[0]], [0], "granularity must be a number from 0 to 1"),
        (ID3Classifier(pruning="hard"), [[0]], [0], "pruning must be one of"),
        (ID3Classifier(k=2, splitter="random"), [[0]], [0], "no setting k"),
        (ID3Classifier(), pd.DataFrame({"a": []}), [], "empty"),
        (ID3Classifier(), [[0], [1]], ["a", None], "no class"),
        (ID3Classifier(), [[0]], None, "target y is None"),
    ],
)
def test_errors_name_their_cause(estimator, X, y, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(X, y)


def test_a_needed_column_is_named():
    model = ID3Classifier().fit(pd.DataFrame({"age": [1, 2], "unused": [0, 0]}), [0, 1])
    assert model.predict(pd.DataFrame({"age": [2]})).tolist() == [1]
    with pytest.raises(ValueError, match="'age'"):
        model.predict(pd.DataFrame({"unused": [2]}))


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_an_imported_scikit_learn_tree_predicts_alike_even_beside_its_cuts(class_weight):
    X, y = load_wine(return_X_y=True)
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    source = DecisionTreeClassifier(class_weight=class_weight, random_state=0).fit(X, y)
    tree = tree_from_sklearn(source)
    probes = [X]
    for split in (node.split for node in tree.root.nodes() if node.split and node.split.cuts):
        for value in (split.cuts[0], np.nextafter(split.cuts[0], np.inf)):
            probes.append(X.copy())
            probes[-1][:, int(split.attribute[1:])] = value
    twin = ID3Classifier.from_json(tree_to_json(tree))
    assert twin.predict(np.vstack(probes)).astype(int).tolist() == source.predict(np.vstack(probes)).tolist()
    assert twin.predict_proba(X) == pytest.approx(source.predict_proba(X))


def test_the_library_loads_without_scikit_learn_or_qt():
    code = "import sys, learners, learners.fitting; print([m for m in ('sklearn', 'PySide6') if m in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.parametrize(
    "estimator", [ID3Classifier(max_depth=1), CompactTreeClassifier(steps=1, max_leaves=2)], ids=repr
)
def test_costs_make_the_dear_mistake_rare_and_go_into_the_file(estimator):
    X = np.repeat([[0.0], [1.0]], 50, axis=0)
    y = np.array(["fine"] * 50 + ["fine", "fine", "fine", "fine", "ill"] * 10)
    assert set(clone(estimator).fit(X, y).predict(X)) == {"fine"}
    careful = clone(estimator).set_params(costs=[[0, 1], [9, 0]]).fit(X, y)
    assert careful.predict([[0], [1]]).tolist() == ["fine", "ill"]
    assert careful.predict_proba([[1]]).tolist() == [[0.8, 0.2]]
    assert estimator.from_json(careful.to_json()).model_.costs == ((0, 1), (9, 0))


@pytest.mark.parametrize("costs", [[[0, 1]], [[0, -1], [1, 0]], [[0, np.nan], [1, 0]], "high", {0: 1}])
def test_bad_costs_are_refused(costs):
    with pytest.raises(InputError, match="costs must be 2 rows of 2"):
        ID3Classifier(costs=costs).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64, np.uint8])
def test_every_form_of_the_same_numbers_is_predicted_alike(dtype):
    random = np.random.default_rng(0)
    X, y = random.integers(200, size=(600, 3)).astype(dtype), random.integers(3, size=600)
    for form in (X, np.asfortranarray(X), X.repeat(2, axis=1)[:, ::2], pd.DataFrame(X, columns=list("abc"))):
        assert (ID3Classifier().fit(form, y).predict(form) == y).all()
