"""`pbc evaluate`"""

import json
import math
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from learners.metrics import Figures, Tally, figures_of, ranking_of
from learners.models import apply, header_of, size_of
from learners.scoring import amount_text
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.output import tell
from pbc_app.files.costs import stated_costs
from pbc_app.files.predictions import guess_notes
from pbc_app.files.tables import labelled_table, read_sheet
from pbc_app.files.tree_files import load_model
from pbc_app.files.weights import weighed
from pbc_app.model.figure_text import never_predicted_text, score_text, share_text, summary_lines

_BY_CLASS = {
    "precision": share_text,
    "recall": share_text,
    "specificity": share_text,
    "auc": score_text,
    "ks": score_text,
    "top_tenth_lift": score_text,
}


def evaluate(arguments: Namespace) -> None:
    model, options = load_model(arguments.tree), chosen_options(arguments)
    header, sheet = header_of(model), read_sheet(arguments.data, options.layout)
    costs = stated_costs(arguments.costs, header.classes, header.costs)
    loaded = weighed(labelled_table(sheet, model, options), sheet, arguments.weight, options)
    table, prediction = loaded.table, apply(model, loaded.table)
    n_guessed, (leaves, nodes) = int(prediction.guessed.sum()), size_of(model)
    tally = Tally.of(prediction, table)
    figures, is_weighted = figures_of(tally, costs), table.weights is not None
    by_class = [_class_figures(tally, figures, label) for label in range(len(table.classes))]
    tell([*loaded.notes, *guess_notes(n_guessed), *filter(None, [never_predicted_text(figures, table.classes)])])
    if not arguments.json:
        _print_table([*summary_lines(figures, is_weighted), ("Leaves", f"{leaves:,}"), ("Nodes", f"{nodes:,}")])
        _print_classes(table.classes, figures, by_class, is_weighted)
        return
    document = {
        "accuracy": figures.accuracy,
        "leaves": leaves,
        "nodes": nodes,
        "rows": figures.n_rows,
        "correct": figures.n_correct,
        "weighted": is_weighted,
        "accuracy_interval": figures.interval,
        "balanced_accuracy": figures.balanced_accuracy,
        "kappa": _defined(figures.kappa),
        "cost": figures.cost,
        "classes": [
            {"name": name} | {key: _defined(value) for key, value in own.items()}
            for name, own in zip(table.classes, by_class, strict=True)
        ],
        "confusion": figures.confusion.tolist(),
        "weighted_confusion": figures.weighted_confusion.tolist() if is_weighted else None,
        "never_predicted": [table.classes[label] for label in figures.never_predicted],
        "unseen_value_rows": n_guessed,
        "unseen_class_rows": int((table.labels >= len(header.classes)).sum()),
    }
    print(json.dumps(document, allow_nan=False))


def _defined(value: float) -> float | None:
    return None if math.isnan(value) else value


def _class_figures(tally: Tally, figures: Figures, label: int) -> dict[str, Any]:
    ranking = ranking_of(tally, label)
    ranked = (ranking.auc, ranking.ks, ranking.top_lift) if ranking else (math.nan,) * 3
    values = figures.precision[label], figures.recall[label], figures.specificity[label], *ranked
    return dict(zip(_BY_CLASS, map(float, values), strict=True))


def _print_classes(classes: Sequence[str], figures: Figures, by_class: list[dict[str, Any]], is_weighted: bool) -> None:
    names = [name if name.isprintable() else repr(name) for name in classes]
    matrices = {"Rows": [[f"{count:,}" for count in row] for row in figures.confusion.tolist()]}
    if is_weighted:
        matrices["Weight"] = [list(map(amount_text, row)) for row in figures.weighted_confusion.tolist()]
    for title, cells in matrices.items():
        print()
        _print_table([(f"{title}: actual \\ predicted", *names), *zip(names, *zip(*cells, strict=True), strict=True)])
    print()
    rows = [(name, *(_BY_CLASS[key](own[key]) for key in own)) for name, own in zip(names, by_class, strict=True)]
    _print_table([("Class", "Precision", "Recall", "Specificity", "AUC", "KS", "Lift, top 10%"), *rows])


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for first, *others in rows:
        print(first.ljust(widths[0]), *map(str.rjust, others, widths[1:], strict=True), sep="  ")
