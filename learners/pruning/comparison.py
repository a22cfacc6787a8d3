"""Whether one classifier beats another by more than chance."""

from dataclasses import dataclass

lazy from scipy.special import bdtr

from learners.arrays import Flags

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class SignTest:
    """Counts the rows that only the first classifier gets right (`wins`), and only the second (`losses`)."""

    wins: int
    losses: int

    @classmethod
    def between(cls, first_hits: Flags, second_hits: Flags) -> SignTest:
        return cls(int((first_hits & ~second_hits).sum()), int((second_hits & ~first_hits).sum()))

    @property
    def p_value(self) -> float:
        """The two-sided chance of so uneven a result between equally good classifiers."""
        return min(1.0, 2 * float(bdtr(min(self.wins, self.losses), self.wins + self.losses, 0.5)))

    @property
    def could_be_chance(self) -> bool:
        return self.p_value >= SIGNIFICANCE
