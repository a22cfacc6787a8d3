"""Moves a tree's cuts to their best exact places, keeping its attributes and the subtrees below each split."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from learners.arrays import Floats, Ints
from learners.counting import recounting
from learners.crew import Working
from learners.routing import branches, partition
from learners.scoring import predict
from learners.table import Attribute
from learners.task import Task
from learners.tree import Node, Path, Split


def tune_cuts(task: Task, root: Node, which: Callable[[Node], bool]) -> Working[Node]:
    """One pass from the top over the splits for which `which` holds."""
    table, n_classes = task.table, len(task.table.classes)
    costs = 1 - np.eye(n_classes) if task.costs is None else np.array(task.costs)
    pending: list[tuple[Path, Ints]] = [((), task.rows)]
    while pending:
        path, rows = pending.pop()
        node = root.at(path)
        if (split := node.split) is None or not len(rows):
            continue
        if split.cuts and which(node):
            weights = 1 if table.weights is None else table.weights[rows]
            losses = []
            for child in node.children:
                losses.append(costs[table.labels[rows], predict(child, table, rows).labels] * weights)
                yield
            values = table.values[table.column_of(split.attribute), rows]
            taken = branches(split, table, rows)
            split = yield from _best_cuts(split, table.attribute(split.attribute), values, np.array(losses), taken)
            root = root.with_subtree(path, replace(node, split=split))
        pending += [((*path, branch), part) for branch, part in enumerate(partition(split, table, rows))]
        yield
    return (yield from recounting(root, table, task.rows, task.costs))


def _best_cuts(split: Split, attribute: Attribute, values: Floats, losses: Floats, taken: Ints) -> Working[Split]:
    """By dynamic programming over the distinct values. `losses[branch, row]` is a row's loss in that branch."""
    present = np.flatnonzero(~np.isnan(values))
    distinct, places = np.unique(values[present], return_inverse=True)
    yield
    if len(distinct) <= len(split.cuts):
        return split
    sums = [np.cumsum(np.bincount(places, loss[present])) for loss in losses[: split.n_value_branches]]
    yield
    # before[b][v]: the least loss of the values up to v in the branches up to b, less their loss in branch b + 1.
    least, before = sums[0], []
    for following in sums[1:]:
        before.append(least - following)
        least = following + np.append(np.inf, np.minimum.accumulate(before[-1])[:-1])
    if least[-1] >= losses[taken[present], present].sum() - 1e-9:
        return split
    cuts, end = [], len(distinct) - 1
    for options in reversed(before):
        equals = np.flatnonzero(options[:end] <= options[:end].min() + 1e-9)
        end = int(equals[len(equals) // 2])
        cuts.append(attribute.cut_between(distinct[end], distinct[end + 1]))
    return replace(split, cuts=tuple(reversed(cuts)))
