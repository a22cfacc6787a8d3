"""C4.5's error-based pruning, which needs no held-out rows."""

from dataclasses import dataclass, field

import numpy as np

from learners.arrays import Ints
from learners.bulk import ROWS_PACED_FROM
from learners.counting import recounting
from learners.crew import Working
from learners.kernels.settling import SIMPLER_WINS_BY, estimated_errors
from learners.routing import partition, routing
from learners.task import Task
from learners.tree import Node, as_leaf


@dataclass
class _Visit:
    node: Node
    rows: Ints
    parts: list[Ints]
    pruned: list[Node] = field(default_factory=list)
    estimate: float = 0.0


def prune_error_based(task: Task) -> Working[Node]:
    """From the leaves up, a subtree gives way to a leaf or to its largest branch if that is estimated no worse."""

    def visit(node: Node, rows: Ints) -> _Visit:
        return _Visit(node, rows, partition(node.split, task.table, rows) if node.split else [])

    top = _Visit(task.start, task.rows, [])
    stack = [top, visit(task.start, task.rows)]
    while len(stack) > 1:
        current = stack[-1]
        if (branch := len(current.pruned)) < len(current.parts):
            stack.append(visit(current.node.children[branch], current.parts[branch]))
            if len(current.rows) > ROWS_PACED_FROM:
                yield
            continue
        stack.pop()
        node, estimate = current.node, _leaf_estimate(current.node)
        if node.children:
            leaf = as_leaf(node, task.costs)
            node, estimate = node.over(tuple(current.pruned)), current.estimate
            if not node.protected:
                largest = max(node.children, key=lambda child: sum(child.weights))
                raised = (yield from _estimate(largest, task, current.rows)) if largest.children else np.inf
                if _leaf_estimate(leaf) <= min(estimate, raised) + SIMPLER_WINS_BY:
                    node, estimate = leaf, _leaf_estimate(leaf)
                elif raised <= estimate + SIMPLER_WINS_BY:
                    raised_node = yield from recounting(largest, task.table, current.rows, task.costs)
                    stack.append(visit(raised_node, current.rows))
                    continue
            yield
        stack[-1].pruned.append(node)
        stack[-1].estimate += estimate
    return top.pruned[0]


def _leaf_estimate(node: Node) -> float:
    weight = sum(node.weights)
    return estimated_errors(weight, weight - node.weights[node.label])


def _estimate(subtree: Node, task: Task, rows: Ints) -> Working[float]:
    """The estimated errors of `subtree` if it had all of `rows`."""
    table, n_classes = task.table, len(task.table.classes)
    arrival = yield from routing(subtree.nodes(), table, rows)
    cells = arrival.reached.astype(np.int64) * n_classes + table.labels[rows]
    weights = None if table.weights is None else table.weights[rows]
    leaves = np.bincount(cells, weights, subtree.n_nodes * n_classes).reshape(-1, n_classes)
    totals, heaviest = leaves.sum(axis=1).tolist(), leaves.max(axis=1).tolist()
    return sum(estimated_errors(total, total - most) for total, most in zip(totals, heaviest, strict=True))
