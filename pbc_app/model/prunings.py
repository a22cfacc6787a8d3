"""Every pruning of a subtree side by side, each scored on validation rows that it did not prune with."""

from dataclasses import dataclass, replace

import numpy as np

from learners.arrays import Flags, Floats
from learners.crew import Anytime, Working
from learners.fitting import final_tree
from learners.holdout import deal
from learners.pruning.comparison import SignTest
from learners.pruning.cost_complexity import WeakestLinks, cross_validate
from learners.pruning.error_based import prune_error_based
from learners.pruning.reduced_error import prune_reduced_error
from learners.pruning.rule_pruning import prune_to_rules
from learners.rules import Rule, apply_rules
from learners.scoring import Accuracy, hits
from learners.settings import Settings
from learners.table import Table
from learners.task import Task
from learners.tree import Node

_REDUCED_ERROR_FOLDS = 5


@dataclass(frozen=True)
class Pruning:
    """`result` is a subtree or a rule list. `against_unpruned` compares it with the subtree as it is."""

    title: str
    result: Node | tuple[Rule, ...]
    training: Accuracy
    validation: Accuracy | None
    against_unpruned: SignTest | None
    uses_validation: bool = False

    @property
    def size(self) -> int:
        return self.result.n_leaves if isinstance(self.result, Node) else len(self.result)


@dataclass(frozen=True)
class PruningStudy:
    """The methods so far, and the accuracy of the weakest-link pruning with each number of `leaves`."""

    methods: tuple[Pruning, ...]
    leaves: Floats
    training: Floats
    validation: Floats | None


def study_prunings(task: Task, with_rules: bool, seed: int = 0) -> Anytime[PruningStudy]:
    """Yields the study again each time that it has one more method."""
    held_out, own_rows = task.validation or None, task.table.take(task.rows)
    unpruned_hits = None if held_out is None else hits(task.start, held_out)
    study = _weakest_link_curves(task)

    def add(title: str, result: Node | tuple[Rule, ...], own_hits: Flags | None = None) -> PruningStudy:
        uses_validation, validation, sign_test = own_hits is not None, None, None
        if held_out is not None and unpruned_hits is not None:
            own_hits = _hits(result, held_out) if own_hits is None else own_hits
            validation, sign_test = (Accuracy.of(own_hits, held_out.weights), SignTest.between(own_hits, unpruned_hits))
        training = Accuracy.of(_hits(result, own_rows), own_rows.weights)
        return replace(
            study, methods=(*study.methods, Pruning(title, result, training, validation, sign_test, uses_validation))
        )

    study = add("No pruning", task.start)
    yield study
    study = add("Error-based (C4.5)", (yield from prune_error_based(task)))
    yield study
    if held_out is not None:
        fair_hits = yield from _cross_fitted_hits(task, held_out, seed)
        study = add("Reduced-error", prune_reduced_error(task.start, held_out, task.costs), fair_hits)
        yield study
    greedy = Settings("id3", binary=_is_binary(task.start))
    scores = yield from cross_validate(task, lambda fold: final_tree(fold.cleared(), greedy), seed)
    study = add("Cost-complexity", scores.pruned(one_standard_error=False))
    study = add("Cost-complexity, 1 SE", scores.pruned(one_standard_error=True))
    yield study
    if with_rules:
        yield add("Rule post-pruning", (yield from prune_to_rules(task)))


def _is_binary(root: Node) -> bool:
    return all(len(node.children) <= 2 for node in root.nodes() if not node.protected)


def _hits(result: Node | tuple[Rule, ...], table: Table) -> Flags:
    return (
        hits(result, table)
        if isinstance(result, Node)
        else np.asarray(apply_rules(result, table).labels == table.labels)
    )


def _cross_fitted_hits(task: Task, held_out: Table, seed: int) -> Working[Flags]:
    """Scores each validation row on a tree that was pruned with the other folds only."""
    folds = deal(held_out.labels, [1] * _REDUCED_ERROR_FOLDS, seed)
    found = np.zeros(len(held_out), np.bool_)
    for fold in range(_REDUCED_ERROR_FOLDS):
        pruned = prune_reduced_error(task.start, held_out.take(np.flatnonzero(folds != fold)), task.costs)
        found[folds == fold] = hits(pruned, held_out, np.flatnonzero(folds == fold))
        yield
    return found


def _weakest_link_curves(task: Task) -> PruningStudy:
    links = WeakestLinks(task.start, task.costs)
    leaf_costs = np.append(-1.0, links.leaf_costs)

    def shares(table: Table) -> Floats:
        return 1 - links.errors(table, leaf_costs) / (len(table) if table.weights is None else table.weights.sum())

    leaves = links.total_over_leaves(np.array([node.n_rows > 0 for node in task.start.nodes()], float), leaf_costs)
    validation = shares(task.validation) if task.validation else None
    return PruningStudy((), leaves, shares(task.table.take(task.rows)), validation)
