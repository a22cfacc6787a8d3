"""A whole run: hold rows out if needed, learn, prune."""

from dataclasses import replace

from learners.catalogue import learn
from learners.counting import recount
from learners.crew import Working, finish, outcome
from learners.errors import InputError
from learners.holdout import hold_out
from learners.models import Model
from learners.pruning.cost_complexity import N_FOLDS, cross_validate
from learners.pruning.error_based import prune_error_based
from learners.pruning.reduced_error import pruning_reduced_error
from learners.pruning.rule_pruning import prune_to_rules
from learners.pruning.size_limit import pruning_to_size
from learners.rules import RuleList
from learners.settings import Settings
from learners.stakes import Stakes
from learners.table import Table
from learners.task import Task
from learners.tree import Costs, Node, Tree


def final_tree(task: Task, settings: Settings) -> Working[Node]:
    return outcome(learn(task, settings))


def prune(task: Task, settings: Settings) -> Working[Node]:
    """`task.start` after the settings' pruning and size limits. Rule post-pruning leaves the tree as it is."""
    root = task.start
    if settings.pruning == "error-based":
        root = yield from prune_error_based(task)
    elif settings.pruning == "reduced-error":
        assert task.validation is not None
        root = yield from pruning_reduced_error(root, task.validation, task.costs)
    elif settings.learns_on_folds:
        per_fold = replace(settings, seconds=settings.seconds and settings.seconds / N_FOLDS)
        scores = yield from cross_validate(task, lambda fold: final_tree(fold.cleared(), per_fold), settings.seed)
        root = scores.pruned(one_standard_error=settings.pruning == "cost-complexity-1se")
    return (yield from pruning_to_size(root, settings.max_leaves, settings.max_nodes, task.costs))


def fit(table: Table, settings: Settings, start: Tree | None = None, costs: Costs | None = None) -> Model:
    """Learns from every row of `table`; given `start`, improves it and keeps its locked parts and its costs."""
    tree = replace(start, trained_on=None) if start else Tree.start(table, costs)
    if settings.class_weight is not None:
        tree = replace(tree, class_weights=table.balancing_weights())
    table = table.weighted_by_class(tree.class_weights)
    rows, validation = table.all_rows(), None
    if settings.needs_validation:
        percent = round(100 * settings.validation_fraction)
        rows, held_out = hold_out(table.labels, [100 - percent, percent], settings.seed)
        if not len(held_out) and table.labels.min() < table.labels.max():
            raise InputError(f"{len(table)} rows are too few to hold some out for validation.")
        validation = table.take(held_out)
    is_counted = start is None and validation is None and tree.class_weights is None
    root = tree.root if is_counted else recount(tree.root, table, rows, tree.costs)
    task = Task(table, rows, root, None, validation, tree.costs, free_id=tree.root.last_id)
    # The compact search minimises the cost itself.
    stakes = None if settings.learner == "compact" and settings.pruning is None else Stakes(task)
    task = stakes.task if stakes else task
    task = replace(task, start=finish(final_tree(task, settings)))
    root = finish(prune(task, settings))
    tree = tree.with_subtree((), stakes.restored(root) if stakes else root)
    return RuleList(tree, finish(prune_to_rules(replace(task, start=root)))) if settings.pruning == "rules" else tree
