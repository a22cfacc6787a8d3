import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from learners import tree_from_json

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    def run_example(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
        return capsys.readouterr().out

    return run_example


def percents(text):
    return [float(number) for number in re.findall(r"(\d+\.\d)%", text)]


@pytest.mark.parametrize(("name", "target"), [("fit_and_export", "diagnosis"), ("refine_a_sklearn_tree", "species")])
def test_examples_write_tree_files(run, tmp_path, name, target):
    run(name)
    assert tree_from_json(next(tmp_path.glob("*.json")).read_bytes()).target == target


def test_lookahead_beats_bagged_greed(run):
    greedy, bagged, single = percents(run("bagging_beside_iidt"))
    assert min(bagged, single) > greedy + 15


def test_pruning_wins_on_simple_concepts_and_loses_on_the_others(run):
    gains = [pruned - unpruned for unpruned, pruned in map(percents, run("pruning_is_a_bias", "15").splitlines()[1:])]
    assert min(gains[:2]) > 0 > max(sum(gains[2:5]), sum(gains[5:]))


def test_smaller_consistent_trees_are_more_accurate(run):
    scores = percents(run("smaller_is_more_accurate"))
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]


def test_the_estimators_run_on_a_dask_cluster():
    pytest.importorskip("distributed")
    # The cluster starts processes that import the script, so it must be a process's main file.
    environment = os.environ | {"PYTHONPATH": str(EXAMPLES.parent)}
    script = [sys.executable, EXAMPLES / "on_a_dask_cluster.py"]
    printed = subprocess.run(script, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    single, bagged = percents(printed)
    assert 90 < single < bagged
    assert int(printed.split()[-1]) > 2
