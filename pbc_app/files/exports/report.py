"""A one-file HTML report. It holds no rows, no script and no link."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from learners.conditions import path_texts
from learners.metrics import Figures
from learners.models import Model, header_of, size_of
from learners.spelling import count_text, number_text, percent_text, size_text
from learners.table import Table
from learners.tree import Tree
from pbc_app.files.exports.figures import figures_on, stored_figures
from pbc_app.files.exports.regions import merged_rules
from pbc_app.files.exports.rule_text import premise, reading_lines, support

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: only light; }
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2127; background: white; margin: 2em 3em; }
h2 { border-bottom: 1px solid #b4bcc8; margin-top: 1.8em; }
div { overflow: auto; }
table { border-collapse: collapse; margin: 0.8em 0; font-variant-numeric: tabular-nums; }
th, td { border: 1px solid #d5dae1; padding: 0.25em 0.7em; text-align: left; white-space: pre-wrap;
         vertical-align: top; }
th { background: #f2f4f7; }
tr { break-inside: avoid; }
svg { max-width: 100%; height: auto; }
@media print { body { margin: 0; font-size: 10pt; } svg { min-width: 0 !important; max-height: 85vh; } }
</style>"""


class Rows(NamedTuple):
    """Rows to measure the model on. `remark` says whether they are held out."""

    title: str
    remark: str
    table: Table


def paragraph(text: str) -> str:
    return _tag("p", text)


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text, quote=False)}</{name}>"


def _table(titles: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = ["".join(_tag("th", title) for title in titles), *("".join(_tag("td", c) for c in row) for row in rows)]
    return "<div><table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table></div>"


def _share(share: float) -> str:
    return "–" if math.isnan(share) else percent_text(share, 1)


def report_html(model: Model, picture: str, measured: Sequence[Rows] = (), notes: Sequence[str] = ()) -> str:
    """`picture` is markup. With no rows to measure on, a tree's stored counts give the figures."""
    header, (n_leaves, n_nodes) = header_of(model), size_of(model)
    is_tree = isinstance(model, Tree)
    title = f"{'Decision tree' if is_tree else 'Rule list'} for {header.target}"
    parts = [_HEAD, _tag("title", title), _tag("h1", title)]
    parts.append(paragraph(size_text(n_leaves, n_nodes) if is_tree else count_text(n_leaves, "rule")))
    if picture:
        parts += [_tag("h2", "Tree"), f"<div>{picture}</div>"]
    parts += [_tag("h2", "Rules"), *_rules(model), _tag("h2", "Metrics"), *_metrics(model, measured)]
    parts += [_tag("h2", "Notes"), *([*_notes(model), *map(paragraph, notes)] or [paragraph("There are no notes.")])]
    return "\n".join([*parts, "</html>\n"])


def _rules(model: Model) -> Iterator[str]:
    header, is_tree = header_of(model), isinstance(model, Tree)
    yield paragraph("Exactly one rule holds for each row." if is_tree else "The first rule that holds decides.")
    yield from map(paragraph, reading_lines(model))
    yield _table(
        ("Leaf" if is_tree else "Rule", "If", f"Then {header.target} is", "Right for"),
        (
            (f"#{leaf.id}", premise(regions, header, "\nAND ") or "any row", header.classes[leaf.label], support(leaf))
            for regions, leaf in merged_rules(model)
        ),
    )


def _metrics(model: Model, measured: Sequence[Rows]) -> Iterator[str]:
    for title, remark, table in measured:
        yield from _figures(title, remark, table.classes, figures_on(model, table))
    if measured:
        return
    if isinstance(model, Tree) and (stored := stored_figures(model)):
        yield from _figures(
            "Training rows", "From the tree's stored counts. New rows usually fare worse.", model.classes, stored
        )
    else:
        yield paragraph("No rows were given to measure on.")


def _figures(title: str, remark: str, classes: Sequence[str], figures: Figures) -> Iterator[str]:
    confusion = figures.confusion
    right, rows = int(confusion.trace()), int(confusion.sum())
    yield _tag("h3", title) + paragraph(remark)
    accuracy = f"{percent_text(right, rows)} ({right:,} of {rows:,} rows)"
    interval = " to ".join(map(_share, figures.interval))
    kappa = "–" if math.isnan(figures.kappa) else f"{figures.kappa:.3f}"
    yield _table(
        ("Accuracy", "95% confidence interval", "Balanced accuracy", "Kappa"),
        [(accuracy, interval, _share(figures.balanced_accuracy), kappa)],
    )
    by_class = zip(classes, confusion, figures.precision, figures.recall, figures.specificity, strict=True)
    yield _table(
        ("Actual class", *(f"Predicted {name}" for name in classes), "Precision", "Recall", "Specificity"),
        ((name, *(f"{n:,}" for n in counts), *map(_share, shares)) for name, counts, *shares in by_class),
    )
    if never := [classes[label] for label in figures.never_predicted]:
        yield paragraph(f"Never predicted for these rows: {', '.join(never)}.")


def _notes(model: Model) -> Iterator[str]:
    header = header_of(model)
    if noted := [(path, node) for path, node in header.root.walk() if node.note]:
        places = ((f"#{n.id}", " › ".join(path_texts(header, path)) or "Root", n.note) for path, n in noted)
        yield _table(("Node", "Place", "Note"), places)
    if header.root.n_open:
        yield paragraph(
            f"The tree is not finished: it has {count_text(header.root.n_open, 'open leaf', 'open leaves')}."
        )
    if header.class_weights:
        weights = ", ".join(f"{name} {w:.3g}" for name, w in zip(header.classes, header.class_weights, strict=True))
        yield paragraph(f"Labels follow class weights ({weights}). The metrics count each row once.")
    if header.costs:
        yield paragraph("Labels follow these costs of a mistake.")
        yield _table(
            ("Actual class", *(f"Predicted {name}" for name in header.classes)),
            ((name, *map(number_text, row)) for name, row in zip(header.classes, header.costs, strict=True)),
        )
