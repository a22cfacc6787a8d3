"""The options of `pbc fit` that choose and tune the learner."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import fields

from learners.catalogue import LEARNERS, settings_for
from learners.settings import CRITERIA, CUTS, JUDGES, PRUNINGS, Settings


def add_learner_options(parser: ArgumentParser) -> None:
    parser.add_argument("--learner", metavar="NAME", default=Settings.learner, help=f"one of {', '.join(LEARNERS)}")
    add = parser.add_argument_group("settings", argument_default=SUPPRESS).add_argument
    add("--seconds", metavar="S", type=float, help="search for this long")
    add("--steps", metavar="N", type=int, help="search for this much work, with the same result every time")
    add("--seed", metavar="N", type=int, help="default: 0")
    add("--jobs", dest="n_jobs", metavar="N", type=int, default=-1, help="threads (default: one for each core)")
    add("--max-leaves", metavar="N", type=int)
    add("--max-nodes", metavar="N", type=int)
    add("--leaf-cost", metavar="C", type=float, help="compact: the errors that a leaf must save (default: learned)")
    add("--class-weight", choices=["balanced"], help="let every class weigh the same")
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
    add("--max-depth", metavar="N", type=int, help="compact and id3")
    add("--min-rows-per-leaf", metavar="N", type=int, help="compact and id3")
    add("--min-gain", metavar="G", type=float, help="id3: in bits, or in Gini units")


def chosen_settings(arguments: Namespace) -> Settings:
    chosen = {field.name: getattr(arguments, field.name) for field in fields(Settings) if field.name in arguments}
    return settings_for(chosen.pop("learner"), **chosen)
