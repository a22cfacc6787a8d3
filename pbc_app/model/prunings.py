"""Every pruning of a subtree side by side, each scored on validation rows that it did not prune with."""

from dataclasses import dataclass, replace

import numpy as np

from learners.arrays import Floats, Ints
from learners.crew import Anytime, Working
from learners.fitting import final_tree
from learners.holdout import deal
from learners.pruning.cost_complexity import WeakestLinks, cross_validate
from learners.pruning.error_based import prune_error_based
from learners.pruning.reduced_error import prune_reduced_error
from learners.pruning.rule_pruning import prune_to_rules
from learners.rules import Rule, apply_rules
from learners.scoring import Accuracy, predict
from learners.settings import Settings
from learners.stakes import Stakes
from learners.table import Table
from learners.task import Task
from learners.tree import Node
from pbc_app.model.differences import Difference

_REDUCED_ERROR_FOLDS = 5


@dataclass(frozen=True)
class Pruning:
    """`result` is a subtree or a rule list. `against_unpruned` compares it with the subtree as it is."""

    title: str
    result: Node | tuple[Rule, ...]
    training: Accuracy
    validation: Accuracy | None
    against_unpruned: Difference | None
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
    held_out, own_rows, stakes = task.validation or None, task.table.take(task.rows), Stakes(task)
    unpruned = None if held_out is None else _labels(task.start, held_out)
    staked = stakes.task
    study = _weakest_link_curves(staked)

    def scored(labels: Ints, table: Table) -> Accuracy:
        return Accuracy.of(labels, table.labels, table.weights, task.costs)

    def add(title: str, result: Node | tuple[Rule, ...], labels: Ints | None = None) -> PruningStudy:
        result = stakes.restored(result) if isinstance(result, Node) else result
        uses_validation, validation, difference = labels is not None, None, None
        if held_out is not None and unpruned is not None:
            labels = _labels(result, held_out) if labels is None else labels
            validation, difference = (
                scored(labels, held_out),
                Difference.between(labels, unpruned, held_out, task.costs),
            )
        method = Pruning(
            title, result, scored(_labels(result, own_rows), own_rows), validation, difference, uses_validation
        )
        return replace(study, methods=(*study.methods, method))

    study = add("No pruning", staked.start)
    yield study
    study = add("Error-based (C4.5)", (yield from prune_error_based(staked)))
    yield study
    if staked.validation:
        fair_labels = yield from _cross_fitted_labels(staked, staked.validation, seed)
        study = add("Reduced-error", prune_reduced_error(staked.start, staked.validation, staked.costs), fair_labels)
        yield study
    greedy = Settings("id3", binary=_is_binary(task.start))
    scores = yield from cross_validate(staked, lambda fold: final_tree(fold.cleared(), greedy), seed)
    study = add("Cost-complexity", scores.pruned(one_standard_error=False))
    study = add("Cost-complexity, 1 SE", scores.pruned(one_standard_error=True))
    yield study
    if with_rules:
        yield add("Rule post-pruning", (yield from prune_to_rules(staked)))


def _is_binary(root: Node) -> bool:
    return all(len(node.children) <= 2 for node in root.nodes() if not node.protected)


def _labels(result: Node | tuple[Rule, ...], table: Table) -> Ints:
    return (predict(result, table) if isinstance(result, Node) else apply_rules(result, table)).labels


def _cross_fitted_labels(task: Task, held_out: Table, seed: int) -> Working[Ints]:
    """Classifies each validation row by a tree that was pruned with the other folds only."""
    folds = deal(held_out.labels, [1] * _REDUCED_ERROR_FOLDS, seed)
    found = np.zeros(len(held_out), np.int32)
    for fold in range(_REDUCED_ERROR_FOLDS):
        pruned = prune_reduced_error(task.start, held_out.take(np.flatnonzero(folds != fold)), task.costs)
        found[folds == fold] = predict(pruned, held_out, np.flatnonzero(folds == fold)).labels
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
