"""`pbc fit`"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from learners import fitting
from learners.catalogue import LEARNERS, settings_for
from learners.errors import InputError
from learners.models import apply, size_of
from learners.settings import CRITERIA, CUTS, JUDGES, PRUNINGS, Settings
from learners.spelling import count_text, percent_text, size_text
from learners.warm_up import is_warm
from pbc_app.cli.output import tell
from pbc_app.files.adoption import adopt
from pbc_app.files.tables import read_sheet, training_table
from pbc_app.files.tree_files import load_tree, save_model
from pbc_app.files.writing import check_destination


def add_learner_options(parser: ArgumentParser) -> None:
    parser.add_argument("--from", dest="start", metavar="TREE.json", type=Path, help="improve it; locked parts stay")
    parser.add_argument("--learner", metavar="NAME", default=Settings.learner, help=f"one of {', '.join(LEARNERS)}")
    add = parser.add_argument_group("settings", argument_default=SUPPRESS).add_argument
    add("--seconds", metavar="S", type=float, help="search for this long")
    add("--steps", metavar="N", type=int, help="search for this much work, with the same result every time")
    add("--seed", metavar="N", type=int, help="default: 0")
    add("--jobs", dest="n_jobs", metavar="N", type=int, default=-1, help="threads (default: one for each core)")
    add("--max-leaves", metavar="N", type=int)
    add("--max-nodes", metavar="N", type=int)
    add("--pruning", choices=PRUNINGS, help="'rules' writes a rule list instead of a tree")
    add("--validation-fraction", metavar="F", type=float, help="held out where pruning or judging needs it (1/3)")
    add("--binary", action="store_true", help="split categories into two groups")
    add("--granularity", metavar="G", type=float, help="iidt: the least cost of a rebuild, 0 to 1 (0.1)")
    add("--judge", choices=JUDGES, help="iidt: what makes a subtree better (size)")
    add("-r", metavar="R", type=int, help="lsid3: the sample size (5)")
    add("-p", metavar="P", type=float, help="lsid3: draw this many cuts for each row")
    add("--cuts", choices=CUTS, help="lsid3: 'auto' draws cuts only where trying all would take too long")
    add("--prune-lookahead", action="store_true", help="lsid3: prune the sampled trees too")
    add("-k", metavar="K", type=int, help="id3: the depth of the lookahead")
    add("--criterion", choices=CRITERIA, help="id3: how splits are scored (gain)")
    add("--max-depth", metavar="N", type=int, help="id3")
    add("--min-rows-per-leaf", metavar="N", type=int, help="id3")
    add("--min-gain", metavar="G", type=float, help="id3: in bits, or in Gini units")


def fit(arguments: Namespace) -> None:
    chosen = {field.name: getattr(arguments, field.name) for field in fields(Settings) if field.name in arguments}
    settings = settings_for(chosen.pop("learner"), **chosen)
    check_destination(arguments.output, [arguments.data, arguments.start])
    start = arguments.start and load_tree(arguments.start)
    if start and arguments.target not in (None, start.target):
        raise InputError(f"The tree predicts {start.target!r}, not {arguments.target!r}.")
    loaded = training_table(read_sheet(arguments.data), arguments.target, arguments.nominal, start)
    tell(loaded.notes)
    if not is_warm() and settings.learner not in ("id3", "sid3", "rtg", "id3-k"):
        tell(["Compiling the learners. This takes about half a minute, once."])
    table = loaded.table
    model = fitting.fit(table, settings, start and adopt(start, table))
    save_model(arguments.output, model)
    leaves, nodes = size_of(model)
    size = count_text(leaves, "rule") if settings.pruning == "rules" else size_text(leaves, nodes)
    right = percent_text(int((apply(model, table).labels == table.labels).sum()), len(table))
    tell([f"Wrote {arguments.output}: {size}, {right} right on the {len(table):,} rows given."])
