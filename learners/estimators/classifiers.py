"""The public estimators. docs/python.md describes their parameters."""

from typing import Any

from learners.errors import InputError
from learners.estimators.base import TreeClassifier

_SPLITTERS = {"best": "id3", "stochastic": "sid3", "random": "rtg"}


class ID3Classifier(TreeClassifier):
    """Greedy top-down induction. `k > 1` is ID3-k; `splitter` "stochastic" is SID3, "random" a random tree."""

    def __init__(
        self,
        k: int = 1,
        *,
        criterion: str = "gain",
        splitter: str = "best",
        binary: bool = False,
        max_depth: int | None = None,
        min_rows_per_leaf: int = 1,
        min_gain: float = 0.0,
        pruning: str | None = None,
        validation_fraction: float = 1 / 3,
        class_weight: Any = None,
        costs: Any = None,
        random_state: Any = None,
        n_jobs: int | None = -1,
    ) -> None:
        self.k = k
        self.criterion = criterion
        self.splitter = splitter
        self.binary = binary
        self.max_depth = max_depth
        self.min_rows_per_leaf = min_rows_per_leaf
        self.min_gain = min_gain
        self.pruning = pruning
        self.validation_fraction = validation_fraction
        self.class_weight = class_weight
        self.costs = costs
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learner(self, options: dict[str, Any]) -> str:
        if options.pop("splitter") not in tuple(_SPLITTERS):
            raise InputError(f"splitter must be one of {', '.join(_SPLITTERS)}, not {self.splitter!r}.")
        return _SPLITTERS[self.splitter]


class LSID3Classifier(TreeClassifier):
    """Lookahead by `r` sampled trees. `p` makes it LSID3-MC, `binary` BLSID3, error-based `pruning` LSID3-p."""

    def __init__(
        self,
        r: int = 5,
        p: float | None = None,
        binary: bool = False,
        *,
        cuts: str = "auto",
        seconds: float | None = None,
        prune_lookahead: bool = False,
        pruning: str | None = None,
        validation_fraction: float = 1 / 3,
        class_weight: Any = None,
        costs: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.r = r
        self.p = p
        self.binary = binary
        self.cuts = cuts
        self.seconds = seconds
        self.prune_lookahead = prune_lookahead
        self.pruning = pruning
        self.validation_fraction = validation_fraction
        self.class_weight = class_weight
        self.costs = costs
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learner(self, options: dict[str, Any]) -> str:
        return "lsid3"


class IIDTClassifier(TreeClassifier):
    """Iterative improvement for `seconds` or `steps`. With `sequenced`, LSID3 is rerun with r = 1, 2, 4, ..."""

    def __init__(
        self,
        seconds: float | None = None,
        steps: int | None = None,
        granularity: float = 0.1,
        *,
        judge: str = "size",
        sequenced: bool = False,
        binary: bool = False,
        pruning: str | None = None,
        validation_fraction: float = 1 / 3,
        class_weight: Any = None,
        costs: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.seconds = seconds
        self.steps = steps
        self.granularity = granularity
        self.judge = judge
        self.sequenced = sequenced
        self.binary = binary
        self.pruning = pruning
        self.validation_fraction = validation_fraction
        self.class_weight = class_weight
        self.costs = costs
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learner(self, options: dict[str, Any]) -> str:
        return "sequenced" if options.pop("sequenced") else "iidt"


class CompactTreeClassifier(TreeClassifier):
    """The fewest errors plus `leaf_cost` for each leaf, or within a size limit. With neither, the cost is learned."""

    def __init__(
        self,
        seconds: float | None = None,
        steps: int | None = None,
        max_leaves: int | None = None,
        max_nodes: int | None = None,
        max_depth: int | None = None,
        leaf_cost: float | None = None,
        *,
        min_rows_per_leaf: int = 1,
        class_weight: Any = None,
        costs: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.seconds = seconds
        self.steps = steps
        self.max_leaves = max_leaves
        self.max_nodes = max_nodes
        self.max_depth = max_depth
        self.leaf_cost = leaf_cost
        self.min_rows_per_leaf = min_rows_per_leaf
        self.class_weight = class_weight
        self.costs = costs
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _learner(self, options: dict[str, Any]) -> str:
        return "compact"
