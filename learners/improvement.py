"""The one improvement loop (Figures 12 and 14 of the anytime paper): rebuild a subtree, keep it if better."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from learners.crew import Anytime, Working
from learners.tree import Node, Path

type Rebuild = Callable[[Node, Path, int, int], Working[Node | None]]
"""`rebuild(root, path, r, attempt)` gives a better subtree for that node, or None."""

LARGEST_SAMPLE = 4096


@dataclass(frozen=True, slots=True)
class _Site:
    path: Path
    node: Node
    doublings: int
    """The next rebuild samples 2 ** doublings trees."""
    n_attributes: int

    @property
    def log_cost(self) -> float:
        return self.doublings + math.log2(self.node.n_rows * max(self.n_attributes, 1) ** 3)


class Schedule:
    """Picks the node with the best ratio of possible gain to expected cost, among those of enough cost."""

    def __init__(self, granularity: float, n_attributes: int, fewest_values: int) -> None:
        self._log_granularity = math.log2(granularity) if granularity else -math.inf
        self._n_attributes = n_attributes
        self._least_leaves = fewest_values**2
        self._tried: dict[Path, int] = {}
        self._built: dict[Path, int] = {}

    def choose(self, root: Node) -> _Site | None:
        def log_utility(site: _Site) -> float:
            return math.log2(max(site.node.n_leaves - self._least_leaves, 0.5)) - site.log_cost

        return max(self._sites(root), key=log_utility, default=None)

    def record(self, site: _Site, replaced: bool) -> None:
        if replaced:
            for efforts in (self._tried, self._built):
                for path in [path for path in efforts if path[: len(site.path)] == site.path]:
                    del efforts[path]
            self._built[site.path] = site.doublings + 1
        self._tried[site.path] = site.doublings + 1

    def _sites(self, root: Node) -> Iterator[_Site]:
        most_doublings = max(self._tried.values(), default=0)
        # Under locks there are several free roots; a node's cost is measured against its own.
        stack: list[tuple[Path, Node, int, int, float | None]] = [((), root, 0, self._n_attributes, None)]
        while stack:
            path, node, inherited, n_attributes, least_cost = stack.pop()
            if node.split is None or node.n_leaves <= 2 - node.protected:
                continue
            inherited = self._built.get(path, inherited)
            if not node.protected:
                site = _Site(path, node, self._tried.get(path, inherited), n_attributes)
                if least_cost is None:
                    least_cost = site.log_cost + self._log_granularity
                    yield site
                elif site.log_cost > least_cost:
                    yield site
                elif replace(site, doublings=most_doublings).log_cost <= least_cost:
                    continue
            groups = node.split.groups
            for branch, child in enumerate(node.children):
                used_up = branch < len(groups) and len(groups[branch]) == 1
                stack.append(((*path, branch), child, inherited, n_attributes - used_up, least_cost))


def improve(root: Node, schedule: Schedule, rebuild: Rebuild, steps: float) -> Anytime[Node]:
    """Yields `root`, then each better tree. A step is the work of one rebuild of all rows with r = 1."""
    yield root
    for attempt in itertools.count():
        site = schedule.choose(root)
        if site is None or steps <= 0:
            return
        r = min(2**site.doublings, LARGEST_SAMPLE)
        steps -= r * site.node.n_rows / root.n_rows
        better = yield from rebuild(root, site.path, r, attempt)
        schedule.record(site, better is not None)
        if better is None:
            yield None
        else:
            root = root.with_subtree(site.path, better.named(site.node.id, site.node.note))
            yield root
