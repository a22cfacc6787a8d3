"""The figures in words, the same in the window and on the command line."""

import math
from collections.abc import Sequence

from learners.metrics import Figures
from learners.scoring import amount_text
from learners.spelling import percent_text

_MOST_NAMED = 6


def share_text(share: float) -> str:
    return "–" if math.isnan(share) else percent_text(round(share, 12), 1)


def score_text(score: float) -> str:
    return "–" if math.isnan(score) else f"{score:z.3f}"


def interval_text(low: float, high: float) -> str:
    return "–" if math.isnan(low) else f"{share_text(low)} to {share_text(high)}"


def summary_lines(figures: Figures, is_weighted: bool) -> list[tuple[str, str]]:
    """Each overall figure's name and value."""
    lines = [
        ("Weighted accuracy" if is_weighted else "Accuracy", share_text(figures.accuracy)),
        ("95% interval", interval_text(*figures.interval)),
        ("Rows right", f"{figures.n_correct:,} of {figures.n_rows:,}"),
        ("Balanced accuracy", share_text(figures.balanced_accuracy)),
        ("Kappa", score_text(figures.kappa)),
    ]
    return lines if figures.cost is None else [*lines, ("Cost a row", amount_text(figures.cost))]


def never_predicted_text(figures: Figures, classes: Sequence[str]) -> str:
    names = [classes[label] for label in figures.never_predicted]
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return f"Never predicted for these rows: {', '.join(names[:_MOST_NAMED])}{more}." if names else ""
