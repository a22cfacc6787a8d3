"""Whether one classifier beats another on the same rows by more than chance."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from learners.arrays import Ints
from learners.pruning.comparison import SIGNIFICANCE, SignTest
from learners.scoring import cost_matrix
from learners.table import Table
from learners.tree import Costs


@dataclass(frozen=True)
class Difference:
    """`wins` and `losses` count the rows on which the first does better, and worse."""

    wins: int
    losses: int
    is_better: bool
    p_value: float
    test: str

    @classmethod
    def between(cls, first: Ints, second: Ints, table: Table, costs: Costs | None) -> Difference:
        """Of two sets of predicted labels. The sign test serves where all mistakes are equally bad."""
        matrix = cost_matrix(costs, len(table.classes))
        saved = matrix[table.labels, second] - matrix[table.labels, first]
        saved = (saved if table.weights is None else saved * table.weights)[saved != 0]
        wins, losses = int((saved > 0).sum()), int((saved < 0).sum())
        if len(np.unique(abs(saved))) <= 1:
            return cls(wins, losses, wins > losses, SignTest(wins, losses).p_value, "sign test")
        # If neither were better, each row's saving could as well have had the other sign.
        score = float(saved.sum() / np.sqrt((saved**2).sum()))
        return cls(wins, losses, score > 0, 2 * NormalDist().cdf(-abs(score)), "weighted sign test")

    @property
    def could_be_chance(self) -> bool:
        return self.p_value >= SIGNIFICANCE

    @property
    def verdict(self) -> str:
        if self.could_be_chance:
            return "may be chance" if self.wins + self.losses else "the same"
        return "better" if self.is_better else "worse"

    def __str__(self) -> str:
        return f"wins on {self.wins:,} and loses on {self.losses:,} of the rows ({self.test}, p = {self.p_value:.2g})"
