"""`pbc fit`"""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from learners import fitting
from learners.errors import InputError
from learners.models import apply, size_of
from learners.scoring import Accuracy
from learners.spelling import count_text, size_text
from learners.warm_up import is_warm
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.learner_options import chosen_settings
from pbc_app.cli.output import tell
from pbc_app.files.adoption import adopt, with_target_of
from pbc_app.files.costs import stated_costs
from pbc_app.files.tables import read_sheet, training_table
from pbc_app.files.tree_files import load_tree, save_model
from pbc_app.files.weights import for_learning, weighed, without_splits_on
from pbc_app.files.writing import check_destination


def fit(arguments: Namespace) -> None:
    settings = chosen_settings(arguments)
    check_destination(arguments.output, [arguments.data, arguments.start])
    start = arguments.start and load_tree(arguments.start)
    if start and arguments.target not in (None, start.target):
        raise InputError(f"The tree predicts {start.target!r}, not {arguments.target!r}.")
    options = chosen_options(arguments)
    sheet = read_sheet(arguments.data, options.layout)
    loaded = training_table(sheet, arguments.target, without_splits_on(arguments.weight, options), start)
    loaded = weighed(loaded, sheet, arguments.weight, options)
    tell(loaded.notes)
    table = for_learning(loaded.table)
    start = start and adopt(start, table)
    costs = stated_costs(arguments.costs, table.classes, start.costs if start else None)
    if costs and settings.class_weight:
        raise InputError("Costs already say how much each class matters, so --class-weight would count that twice.")
    if arguments.costs and start:
        start = replace(start, costs=costs, class_weights=None if costs else start.class_weights)
    if not is_warm(settings):
        tell(["Compiling the learner. This takes up to half a minute, once."])
    model = fitting.fit(table, settings, start, costs)
    save_model(arguments.output, with_target_of(model, loaded.header))
    leaves, nodes = size_of(model)
    size = count_text(leaves, "rule") if settings.pruning == "rules" else size_text(leaves, nodes)
    predicted = apply(model, table).labels
    right = Accuracy.of(predicted, table.labels, table.weights, costs)
    tell([f"Wrote {arguments.output}: {size}, {right} right on the {len(table):,} rows given."])
    if ignored := [repr(table.classes[label]) for label in np.setdiff1d(table.labels, predicted)]:
        advice = "" if settings.class_weight or costs else " If that matters, try --class-weight balanced or --costs."
        tell([f"It never predicts {', '.join(ignored)}.{advice}"])
