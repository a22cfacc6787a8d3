"""Everything that can be chosen about a run, shared by the window, the commands and the estimators."""

import math
import numbers
from dataclasses import dataclass

import numpy as np

from learners.errors import InputError
from learners.kernels.structures import GAIN, GAIN_RATIO, GINI, UNLIMITED, Limits

CRITERIA = {"gain": GAIN, "gain-ratio": GAIN_RATIO, "gini": GINI}
JUDGES = ("size", "validation")
CUTS = ("auto", "all")
PRUNINGS = ("error-based", "reduced-error", "cost-complexity", "cost-complexity-1se", "rules")


@dataclass(frozen=True)
class Settings:
    """docs/algorithms.md says which learner reads which field."""

    learner: str = "compact"
    seconds: float | None = None
    steps: int | None = None
    seed: int = 0
    n_jobs: int | None = None
    binary: bool = False
    criterion: str = "gain"
    max_depth: int | None = None
    min_rows_per_leaf: int = 1
    min_gain: float = 0.0
    k: int = 1
    r: int = 5
    p: float | None = None
    cuts: str = "auto"
    prune_lookahead: bool = False
    granularity: float = 0.1
    judge: str = "size"
    pruning: str | None = None
    validation_fraction: float = 1 / 3
    max_leaves: int | None = None
    max_nodes: int | None = None
    leaf_cost: float | None = None
    class_weight: str | None = None

    def __post_init__(self) -> None:
        for name in ("steps", "max_depth", "r", "seed"):
            self._check_range(name, numbers.Integral, 0)
        for name in ("min_rows_per_leaf", "k", "max_leaves", "max_nodes"):
            self._check_range(name, numbers.Integral, 1)
        for name in ("seconds", "min_gain", "leaf_cost"):
            self._check_range(name, numbers.Real, 0)
        self._check_range("p", numbers.Real, 1e-9, 1000)
        self._check_range("granularity", numbers.Real, 0, 1)
        self._check_range("validation_fraction", numbers.Real, 0.01, 0.99)
        self._check_range("n_jobs", numbers.Integral, -1024, 1024)
        self._check_range("k", numbers.Integral, 1, 64)
        for name, choices in (
            ("criterion", tuple(CRITERIA)),
            ("judge", JUDGES),
            ("cuts", CUTS),
            ("pruning", (None, *PRUNINGS)),
            ("class_weight", (None, "balanced")),
            ("binary", (False, True)),
            ("prune_lookahead", (False, True)),
        ):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {getattr(self, name)!r}.")
        if self.k > 1 and self.criterion == "gain-ratio":
            raise InputError("criterion gain-ratio needs k = 1, as it is not defined for a lookahead.")

    def _check_range(self, name: str, kind: type, least: float, most: float = math.inf) -> None:
        value = getattr(self, name)
        if value is getattr(Settings, name):
            return
        is_number = isinstance(value, kind) and not isinstance(value, bool)
        if not is_number or not least <= value <= min(most, UNLIMITED):
            noun = "a whole number" if kind is numbers.Integral else "a number"
            span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
            raise InputError(f"{name} must be {noun} {span}, not {value!r}.")

    @property
    def limits(self) -> Limits:
        max_depth = UNLIMITED if self.max_depth is None else int(self.max_depth)
        nats = 1.0 if self.criterion == "gini" else math.log(2)
        return Limits(CRITERIA[self.criterion], max_depth, int(self.min_rows_per_leaf), self.min_gain * nats)

    @property
    def needs_validation(self) -> bool:
        return self.pruning == "reduced-error" or (self.learner == "iidt" and self.judge == "validation")

    @property
    def learns_on_folds(self) -> bool:
        return self.pruning in ("cost-complexity", "cost-complexity-1se")

    def seed_for(self, *keys: int) -> int:
        """A seed of its own for each part of a run."""
        return int(np.random.SeedSequence((self.seed, *keys)).generate_state(1)[0])
