"""Rule post-pruning: one rule for each leaf, each cut back on its own, then ordered by estimated accuracy."""

from dataclasses import dataclass

import numpy as np

from learners.arrays import Flags, Ints
from learners.crew import Working
from learners.kernels.settling import estimated_errors
from learners.routing import branches
from learners.rules import Condition, Rule
from learners.task import Task
from learners.tree import Node, leaf_of


@dataclass(frozen=True)
class _Pruned:
    error_rate: float
    conditions: tuple[Condition, ...]
    label: int
    is_locked: bool


class _Judge:
    """Estimates a rule's error rate from the training rows, pessimistically as C4.5 does."""

    def __init__(self, task: Task) -> None:
        self._labels = task.table.labels[task.rows]
        self.weights = np.ones(len(task.rows)) if task.table.weights is None else task.table.weights[task.rows]

    def simplify(self, holds: list[Flags], fixed: int, label: int) -> Working[tuple[float, list[int]]]:
        """Drops, one at a time, the conditions from place `fixed` on whose loss does no harm."""
        kept = list(range(len(holds)))
        wrong = self.weights * (self._labels != label)
        failures = np.zeros(len(wrong), np.int32)
        # For a row that fails one condition only, the sum of the failed places is that condition's place.
        culprit = np.zeros(len(wrong), np.int32)
        for place, mask in enumerate(holds):
            failures += ~mask
            culprit += ~mask * np.int32(place)
        while True:
            yield
            near = np.flatnonzero(failures <= 1)
            slots = np.where(failures[near], culprit[near], len(holds))
            weight, errors = (np.bincount(slots, w[near], len(holds) + 1) for w in (self.weights, wrong))
            rate = _rate(weight[-1], errors[-1])
            options = [(_rate(weight[-1] + weight[p], errors[-1] + errors[p]), p) for p in kept[fixed:]]
            if not options or min(options)[0] > rate:
                return rate, kept
            dropped = min(options)[1]
            kept.remove(dropped)
            failures -= ~holds[dropped]
            culprit -= ~holds[dropped] * np.int32(dropped)


def _rate(weight: float, errors: float) -> float:
    return estimated_errors(float(weight), float(errors)) / weight if weight else 1.0


def prune_to_rules(task: Task) -> Working[tuple[Rule, ...]]:
    """Locked splits stay in every rule below them, and the rules of locked leaves come first."""
    judge = _Judge(task)
    pruned: dict[tuple[frozenset[Condition], int], _Pruned] = {}
    above: list[tuple[Node, Ints]] = []
    for path, node in task.start.walk():
        del above[len(path) :]
        if node.split is not None:
            taken = branches(node.split, task.table, task.rows)
            above.append((node, taken.astype(np.min_scalar_type(len(node.children)))))
            yield
        elif node.n_rows or node.lock:
            holds = [taken == branch for (_, taken), branch in zip(above, path, strict=True)]
            rate, kept = yield from judge.simplify(holds, sum(parent.protected for parent, _ in above), node.label)
            conditions = tuple(Condition(split, path[p]) for p in kept if (split := above[p][0].split))
            pruned[frozenset(conditions), node.label] = _Pruned(rate, conditions, node.label, bool(node.lock))
            yield

    rules, untaken = [], task.rows
    for rule in sorted(pruned.values(), key=lambda rule: (not rule.is_locked, rule.error_rate)):
        covered = task.rows
        for split, branch in rule.conditions:
            covered = covered.compress(branches(split, task.table, covered) == branch)
        remaining = untaken[~np.isin(untaken, covered, kind="table")]
        if rule.conditions and (len(remaining) < len(untaken) or rule.is_locked):
            rules.append(Rule(rule.conditions, rule.label, task.table.class_counts(covered)))
            untaken = remaining
        yield
    default = (
        task.start
        if not task.start.children
        else leaf_of(task.table, untaken if len(untaken) else task.rows, task.costs)
    )
    return (*rules, Rule((), default.label, default.counts))
