"""What the benchmarks share: the data folder, the anytime paper's 24 sets, folds, and printing."""

import argparse
import json
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from learners import concepts
from learners.frames import read_frame, read_labels
from learners.holdout import deal
from learners.table import Table

type Fold = tuple[Table, Table]
"""Training rows and test rows."""


def parser_with_data(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder with nominal.json, statlog/, uci/ and real/")
    return parser


def load(folder: Path, *names: str, complete_rows: bool = False) -> list[Table]:
    """One table for each file, all with the same categories and classes."""
    nominal = json.loads((folder / "nominal.json").read_text())[names[0]]
    types = dict.fromkeys((*nominal, "class"), str)
    frames = [pd.read_csv(folder / name, dtype=types, keep_default_na=False, na_values=[""]) for name in names]
    frames = [frame.dropna() for frame in frames] if complete_rows else frames
    whole = pd.concat(frames, ignore_index=True)
    classes, labels, _ = read_labels(whole["class"])
    table = Table(*read_frame(whole.drop(columns="class")), labels, classes)
    return [
        table.take(rows) for rows in np.split(table.all_rows(), np.cumsum([len(f) for f in frames[:-1]], dtype=int))
    ]


def folds_of(table: Table, n_used: int = 10, seed: int = 0, n_folds: int = 10) -> list[Fold]:
    parts = deal(table.labels, [1] * n_folds, seed)
    return [(table.take(np.flatnonzero(parts != k)), table.take(np.flatnonzero(parts == k))) for k in range(n_used)]


_UCI = {
    "AUTOS MAKE": "automobile-make",
    "AUTOS SYM.": "automobile-symboling",
    "BALANCE": "balance-scale",
    "BR. CANCER": "breast-cancer",
    **{name: name.lower().replace(" ", "-") for name in ("CONNECT-4", "CORRAL", "GLASS", "IRIS")},
    **{name: name.lower() for name in ("MONKS-1", "MONKS-2", "MONKS-3")},
    **{
        name: name.lower().replace(" ", "-")
        for name in ("MUSHROOM", "SOLAR FLARE", "TIC-TAC-TOE", "VOTING", "WINE", "ZOO")
    },
}
_GENERATED: dict[str, Callable[[int], Table]] = {
    "NUMERIC XOR-3D": lambda seed: concepts.numeric_xor(3, 3, 200, seed),
    "NUMERIC XOR-4D": lambda seed: concepts.numeric_xor(4, 4, 500, seed),
    "MULTIPLEXER-20": lambda seed: concepts.multiplexer(4, 615, seed),
    "MULTIPLEX-XOR": lambda seed: concepts.multiplex_xor(200, seed),
    "XOR-5": lambda seed: concepts.xor(5, 5, 200, seed),
    "XOR-5 NOISE": lambda seed: concepts.xor(5, 5, 200, seed, noise=0.1),
    "XOR-10": lambda seed: concepts.xor(10, 10, 10_000, seed),
}
PAPER_SETS = (*_UCI, *_GENERATED)


def paper_folds(folder: Path, name: str, seed: int = 0) -> list[Fold]:
    """Ten folds; two of them for Connect-4, and the given test file for the Monks problems."""
    if name in _GENERATED:
        return folds_of(_GENERATED[name](seed), seed=seed)
    if name.startswith("MONKS"):
        training, test = load(folder, f"uci/{_UCI[name]}.train.csv", f"uci/{_UCI[name]}.test.csv")
        return [(training, test)] * 10
    [table] = load(folder, f"uci/{_UCI[name]}.csv", complete_rows=name != "MUSHROOM")
    return folds_of(table, 2 if name == "CONNECT-4" else 10, seed)


def timed[T](work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time."""
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()
