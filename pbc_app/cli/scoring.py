"""`pbc predict` and `pbc evaluate`"""

import json
from argparse import Namespace

from learners.models import apply, header_of, size_of
from learners.spelling import percent_text
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.output import destination, progress_line, tell
from pbc_app.files.batch_scoring import score_file
from pbc_app.files.predictions import guess_notes
from pbc_app.files.tables import labelled_table, read_sheet
from pbc_app.files.tree_files import load_model


def predict(arguments: Namespace) -> None:
    with destination(arguments.output, arguments.tree, arguments.data) as stream, progress_line(stream) as show:
        for progress in score_file(load_model(arguments.tree), arguments.data, chosen_options(arguments), stream):
            show(f"{progress} ({progress.share:.0%})")
    tell(progress.notes)


def evaluate(arguments: Namespace) -> None:
    model, options = load_model(arguments.tree), chosen_options(arguments)
    loaded = labelled_table(read_sheet(arguments.data, options.layout), model, options)
    prediction = apply(model, loaded.table)
    tell(loaded.notes)
    tell(guess_notes(int(prediction.guessed.sum())))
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
