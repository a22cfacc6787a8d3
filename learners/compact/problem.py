"""The free parts of a tree as one forest on codes, and the ways between that forest and nodes."""

import copy
from dataclasses import replace
from typing import Self

import numpy as np

from learners.arrays import Ints, Records
from learners.coding import encode
from learners.counting import recount
from learners.crew import finish
from learners.decoding import decode
from learners.kernels.local_search import roomy_growth
from learners.kernels.reworking import Goal
from learners.kernels.structures import BY_CUT, BY_TWO_GROUPS, MOST_EXHAUSTIVE_CATEGORIES, Growth, Limits
from learners.routing import Router, branches
from learners.task import Task
from learners.tree import Node, Split, as_leaf, leaf_of

MOST_ROWS = 100_000
"""A larger table is searched on a sample of this many rows. Counts and final cuts still come from all."""
MOST_CODES = 256
_PRIOR_ROWS = 20


class Problem:
    """A free root is a topmost node without a lock at or below it. `roots[row]` is the one that a row reaches."""

    def __init__(self, task: Task, limits: Limits, inner_size: int, seed: int) -> None:
        self.task = task
        self.free = [(path, node) for path, node in task.start.walk(lambda node: node.protected) if not node.protected]
        nodes = task.start.nodes()
        number_of = {node: number for number, (_, node) in enumerate(self.free)}
        numbers = np.array([number_of.get(node, -1) for node in nodes])
        rows = task.rows if len(task.rows) <= MOST_ROWS else _drawn(task, MOST_ROWS, seed)
        self.is_sampled = len(rows) < len(task.rows)
        router = Router([node.split for node in nodes], task.table)
        router.stop_at(np.flatnonzero(numbers >= 0).tolist())
        roots = numbers[router.send(rows).reached]
        self.roots: Ints = roots[roots >= 0]

        # Each class's dearest mistake goes into its rows' weights, so that the grower heeds it too.
        table, n_classes = task.table.take(rows), len(task.table.classes)
        costs = 1 - np.eye(n_classes) if task.costs is None else np.array(task.costs, np.float64)
        dearest = np.where(costs.max(axis=1) > 0, costs.max(axis=1), 1)
        scale = dearest * np.bincount(task.table.labels[task.rows], minlength=n_classes).clip(1)
        scale /= np.bincount(table.labels, minlength=n_classes).clip(1)
        if (scale != 1).any():
            table = replace(table, weights=scale[table.labels] * (1 if table.weights is None else table.weights))
        table = table.take(np.flatnonzero(roots >= 0))
        self.sample = encode(table, table.all_rows(), task.attributes if len(table) else (), True, MOST_CODES)
        self.data = self.sample.data
        self.goal = Goal(limits, costs / dearest[:, None], inner_size)
        self.fixed_size = sum(
            inner_size if n.children else int(n.n_rows > 0 or inner_size) for n in nodes if n.protected
        )

    def line_up_categories(self) -> None:
        """With two classes, puts many categories in one fixed order by class share, and allows only cuts in it.

        A free choice of groups at every node fits noise faster than a leaf cost can hold back.
        """
        data = self.data
        if data.n_classes != 2 or not len(data.labels):
            return
        prior = data.labels.mean()
        for index, attribute in enumerate(data.attributes):
            if attribute["form"] == BY_TWO_GROUPS and attribute["n_codes"] > MOST_EXHAUSTIVE_CATEGORIES:
                codes = data.codes[:, index] - data.first_codes[index]
                shares = (np.bincount(codes, data.labels) + _PRIOR_ROWS * prior) / (np.bincount(codes) + _PRIOR_ROWS)
                data.codes[:, index] = np.argsort(np.argsort(shares))[codes] + data.first_codes[index]
                attribute["form"], attribute["missing_code"] = BY_CUT, -1

    def below(self, split: Split) -> Self:
        """For a problem without locks: the same rows under a locked `split`."""
        task, twin = self.task, copy.copy(self)
        stump = replace(task.start, split=split, children=(as_leaf(task.start),) * split.n_branches, lock="all")
        twin.task = replace(task, start=recount(stump, task.table, task.rows, task.costs))
        twin.free = [((branch,), child) for branch, child in enumerate(twin.task.start.children)]
        twin.roots = branches(split, self.sample.table, self.sample.rows)
        return twin

    def growth_of(self, subtrees: list[Node], rows: Ints) -> tuple[Growth, int]:
        """`subtrees`, one for each free root, as binary splits of `rows`; and their number of nodes."""
        table, growth = self.sample.table, roomy_growth(len(self.roots), len(self.free))
        growth.rows[: len(rows)] = rows[np.argsort(self.roots[rows], kind="stable")]
        ends = np.cumulative_sum(np.bincount(self.roots[rows], minlength=len(self.free)), include_initial=True)
        attributes = {table.attributes[column].name: index for index, column in enumerate(self.sample.columns)}
        # An entry is (node, the first of its branches that is not yet split off, start, stop, depth).
        entries = [(node, 0, ends[n], ends[n + 1], len(self.free[n][0])) for n, node in enumerate(subtrees)]
        for position, (node, branch, start, stop, depth) in enumerate(entries):
            own, record = growth.rows[start:stop], growth.nodes[position]
            record["start"], record["stop"], record["depth"], record["above"] = start, stop, depth, -1
            while (split := node.split) is not None and split.attribute in attributes and len(own):
                is_first = branches(split, table, own) == branch
                if is_first.all():
                    node, branch = node.children[branch], 0
                elif not is_first.any():
                    branch += 1
                else:
                    middle = start + is_first.sum()
                    own[:] = np.concatenate((own[is_first], own[~is_first]))
                    record["attribute"], record["first_child"] = attributes[split.attribute], len(entries)
                    record["n_children"] = 2
                    entries.append((node.children[branch], 0, start, middle, depth + 1))
                    entries.append((node, branch + 1, middle, stop, depth + 1))
                    break
        return growth, len(entries)

    def tree_of(self, growth: Growth, n_nodes: int) -> Node:
        """The task's subtree with the forest in its free parts, and chains of splits on one attribute as one."""
        task, root = self.task, self.task.start
        for number, (path, old) in enumerate(self.free):
            new = replace(old, split=None, children=(), open=False)
            if growth.nodes[number]["n_children"]:
                folded = _folded(growth.nodes[:n_nodes], number)
                new = finish(decode(self.sample, growth._replace(nodes=folded), len(folded))).named(old.id, old.note)
            root = root.with_subtree(path, new)
        return recount(root, task.table, task.rows, task.costs)


