"""Turns scored rows into CSV."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from learners.scoring import Prediction
from learners.spelling import count_text
from pbc_app.files.cells import every
from pbc_app.files.numbers import plain_numbers
from pbc_app.files.readers.grid import TEXT, Cells, joined_cells

_FORMULA_START = r"^[=+\-@\t\r]"
_SIGNED_NUMBER = r"^[+-](\d+[.,]?\d*|[.,]\d+|inf)?([eE][+-]?\d+)?$"
_NEEDS_QUOTES = r'[,"\r\n]'


class ScoredRows:
    """The input cells, then prediction, leaf, one probability for each class, and whether a route was guessed.

    `prediction` is any of the model's. What each leaf adds to a row is spelled just once.
    """

    def __init__(self, names: Sequence[str], classes: tuple[str, ...], prediction: Prediction) -> None:
        added = ["prediction", "leaf", *(f"p({name})" for name in classes), "unseen_value"]
        taken = {*added, *names}
        titles = [_free_name(f"{name} (input)", taken) if name in added else name for name in names]
        self.header = f"{','.join(_fields(pa.array([*titles, *added], TEXT)).to_pylist())}\n".encode()
        nodes, labels = prediction.nodes, _fields(pa.array(classes, TEXT)).to_pylist()
        shares = replace(prediction, reached=np.arange(len(nodes))).probabilities.tolist()
        answers = (
            None if node.children else ",".join([labels[node.label], str(node.id), *map(repr, own)])
            for node, own in zip(nodes, shares, strict=True)
        )
        self._answers = pa.array(answers, TEXT)

    def lines(self, columns: Sequence[Cells], prediction: Prediction) -> bytes:
        ends = pa.array(["false\n", "true\n"], TEXT).take(prediction.guessed.view(np.int8))
        fields = [*map(_fields, columns), self._answers.take(prediction.reached), ends]
        lines = pc.binary_join_element_wise(*fields, pa.scalar(",", TEXT), null_handling="replace")
        one_list = pa.LargeListArray.from_arrays([0, len(lines)], joined_cells([lines]).combine_chunks())
        return bytes(pc.binary_join(one_list, pa.scalar("", TEXT))[0].as_buffer())


def guess_notes(n_guessed: int) -> list[str]:
    note = f"{count_text(n_guessed, 'row')} met a category or a gap that the training rows there never showed."
    return [note] if n_guessed else []


def without_formulas(cells: Cells) -> Cells:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. Signed numbers need none."""
    is_suspect = pc.match_substring_regex(cells, _FORMULA_START)
    if not pc.any(is_suspect).as_py():
        return cells
    is_formula = pc.and_not(is_suspect, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return pc.if_else(is_formula, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def _fields(cells: Cells) -> Cells:
    if (plain := plain_numbers(cells)) is not None and every(pc.is_finite(plain)):
        return cells
    cells = without_formulas(cells)
    needs_quotes = pc.match_substring_regex(cells, _NEEDS_QUOTES)
    if not pc.any(needs_quotes).as_py():
        return cells
    mark, nothing = pa.scalar('"', TEXT), pa.scalar("", TEXT)
    quoted = pc.binary_join_element_wise(mark, pc.replace_substring(cells, '"', '""'), mark, nothing)
    return pc.if_else(needs_quotes, quoted, cells)


def _free_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name
