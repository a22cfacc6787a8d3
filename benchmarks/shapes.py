"""The tables that every feature is timed on, as CSV files with the target last."""

import gzip
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
from platformdirs import user_cache_path
from pyarrow import csv

BLOCK_ROWS = 250_000

type Recipe = Callable[[np.random.Generator, int], pd.DataFrame]
"""Draws that many rows."""


@dataclass(frozen=True)
class Shape:
    """`source` is a file in the data folder, or a recipe for `rows` rows. With `leaves`, trees are cut to that size."""

    title: str
    source: str | Recipe
    rows: int = 0
    leaves: int | None = None
    on_request: bool = False


def noisy_numbers(random: np.random.Generator, n_rows: int, n_columns: int = 20) -> pd.DataFrame:
    """Six columns matter, and noise makes a full tree need a leaf for about every ten rows."""
    x = random.standard_normal((n_columns, n_rows)).round(6)
    score = x[0] + x[1] * x[2] + np.sin(2 * x[3]) + 0.5 * (x[4] - x[5]) + 0.8 * random.standard_normal(n_rows)
    return pd.DataFrame({f"x{c}": values for c, values in enumerate(x)} | {"class": np.where(score > 0, "yes", "no")})


def customers(random: np.random.Generator, n_rows: int) -> pd.DataFrame:
    """Skewed amounts, counts and categories, with gaps and a rare class."""
    amounts = random.lognormal(4, 1.2, (6, n_rows)).round(2)
    counts = random.poisson([[1], [4], [30]], (3, n_rows))
    groups = random.zipf(1.6, (3, n_rows)) % [[5], [40], [600]]
    risk = np.log(amounts[0] / amounts[1]) + counts[0] + (groups[1] % 3 == 0) + random.logistic(size=n_rows)
    amounts[random.random(amounts.shape) < 0.1] = np.nan
    return pd.DataFrame(
        {f"amount{c}": values for c, values in enumerate(amounts)}
        | {f"count{c}": values for c, values in enumerate(counts)}
        | {f"group{c}": np.char.add("g", values.astype(str)) for c, values in enumerate(groups)}
        | {"class": np.array(["stays", "lapses", "leaves"])[np.digitize(risk, (3, 6))]}
    )


SHAPES: dict[str, Shape] = {
    "iris": Shape("Iris, 150 x 4", "uci/iris.csv"),
    "shuttle": Shape("Shuttle, 43,500 x 9", "statlog/shuttle.train.csv"),
    "letter": Shape("Letter, 20,000 x 16, 26 classes", "real/letter.csv"),
    "flights": Shape("Flights, 336,776 x 16", "real/flights.csv.gz"),
    "wide": Shape("2,000 x 1,000", partial(noisy_numbers, n_columns=1000), 2000),
    "big-tree": Shape("100,000 x 20, a tree of 4,000 leaves", noisy_numbers, 100_000, leaves=4000),
    "million": Shape("1,000,000 x 20", noisy_numbers, 1_000_000),
    "ten-million": Shape("10,000,000 x 20", noisy_numbers, 10_000_000, on_request=True),
    "connect-4": Shape("Connect-4, 67,557 x 42", "uci/connect-4.csv"),
    # Nothing was tuned on the shapes from here on.
    "bank": Shape("Bank marketing, 41,188 x 20", "real/bank-marketing.csv"),
    "customers": Shape("200,000 x 12, skewed, with gaps", customers, 200_000),
}


def csv_of(name: str, data: Path, cache: Path | None = None) -> Path:
    """The plain CSV file of a shape. What is not in the `data` folder as such is written to `cache`, once."""
    shape = SHAPES[name]
    if isinstance(shape.source, str) and shape.source.endswith(".csv"):
        return data / shape.source
    if isinstance(shape.source, str):
        return _written(f"{name}.csv", cache, partial(_unpack, data / shape.source))
    return _written(f"{name}.csv", cache, partial(_draw, shape.source, shape.rows, 0))


def fresh_csv_of(name: str, cache: Path | None = None) -> Path | None:
    """Further rows of a generated shape, to measure accuracy on."""
    shape = SHAPES[name]
    if isinstance(shape.source, str):
        return None
    return _written(f"{name}.fresh.csv", cache, partial(_draw, shape.source, min(shape.rows, BLOCK_ROWS), 1))


def _written(name: str, cache: Path | None, write: Callable[[BinaryIO], None]) -> Path:
    path = (cache or user_cache_path("pbc", appauthor=False) / "shapes") / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        with unfinished.open("wb") as file:
            write(file)
        unfinished.replace(path)
    return path


def _unpack(packed: Path, file: BinaryIO) -> None:
    with gzip.open(packed) as source:
        shutil.copyfileobj(source, file)


def _draw(recipe: Recipe, n_rows: int, seed: int, file: BinaryIO) -> None:
    random = np.random.default_rng(seed)
    for start in range(0, n_rows, BLOCK_ROWS):
        block = pa.Table.from_pandas(recipe(random, min(BLOCK_ROWS, n_rows - start)), preserve_index=False)
        csv.write_csv(block, file, csv.WriteOptions(include_header=not start, quoting_style="none"))
