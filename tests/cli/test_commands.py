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
from tests.loans import write_loans
from tests.tables import random_frame, random_hand_tree, table_from

IRIS = EXAMPLES[0].path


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


def test_inspect_lists_each_column(pbc, tmp_path):
    (tmp_path / "d.csv").write_text("site;dose;seen;y\nA;1,5;31.01.2024;a\nA;-999;01.02.2024;b\nA;2;;b\n")
    facts = json.loads(pbc("inspect", "d.csv", "--json", "--missing", "-999,x"))
    assert facts["rows"] == 3 and "Ignored column 'site'" in facts["notes"][0]
    assert [list(column.values()) for column in facts["columns"]] == [
        ["site", "nominal", 0, 1, True],
        ["dose", "numeric", 1, 2, False],
        ["seen", "date", 1, 2, False],
        ["y", "nominal", 0, 2, False],
    ]
    assert "ordered" in pbc("inspect", "d.csv", "--ordered", "site=A,B")
    assert "'place'" in pbc("inspect", "d.csv", "--ignore", "place", fails=True)


def test_a_tree_carries_how_its_columns_and_target_were_read(pbc, tmp_path):
    (tmp_path / "d.csv").write_text("x,code,y\n1,1,10\n2,2,11\n-999,1,90\n8,1,91\n9,1,92\n1,3,93\n")
    options = "--missing", "-999", "--nominal", "code", "--bins-at", "50"
    pbc("fit", "d.csv", "-o", "t.json", "--learner", "id3", *options)
    assert json.loads(pbc("evaluate", "t.json", "d.csv", "--json"))["accuracy"] == 1
    (tmp_path / "new.csv").write_text("CODE;X\n1.0;-999\n1;1,5\n")
    rows = csv.DictReader(io.StringIO(pbc("predict", "t.json", "new.csv")))
    assert [row["prediction"] for row in rows] == ["over 50", "up to 50"]


def test_unseen_categories_and_classes_are_counted_and_respelled_classes_matched(pbc, tmp_path, capsys):
    (tmp_path / "d.csv").write_text("job,y\ncook,low\nclerk,high\n")
    (tmp_path / "new.csv").write_text("job,y\ncook,Low.\nclerk,high.\npilot,middle\n")
    pbc("fit", "d.csv", "-o", "t.json", "--learner", "id3")
    assert main(["evaluate", "t.json", "new.csv", "--json"]) == 0
    printed = capsys.readouterr()
    figures = json.loads(printed.out)
    assert (figures["correct"], figures["unseen_value_rows"], figures["unseen_class_rows"]) == (2, 1, 1)
    assert "1 row has a category that the tree does not know ('pilot')" in printed.err


def test_a_project_serves_as_a_tree(pbc, request):
    sample = request.config.rootpath / "tests/files/samples/version-1.pbc"
    assert json.loads(pbc("evaluate", sample, sample.with_suffix(".csv"), "--json"))["accuracy"] == 1


def test_fit_says_when_a_class_is_never_predicted_and_balancing_mends_it(capsys, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n" + "0,paid\n" * 450 + "1,paid\n" * 40 + "1,default\n" * 10)
    for options, is_told in (([], True), (["--class-weight", "balanced"], False)):
        assert main(["fit", str(tmp_path / "d.csv"), "-o", str(tmp_path / "t.json"), "--steps", "1", *options]) == 0
        assert ("never predicts 'default'" in capsys.readouterr().err) == is_told


@pytest.mark.parametrize(
    "options",
    [
        ("--steps", 1),
        ("--learner", "id3", "--pruning", "reduced-error"),
        ("--learner", "id3", "--pruning", "cost-complexity"),
        ("--learner", "id3", "--pruning", "rules", "--max-depth", 2),
        ("--learner", "iidt", "--steps", 1, "--max-leaves", 3),
    ],
)
def test_costs_are_heeded_stored_and_reported(pbc, options):
    n_bad = (write_loans("d.csv")["outcome"] == "bad").sum()
    pbc("fit", "d.csv", "-o", "t.json", "--ignore", "stake", "--costs", "bad,good,3", *options)
    figures = json.loads(pbc("evaluate", "t.json", "d.csv", "--json"))
    (_, missed), (refused, _) = figures["confusion"]
    assert figures["cost"] == pytest.approx((3 * missed + refused) / 1500) and 3 * missed + refused < 0.7 * 3 * n_bad


def test_row_weights_are_learned_from_and_measured_by_but_not_split_on(pbc, tmp_path):
    frame = write_loans("d.csv")
    pbc("fit", "d.csv", "-o", "t.json", "--weight", "stake", "--max-leaves", 2, "--steps", 1)
    assert "stake" not in (tmp_path / "t.json").read_text()
    predicted = [row["prediction"] for row in csv.DictReader(io.StringIO(pbc("predict", "t.json", "d.csv")))]
    figures, is_right = (
        json.loads(pbc("evaluate", "t.json", "d.csv", "--json", "--weight", "stake")),
        frame["outcome"] == predicted,
    )
    assert figures["accuracy"] == pytest.approx(frame["stake"][is_right].sum() / frame["stake"].sum())
    assert figures["correct"] == is_right.sum() and figures["classes"][0]["recall"] > 0.8
    assert "Weighted accuracy" in pbc("evaluate", "t.json", "d.csv", "--weight", "stake")


def test_costs_name_any_class_and_what_is_undefined_is_null(pbc, tmp_path):
    (tmp_path / "d.csv").write_text('x,y\n1,-1\n1,"a,b"\n1,"a,b"\n2,"a,b"\n')
    pbc("fit", "d.csv", "-o", "t.json", "--learner", "id3", "--costs", '-1,"a,b",9', "--max-leaves", 1)
    figures = json.loads(pbc("evaluate", "t.json", "d.csv", "--json"))
    assert figures["never_predicted"] == ["a,b"] and figures["classes"][1]["precision"] is None
    assert "twice" in pbc("fit", "d.csv", "-o", "u.json", "--costs", "-1,9", "--class-weight", "balanced", fails=True)
    assert "is the target" in pbc("evaluate", "t.json", "d.csv", "--weight", "y", fails=True)
