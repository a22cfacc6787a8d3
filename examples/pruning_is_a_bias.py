"""Schaffer's experiments 4.1 to 4.4 ("Overfitting Avoidance as Bias", 1993): pruning helps only on simple concepts.

Each trial grows a Gini tree on 50 noisy cases of five bits, with and without cost-complexity pruning, and works
out the exact accuracy of both. An argument sets the number of trials.
"""

import itertools
import sys
from collections.abc import Callable

import numpy as np

from learners import ID3Classifier

CASES = np.array(list(itertools.product((0, 1), repeat=5)))
random = np.random.default_rng(0)

CONCEPTS: dict[str, Callable[[], np.ndarray]] = {
    "A1": lambda: CASES[:, 0],
    "A1 or (A2 and A3)": lambda: CASES[:, 0] | CASES[:, 1] & CASES[:, 2],
    "parity": lambda: CASES.sum(axis=1) % 2,
    "random function": lambda: random.integers(2, size=len(CASES)),
}


def trial(truth: np.ndarray, error_rate: float) -> list[float]:
    """The accuracy without and with pruning."""
    drawn = random.integers(len(CASES), size=50)
    labels = truth[drawn] ^ (random.random(50) < error_rate)
    shares = [
        ID3Classifier(criterion="gini", min_gain=1e-9, pruning=pruning, random_state=0)
        .fit(CASES[drawn], labels)
        .score(CASES, truth)
        for pruning in (None, "cost-complexity")
    ]
    return [share * (1 - error_rate) + (1 - share) * error_rate for share in shares]


n_trials = int(sys.argv[1]) if len(sys.argv) > 1 else 100
print(f"{'concept':<19}{'errors':>7}{'unpruned':>10}{'pruned':>8}  trials in which pruning wins : loses")
for name, concept in CONCEPTS.items():
    for error_rate in (0.1,) if name.startswith("A1") else (0.1, 0.2, 0.3):
        unpruned, pruned = np.transpose([trial(concept(), error_rate) for _ in range(n_trials)])
        tally = f"{(pruned > unpruned).sum()} : {(pruned < unpruned).sum()}"
        print(f"{name:<19}{error_rate:7.0%}{unpruned.mean():10.1%}{pruned.mean():8.1%}  {tally}")
