"""Writes scored rows as CSV."""

from typing import BinaryIO

import numpy as np
import pandas as pd

from learners.scoring import Prediction
from learners.spelling import count_text

_FORMULA = r"^(?![+-](?:\d+[.,]?\d*|[.,]\d+|inf)?(?:[eE][+-]?\d+)?$)[=+\-@\t\r]"


def write_predictions(
    stream: BinaryIO, cells: pd.DataFrame, classes: tuple[str, ...], prediction: Prediction, with_names: bool = True
) -> None:
    """The input cells, then prediction, leaf, one probability for each class, and whether a route was guessed."""
    added: dict[str, object] = {"prediction": np.array(classes, object)[prediction.labels], "leaf": prediction.leaf_ids}
    added |= {f"p({name})": shares for name, shares in zip(classes, prediction.probabilities.T, strict=True)}
    added["unseen_value"] = np.where(prediction.guessed, "true", "false")
    taken = {*added, *cells.columns}
    renamed = {name: _free_name(f"{name} (input)", taken) for name in cells.columns if name in added}
    scored = pd.concat([cells.rename(columns=renamed), pd.DataFrame(added)], axis=1)
    for name in scored.select_dtypes(exclude="number"):
        scored[name] = _as_text(scored[name])
    scored.to_csv(
        stream, index=False, header=with_names and list(_as_text(scored.columns.to_series())), lineterminator="\n"
    )


def guess_notes(n_guessed: int) -> list[str]:
    note = f"{count_text(n_guessed, 'row')} met a category or a gap that the training rows there never showed."
    return [note] if n_guessed else []


def _free_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name


def _as_text(cells: pd.Series[str]) -> pd.Series[str]:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. Signed numbers need none."""
    suspects = cells[cells.str.startswith(("=", "+", "-", "@", "\t", "\r"))]
    formulas = suspects[suspects.astype(object).str.contains(_FORMULA)]
    return cells.mask(cells.index.isin(formulas.index), "'" + cells) if len(formulas) else cells
