"""The learners by name, and the way to run one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from learners.compact.search import compact
from learners.concepts import numeric_xor, xor
from learners.crew import Anytime, Crew, last, within
from learners.errors import InputError
from learners.grower import MOST_SUBTREE_ROWS
from learners.id3 import id3
from learners.iidt import iidt
from learners.lsid3 import lsid3
from learners.routing import route
from learners.settings import Settings
from learners.task import Task
from learners.tree import Node, Tree


@dataclass(frozen=True)
class Learner:
    """`options` are the fields of Settings that it reads; `presets` are those that its name implies."""

    title: str
    summary: str
    run: Callable[[Task, Settings, Crew], Anytime[Node]]
    options: tuple[str, ...]
    presets: dict[str, Any] = field(default_factory=dict)


_STOPPING = ("binary", "criterion", "max_depth", "min_rows_per_leaf", "min_gain")
_SAMPLING = ("seconds", "steps", "binary", "r", "p", "cuts", "prune_lookahead")
_PRUNED = {"pruning": "error-based"}

LEARNERS = {
    "compact": Learner(
        "Compact", "Searches for the fewest errors with the fewest leaves.", compact,
        ("seconds", "steps", "leaf_cost", "max_leaves", "max_nodes", "max_depth", "min_rows_per_leaf"),
    ),
    "iidt": Learner(
        "IIDT", "Rebuilds ever more carefully, and keeps what is smaller.", iidt,
        ("seconds", "steps", "binary", "granularity", "judge"),
    ),
    "sequenced": Learner(
        "Sequenced LSID3", "Runs LSID3 again and again with twice the sample size.", iidt,
        ("seconds", "steps", "binary"),
    ),
    "lsid3": Learner("LSID3", "Takes the split under which it samples the smallest trees.", lsid3, _SAMPLING),
    "lsid3-mc": Learner("LSID3-MC", "LSID3 on cuts that are drawn by their gain.", lsid3, _SAMPLING, {"p": 0.1}),
    "lsid3-p": Learner("LSID3-p", "LSID3, then error-based pruning.", lsid3, _SAMPLING, _PRUNED),
    "blsid3": Learner("BLSID3", "LSID3 with two groups of categories.", lsid3, _SAMPLING, {"binary": True}),
    "blsid3-p": Learner("BLSID3-p", "BLSID3, then error-based pruning.", lsid3, _SAMPLING, {"binary": True} | _PRUNED),
    "id3": Learner("ID3", "Greedy: takes the split with the best gain.", id3, (*_STOPPING, "k")),
    "id3-k": Learner("ID3-k", "Takes the split with the best gain k levels on.", id3, (*_STOPPING, "k"), {"k": 2}),
    "sid3": Learner("SID3", "Draws each split with a chance in proportion to its gain.", id3, _STOPPING),
    "rtg": Learner("Random tree", "Draws each split at random.", id3, ("binary", "max_depth", "min_rows_per_leaf")),
}  # fmt: skip

_FOR_EVERY_LEARNER = (
    "class_weight",
    "seed",
    "n_jobs",
    "pruning",
    "validation_fraction",
    "max_leaves",
    "max_nodes",
    "seconds",
    "steps",
)


def settings_for(name: str, **chosen: Any) -> Settings:
    """The settings of a learner. Changing one that it would ignore is an error."""
    if name not in LEARNERS:
        raise InputError(f"There is no learner {name!r}; choose from {', '.join(LEARNERS)}.")
    learner = LEARNERS[name]
    for option, value in chosen.items():
        if option not in (*learner.options, *_FOR_EVERY_LEARNER) and value != getattr(Settings, option):
            raise InputError(f"{learner.title} has no setting {option}.")
    return Settings(name, **learner.presets | chosen)


def learn(task: Task, settings: Settings) -> Anytime[Node]:
    """Yields ever better subtrees for `task.start`, not yet pruned."""
    if not len(task.rows):
        yield task.start
        return
    if settings.seconds is not None:
        rehearse(settings)
    with Crew(settings.n_jobs) as crew:
        yield from within(settings.seconds, LEARNERS[settings.learner].run(task, settings, crew))


def rehearse(settings: Settings) -> None:
    """Runs the learner on a few rows, so that compiling or loading its kernels is not charged to its time."""
    _rehearse(settings.learner, min(settings.k, 2))


@cache
def _rehearse_large_table() -> None:
    """Only part of a large table, with numbers, needs every kernel of the grower."""
    table = numeric_xor(1, 0, MOST_SUBTREE_ROWS + 2)
    root = last(learn(replace(Task.at(Tree.start(table), (), table), rows=table.all_rows()[1:]), Settings("id3")))
    route(root, table)


@cache
def _rehearse(name: str, k: int) -> None:
    _rehearse_large_table()
    table = xor(2, 1, 12)
    last(learn(Task.at(Tree.start(table), (), table), Settings(name, steps=1, k=k)))
