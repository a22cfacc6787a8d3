"""`pbc fit`"""

from argparse import Namespace

import numpy as np

from learners import fitting
from learners.errors import InputError
from learners.models import apply, size_of
from learners.spelling import count_text, percent_text, size_text
from learners.warm_up import is_warm
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.learner_options import chosen_settings
from pbc_app.cli.output import tell
from pbc_app.files.adoption import adopt, with_target_of
from pbc_app.files.tables import read_sheet, training_table
from pbc_app.files.tree_files import load_tree, save_model
from pbc_app.files.writing import check_destination


def fit(arguments: Namespace) -> None:
    settings = chosen_settings(arguments)
    check_destination(arguments.output, [arguments.data, arguments.start])
    start = arguments.start and load_tree(arguments.start)
    if start and arguments.target not in (None, start.target):
        raise InputError(f"The tree predicts {start.target!r}, not {arguments.target!r}.")
    options = chosen_options(arguments)
    loaded = training_table(read_sheet(arguments.data, options.layout), arguments.target, options, start)
    tell(loaded.notes)
    if not is_warm(settings):
        tell(["Compiling the learner. This takes up to half a minute, once."])
    table = loaded.table
    model = fitting.fit(table, settings, start and adopt(start, table))
    save_model(arguments.output, with_target_of(model, loaded.header))
    leaves, nodes = size_of(model)
    size = count_text(leaves, "rule") if settings.pruning == "rules" else size_text(leaves, nodes)
    predicted = apply(model, table).labels
    right = percent_text(int((predicted == table.labels).sum()), len(table))
    tell([f"Wrote {arguments.output}: {size}, {right} right on the {len(table):,} rows given."])
    if ignored := [repr(table.classes[label]) for label in np.setdiff1d(table.labels, predicted)]:
        advice = "" if settings.class_weight else " If that matters, try --class-weight balanced."
        tell([f"It never predicts {', '.join(ignored)}.{advice}"])
