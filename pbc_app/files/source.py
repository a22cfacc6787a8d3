"""A data file together with all of the user's choices about it."""

from dataclasses import dataclass
from pathlib import Path

from pbc_app.files.options import AUTOMATIC, ImportOptions

ROW_SPLITS = {"60/20/20": (3, 1, 1), "thirds": (1, 1, 1), "none": (1, 0, 0), "test file": (3, 1, 0)}
"""The shares of training, validation and test rows."""


@dataclass(frozen=True)
class Source:
    """Rows are held out at random, or in whole groups of `group_column`, or the latest by `date_column`.

    `weight_column` says how much each row counts.
    """

    path: Path
    target: str | None = None
    row_split: str = "60/20/20"
    test_path: Path | None = None
    seed: int = 0
    options: ImportOptions = AUTOMATIC
    group_column: str | None = None
    date_column: str | None = None
    weight_column: str | None = None
