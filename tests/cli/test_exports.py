import csv
import io
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import duckdb
import pyarrow as pa
import pypmml
import pytest

from learners.models import model_to_json
from learners.tree import Node, Split, Tree
from tests.awkward import ATTRIBUTES, CATEGORIES, CLASSES, NAMES, chain, probing_rows, random_model
from tests.cli.rule_reader import classes_by_rules

SEEDS = range(24)
HAS_JAVA = shutil.which("java") and subprocess.run(["java", "-version"], capture_output=True).returncode == 0
needs_java = pytest.mark.skipif(
    not (HAS_JAVA or os.getenv("PBC_REQUIRE_JAVA")), reason="The independent PMML evaluator needs Java"
)


@pytest.fixture
def scored(pbc):
    """Saves the model as t.json, and gives the rows that `pbc predict` writes."""

    def run(model, rows):
        Path("t.json").write_text(model_to_json(model), "utf-8")
        with Path("d.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([[*rows[0], "id"], *([*row.values(), n] for n, row in enumerate(rows))])
        printed = pbc("predict", "t.json", "d.csv", "--header-row", 1, "--encoding", "utf-8")
        return [
            row | {"prediction": row["prediction"].removeprefix("'")} for row in csv.DictReader(io.StringIO(printed))
        ]

    return run


def by_sqlite(sql, rows):
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in rows[0])
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({names})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(rows[0]))})", [[*r.values()] for r in rows])
        return [label for (label,) in database.execute(f"SELECT {sql} FROM t")]


def by_duckdb(sql, rows, typed_dates=False):
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    for name, cells in columns.items():
        if any(isinstance(cell, str) for cell in cells):
            columns[name] = pa.array([None if cell is None else str(cell) for cell in cells])
    if typed_dates:
        columns[NAMES[2]] = columns[NAMES[2]].cast(pa.timestamp("us"))
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("t", pa.table(columns))
        return [label for (label,) in database.execute(f"SELECT {sql} FROM t").fetchall()]


def by_python(code, rows):
    module = {}
    exec(code, module)
    return list(map(module["predict"], rows))


def by_pmml(document, rows):
    model = pypmml.Model.fromString(document)
    return [model.predict({name: cell for name, cell in row.items() if cell is not None}) for row in rows]


@pytest.fixture(scope="module", autouse=True)
def closed_evaluator():
    yield
    pypmml.Model.close()


@pytest.mark.parametrize("seed", SEEDS)
def test_sql_python_and_rules_agree_with_predict_on_every_row(pbc, scored, seed):
    model = random_model(seed)
    rows = probing_rows(model, seed)
    expected = [row["prediction"] for row in scored(model, rows)]
    sql, code, rules = (pbc("export", "t.json", "--format", form) for form in ("sql", "python", "rules"))
    assert by_sqlite(sql, rows) == expected
    assert by_duckdb(sql, rows) == expected
    assert by_duckdb(sql, rows, typed_dates=True) == expected
    assert by_python(code, rows) == expected
    with Path("d.csv").open(encoding="utf-8") as file:
        assert by_python(code, csv.DictReader(file)) == expected
    holding = list(classes_by_rules(rules, rows))
    assert [labels if isinstance(model, Tree) else labels[:1] for labels in holding] == [[e] for e in expected]


@needs_java
@pytest.mark.parametrize("seed", SEEDS[:12])
def test_an_independent_pmml_evaluator_agrees_with_predict(pbc, scored, seed):
    model = random_model(seed)
    rows = probing_rows(model, seed, 80)
    expected = scored(model, rows)
    for own, other in zip(expected, by_pmml(pbc("export", "t.json", "--format", "pmml"), rows), strict=True):
        assert (other["leaf"], other["prediction"]) == (own["leaf"], own["prediction"]), own
        assert other[f"p({CLASSES[0]})"] == pytest.approx(float(own[f"p({CLASSES[0]})"]))


@pytest.mark.parametrize("depth", [0, 1500])
@pytest.mark.parametrize("form", ["sql", "python", pytest.param("pmml", marks=needs_java)])
def test_depth_is_no_limit(pbc, scored, depth, form):
    rows = [{"plain": value} for value in (0.0, 1.0, 750.5, 1499.0, 2000.0, None)]
    expected = [row["prediction"] for row in scored(chain(depth), rows)]
    text = pbc("export", "t.json", "--format", form)
    if form == "pmml":
        assert [result["prediction"] for result in by_pmml(text, rows)] == expected
    else:
        for run in (by_sqlite, by_duckdb) if form == "sql" else (by_python,):
            assert run(text, rows) == expected


def test_the_python_export_runs_without_any_library(pbc, scored):
    rows = probing_rows(random_model(1), 1, 20)
    expected = scored(random_model(1), rows)[0]["leaf"]
    pbc("export", "t.json", "--format", "python", "-o", "tree.py")
    label = next(CLASSES[node.label] for node in random_model(1).root.nodes() if str(node.id) == expected)
    check = f"exec(open('tree.py', encoding='utf-8').read()); assert predict({rows[0]!a}) == {label!a}"
    assert subprocess.run([sys.executable, "-I", "-S", "-c", check], check=False).returncode == 0


def test_dot_quotes_every_name(pbc, scored):
    leaves = tuple(Node(label, (1, 1, 1, 1), id=label + 1) for label in range(4))
    split = Split(NAMES[1], groups=tuple(CATEGORIES[start::4] for start in range(4)))
    scored(Tree(Node(0, (4, 4, 4, 4), split, leaves, id=0), NAMES[0], CLASSES, ATTRIBUTES), [{NAMES[1]: "1"}])
    dot, quoted = pbc("export", "t.json", "--format", "dot"), r'"((?:[^"\\]|\\.)*)"'
    shown = re.sub(r'\\(["\\])', r"\1", " ".join(re.findall(quoted, dot))).replace("&amp;", "&")
    assert all(name in shown for name in CATEGORIES)
    assert re.fullmatch(r"digraph tree \{[\w\s\[\]=,;>-]*\}\n", re.sub(quoted, "", dot), re.ASCII)


def test_what_a_format_cannot_express_is_refused_and_nothing_is_written(pbc, tmp_path):
    Path("rules.json").write_text(model_to_json(random_model(0)), "utf-8")
    Path("t.json").write_text(model_to_json(replace(chain(1), classes=("a\0", "b"))))
    for form in ("dot", "svg", "png", "pdf"):
        assert "rule list" in pbc("export", "rules.json", "--format", form, "-o", "out", fails=True)
    assert "NUL" in pbc("export", "t.json", "--format", "sql", "-o", "out", fails=True)
    assert "control character" in pbc("export", "t.json", "--format", "pmml", "-o", "out", fails=True)
    assert "input" in pbc("export", "t.json", "--format", "rules", "-o", "t.json", fails=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rules.json", "t.json"]
