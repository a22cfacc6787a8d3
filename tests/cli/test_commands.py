import csv
import io
import json
import os
import subprocess
import sys

import pytest

from learners import tree_to_json
from learners.catalogue import LEARNERS
from pbc_app.cli import main
from pbc_app.files.examples import EXAMPLES
from tests import reference
from tests.tables import random_frame, random_hand_tree, table_from

IRIS = EXAMPLES[0].path


@pytest.fixture
def pbc(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        assert main(list(map(str, arguments))) == fails, capsys.readouterr().err
        printed = capsys.readouterr()
        assert not fails or printed.err.splitlines()[-1].startswith("pbc: ")
        return printed.err if fails else printed.out

    return run


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_fits_and_evaluates(pbc, learner):
    pbc("fit", IRIS, "-o", "t.json", "--learner", learner, "--steps", 2, "--max-leaves", 9)
    figures = json.loads(pbc("evaluate", "t.json", IRIS, "--json"))
    assert figures["accuracy"] > (0.5 if learner == "rtg" else 0.9) and figures["leaves"] <= 9 < figures["rows"]


@pytest.mark.parametrize("seed", range(25))
def test_an_independent_reader_agrees_with_predict_on_every_row_even_at_a_cut(pbc, tmp_path, seed):
    frame = random_frame(seed)
    text = tree_to_json(random_hand_tree(table_from(**frame), seed))
    (tmp_path / "t.json").write_text(text)
    frame.iloc[:, ::-1].to_csv("d.csv", index=False)
    rows = list(csv.DictReader(io.StringIO(pbc("predict", "t.json", "d.csv"))))
    assert len(rows) == len(frame)
    for row in rows:
        leaf = reference.leaf_for(json.loads(text), row)
        assert (row["prediction"], int(row["leaf"])) == (leaf["label"], leaf["id"])


def test_a_rule_list_is_predicted_evaluated_and_exported(pbc):
    pbc("fit", IRIS, "-o", "r.json", "--learner", "id3", "--pruning", "rules")
    rows = list(csv.DictReader(io.StringIO(pbc("predict", "r.json", IRIS))))
    share = sum(row["prediction"] == row["species"] for row in rows) / 150
    assert json.loads(pbc("evaluate", "r.json", IRIS, "--json"))["accuracy"] == share > 0.95
    lines = pbc("export", "r.json", "--format", "rules").splitlines()
    assert lines[0].startswith("IF ") and lines[1].startswith("ELSE IF ") and lines[-1].startswith("ELSE species = ")


def test_rules_merge_a_paths_conditions(pbc, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,a\n2,b\n3,a\n4,a\n")
    pbc("fit", "d.csv", "-o", "t.json", "--learner", "id3")
    assert 'IF 1.5 < x <= 2.5 THEN y = "b"  [1 of 1 training rows, 100%]' in pbc(
        "export", "t.json", "--format", "rules"
    )


def test_from_keeps_locked_parts(pbc, tmp_path):
    pbc("fit", IRIS, "-o", "stump.json", "--learner", "rtg", "--max-depth", 1)
    document = json.loads((tmp_path / "stump.json").read_text())
    document["nodes"][0]["lock"] = "all"
    (tmp_path / "stump.json").write_text(json.dumps(document))
    pbc("fit", IRIS, "-o", "t.json", "--from", "stump.json", "--steps", 2)
    assert json.loads((tmp_path / "t.json").read_text())["nodes"][0]["split"] == document["nodes"][0]["split"]
    assert json.loads(pbc("evaluate", "t.json", IRIS, "--json"))["accuracy"] > 0.9


def test_text_that_a_spreadsheet_would_run_is_written_as_text(pbc, tmp_path):
    (tmp_path / "d.csv").write_text("=x,y\n-1,=1+1\n-2,@b\n")
    pbc("fit", "d.csv", "-o", "t.json", "--learner", "id3")
    header, first, _ = csv.reader(io.StringIO(pbc("predict", "t.json", "d.csv")))
    assert (header[0], first[:3]) == ("'=x", ["-1", "'=1+1", "'=1+1"])


def test_errors_are_one_line_and_destroy_nothing(pbc, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,a\n2,b\n")
    (tmp_path / "old.csv").write_text("kept")
    pbc("fit", "d.csv", "-o", "t.json", "--learner", "id3")
    assert "absent.csv" in pbc("fit", "absent.csv", "-o", "u.json", fails=True)
    assert "'z'" in pbc("fit", "d.csv", "-o", "u.json", "--target", "z", fails=True)
    assert "no learner 'oak'" in pbc("fit", "d.csv", "-o", "u.json", "--learner", "oak", fails=True)
    assert "required" in pbc("fit", "d.csv", fails=True)
    assert "input" in pbc("predict", "t.json", "d.csv", "-o", "d.csv", fails=True)
    assert "'x'" in pbc("predict", "t.json", IRIS, "-o", "old.csv", fails=True)
    assert "not valid JSON" in pbc("evaluate", "d.csv", "d.csv", fails=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["d.csv", "old.csv", "t.json"]
    assert (tmp_path / "old.csv").read_text() == "kept"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
def test_without_a_display_the_window_says_what_to_do():
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    ran = subprocess.run(
        [sys.executable, "-m", "pbc_app"], env=environment, capture_output=True, text=True, check=False
    )
    assert ran.returncode == 1 and len(ran.stderr.splitlines()) == 1
    assert "no display" in ran.stderr or "apt-get install" in ran.stderr
