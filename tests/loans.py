"""A table of loans in which a risky group is still mostly good, so that only costs or weights single it out."""

import numpy as np
import pandas as pd

COSTS = ((0.0, 8.0), (1.0, 0.0))
"""A bad loan taken for good costs 8."""


def write_loans(path, n=1500):
    """Above a debt of 60, 40% are bad; below it 3%. `stake` weighs a bad loan eight times."""
    random = np.random.default_rng(0)
    debt = random.integers(100, size=n)
    is_bad = random.random(n) < np.where(debt > 60, 0.4, 0.03)
    columns = {
        "loan_id": [f"L{number}" for number in range(1, n + 1)],
        "debt": debt,
        "region": random.choice(["north", "south", "east"], n),
        "stake": np.where(is_bad, 8, 1) * 100 + random.integers(2, size=n),
        "outcome": np.where(is_bad, "bad", "good"),
    }
    (frame := pd.DataFrame(columns)).to_csv(path, index=False)
    return frame