def thinned(task: Task, n_rows: int, seed: int) -> Task:
    """A leaf with about `n_rows` of the task's rows, weighted to stand for all of them."""
    table = task.table.take(_drawn(task, n_rows, seed))
    factors = np.divide(task.table.class_counts(task.rows), np.maximum(table.class_counts(table.all_rows()), 1))
    table = table.weighted_by_class(tuple(factors.tolist()))
    return replace(task, table=table, rows=table.all_rows(), start=leaf_of(table, table.all_rows(), task.costs))


def _drawn(task: Task, n_rows: int, seed: int) -> Ints:
    """About `n_rows` rows, with enough of each rare class."""
    labels = task.table.labels[task.rows]
    sizes = np.bincount(labels).clip(1)
    chances = np.maximum(n_rows / len(labels), n_rows / (4 * len(sizes)) / sizes)
    return task.rows.compress(np.random.default_rng(seed).random(len(labels)) < chances[labels])


def _folded(nodes: Records, root: int) -> Records:
    links = nodes[["attribute", "first_child", "n_children"]].tolist()
    order, first_children, n_children = [root], [], []
    for position in order:
        first_children.append(len(order))
        pending = [position] if links[position][2] else []
        while pending:
            attribute, first_child, has_children = links[below := pending.pop()]
            if has_children and attribute == links[position][0]:
                pending += [first_child + 1, first_child]
            else:
                order.append(below)
        n_children.append(len(order) - first_children[-1])
    folded: Records = nodes[order]
    folded["first_child"], folded["n_children"] = first_children, n_children
    return folded
