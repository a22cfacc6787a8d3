"""`pbc predict`, `pbc evaluate` and `pbc export`"""

import json
from argparse import Namespace

from learners.models import apply, header_of, size_of
from learners.scoring import Prediction
from learners.spelling import count_text, percent_text
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.output import destination, tell
from pbc_app.files.predictions import write_predictions
from pbc_app.files.rule_text import rule_text
from pbc_app.files.tables import labelled_table, read_sheet, scoring_table
from pbc_app.files.tree_files import load_model


def _tell_guesses(prediction: Prediction) -> None:
    if guessed := int(prediction.guessed.sum()):
        tell([f"{count_text(guessed, 'row')} met a category or a gap that the training rows there never showed."])


def predict(arguments: Namespace) -> None:
    with destination(arguments.output, arguments.tree, arguments.data) as stream:
        model, options = load_model(arguments.tree), chosen_options(arguments)
        sheet = read_sheet(arguments.data, options.layout)
        table, notes = scoring_table(sheet, model, options)
        prediction = apply(model, table)
        tell(notes)
        _tell_guesses(prediction)
        write_predictions(stream, sheet.cells, header_of(model).classes, prediction)


def evaluate(arguments: Namespace) -> None:
    model, options = load_model(arguments.tree), chosen_options(arguments)
    loaded = labelled_table(read_sheet(arguments.data, options.layout), model, options)
    prediction = apply(model, loaded.table)
    tell(loaded.notes)
    _tell_guesses(prediction)
    rows, correct = len(loaded.table), int((prediction.labels == loaded.table.labels).sum())
    leaves, nodes = size_of(model)
    if arguments.json:
        figures = {"accuracy": correct / rows, "leaves": leaves, "nodes": nodes, "rows": rows, "correct": correct}
        n_unknown = int((loaded.table.labels >= len(header_of(model).classes)).sum())
        unseen = {"unseen_value_rows": int(prediction.guessed.sum()), "unseen_class_rows": n_unknown}
        print(json.dumps(figures | unseen))
    else:
        print(f"accuracy  {percent_text(correct, rows)} ({correct:,} of {rows:,} rows)")
        print(f"leaves    {leaves:,}\nnodes     {nodes:,}")


def export(arguments: Namespace) -> None:
    with destination(arguments.output, arguments.tree) as stream:
        stream.write(rule_text(load_model(arguments.tree)).encode())
