import csv
import io
import threading
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor, QImage, QPalette
from PySide6.QtWidgets import QProgressDialog

from learners.errors import InputError
from learners.tree import Node, Split, Tree
from pbc_app.cli import main
from pbc_app.files.examples import EXAMPLES
from pbc_app.files.predictions import ScoredRows
from pbc_app.ui.dialogs.export_dialog import OFFERED
from pbc_app.ui.exporting import exported
from tests.awkward import ATTRIBUTES, CATEGORIES, CLASSES, NAMES, chain, random_model

IRIS = EXAMPLES[0].path


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(content.decode())

    def handle_starttag(self, tag, _attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def awkward_tree():
    leaves = tuple(Node(place % 4, (1, 2, 3, 4), id=place + 1) for place in range(len(CATEGORIES)))
    split = Split(NAMES[1], groups=tuple((name,) for name in CATEGORIES))
    return Tree(Node(0, (13, 26, 39, 52), split, leaves, id=0, note="<img src=x>"), NAMES[0], CLASSES, ATTRIBUTES)


def export(user, form, name, with_test=False):
    def choose(dialog):
        user.click_row(dialog.formats, list(OFFERED).index(form))
        if with_test:
            user.press("Include", dialog)
        user.press("Export", dialog)

    with user.answering(choose, user.naming(name)):
        user.press("Export as")
    user.wait(Path(name).exists)
    user.wait(lambda: not user.window.findChildren(QProgressDialog))
    return Path(name).read_bytes()


def open_split_iris(user):
    user.open(IRIS)
    user.workspace.draft_split(Split(user.workspace.table.attributes[2].name, (2.5, 4.8)))
    user.workspace.apply_draft()


def test_names_stay_whole_and_stay_text_in_the_picture_and_the_report(qapp):
    drawn = list(ElementTree.fromstring(exported(awkward_tree(), "svg")).itertext())
    page = Page(exported(awkward_tree(), "html"))
    for name in (*CATEGORIES[1:], *CLASSES):
        assert name in drawn and name in page.texts
    assert "<img src=x>" in page.texts and not page.tags & {"script", "img", "b"}


def test_a_picture_has_every_note_and_spells_out_a_long_condition_below_the_tree(qapp):
    towns = tuple(f"town {number}" for number in range(60))
    leaves = Node(0, (1, 0, 0, 0), id=7, note="Ask\nthe <b>ward</b>"), Node(1, (0, 1, 0, 0), id=8)
    tree = replace(awkward_tree(), root=Node(0, (1, 1, 0, 0), Split(NAMES[1], groups=(("a",), towns)), leaves, id=0))
    drawn = list(ElementTree.fromstring(exported(tree, "svg")).itertext())
    assert {"#7", "#7: Ask", "the <b>ward</b>"} <= set(drawn)
    assert f"#8: a&b is {', '.join(towns)}" in " ".join(filter(str.strip, drawn))
    assert QImage.fromData(exported(tree, "png")).width() < 1800


def test_pictures_and_the_report_ignore_a_dark_palette(qapp):
    light, palette = [exported(awkward_tree(), form) for form in ("png", "html")], qapp.palette()
    qapp.setPalette(QPalette(QColor("#202020")))
    try:
        assert [exported(awkward_tree(), form) for form in ("png", "html")] == light
    finally:
        qapp.setPalette(palette)
    assert QImage.fromData(light[0]).pixelColor(0, 0) == QColor("white")


def test_a_report_has_the_figures_of_a_hand_count(qapp):
    leaves = Node(0, (40, 10), id=1), Node(1, (20, 30), id=2)
    tree = replace(chain(1), root=Node(0, (60, 40), Split("plain", (0.0,)), leaves, id=0))
    cells = "|".join(filter(str.strip, Page(exported(tree, "html")).texts))
    assert "70.0% (70 of 100 rows)|60.4% to 78.1%|70.8%|0.400" in cells
    assert "even|40|20|80.0%|66.7%|75.0%|odd|10|30|60.0%|75.0%|66.7%" in cells


def test_a_rule_lists_report_needs_no_picture():
    page = Page(exported(random_model(0), "html"))
    assert "The first rule that holds decides." in page.texts and "svg" not in page.tags


def test_a_tree_too_large_to_draw_is_refused_with_the_cause(qapp):
    assert exported(chain(300), "pdf").startswith(b"%PDF")
    with pytest.raises(InputError, match="Choose SVG or PDF"):
        exported(chain(400), "png")
    with pytest.raises(InputError, match="10,000 nodes"):
        exported(chain(5000), "svg")


def test_every_format_is_exported_from_the_window(user):
    open_split_iris(user)
    for form, offer in OFFERED.items():
        content = export(user, form, f"{form}{offer.suffix}")
        if offer.suffix == ".png":
            assert QImage.fromData(content).width() > 400
        else:
            assert b"%PDF" in content if form == "pdf" else b"virginica" in content


def test_the_report_shows_test_rows_only_when_asked_and_calls_held_out_only_what_is(user):
    open_split_iris(user)
    plain, asked = export(user, "html", "a.html"), export(user, "html", "b.html", with_test=True)
    assert b"Test rows" not in plain and plain.count(b"Held out") == 1
    assert b"Test rows" in asked and asked.count(b"Held out") == 2
    user.workspace.import_tree(replace(user.workspace.tree, trained_on=None))
    assert b"Held out" not in export(user, "html", "c.html", with_test=True)


def test_a_file_is_scored_as_the_command_scores_it_after_a_question(user, capsys):
    open_split_iris(user)
    Path("new.csv").write_text(f'{user.workspace.tree.root.split.attribute},who\n"1,234",=1+1\n6,b\n')
    with user.answering(user.naming("t.json")):
        user.press("Export tree")
    told = []
    answers = user.pressing("1,234 is about one"), user.pressing("OK", told)
    with user.answering(user.naming("new.csv"), user.naming("out.csv"), *answers):
        user.press("Score a file")
    assert main(["predict", "t.json", "new.csv", "--decimal", ","]) == 0
    assert Path("out.csv").read_text() == capsys.readouterr().out
    rows = csv.DictReader(io.StringIO(Path("out.csv").read_text()))
    assert [row["prediction"] for row in rows] == ["setosa", "virginica"]
    assert told == ["Scored 2 rows into out.csv."]


def test_cancelled_scoring_leaves_no_file(user, monkeypatch, tmp_path):
    open_split_iris(user)
    cancelled = threading.Event()
    monkeypatch.setattr(ScoredRows, "lines", lambda *_: cancelled.wait(60) and b"rows")
    with user.answering(user.naming(IRIS), user.naming("out.csv")):
        user.press("Score a file")
    user.wait(lambda: any(dialog.isVisible() for dialog in user.window.findChildren(QProgressDialog)))
    user.press("Cancel", user.window.findChild(QProgressDialog))
    user.wait(lambda: not user.window.findChildren(QProgressDialog))
    cancelled.set()
    user.wait(lambda: not any(thread.name == "pbc-job" for thread in threading.enumerate()))
    assert not list(tmp_path.iterdir())
