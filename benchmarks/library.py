"""The estimators, timed beside scikit-learn's tree on arrays and on DataFrames."""

import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
import psutil
from sklearn.compose import make_column_transformer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

from benchmarks.common import timed
from benchmarks.memory import peak_megabytes
from learners import CompactTreeClassifier, ID3Classifier

_REPEATED_SECONDS = 0.5
_LARGE_CELLS, _MOST_PEER_CELLS = 5_000_000, 50_000_000
"""scikit-learn fits a large table once, as an array, and a still larger one not at all."""


def _seconds(**works: Callable[[], object]) -> dict[str, float]:
    """The median of each, taking turns so that a busy spell falls on all alike."""
    rounds: list[list[float]] = []
    while sum(map(sum, rounds)) < _REPEATED_SECONDS:
        rounds.append([timed(work)[0] for work in works.values()])
    return dict(zip(works, map(median, zip(*rounds, strict=True)), strict=True))


def _beside(feature: str, ours: Callable[[], object], peer: Callable[[], object] | None) -> Iterator[tuple[str, float]]:
    return iter(_seconds(**{feature: ours} | ({f"{feature}, scikit-learn": peer} if peer else {})).items())


def _frame_peer(texts: list[str]) -> Any:
    """scikit-learn's tree needs text turned into numbers, and that counts as its time."""
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    tree = DecisionTreeClassifier(random_state=0)
    return make_pipeline(make_column_transformer((encoder, texts), remainder="passthrough"), tree) if texts else tree


def _figures(csv: Path, fresh: Path | None) -> Iterator[tuple[str, float]]:
    whole = pd.read_csv(csv)
    train, test = (whole, pd.read_csv(fresh)) if fresh else train_test_split(whole, test_size=0.2, random_state=0)
    frame, names = train.iloc[:, :-1], train.iloc[:, -1]
    texts = [name for name, column in train.items() if not pd.api.types.is_numeric_dtype(column)]
    levels = {name: pd.Index(train[name].dropna().unique()).sort_values() for name in texts}

    def arrays(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        coded = rows.assign(**{name: own.get_indexer(rows[name]) for name, own in levels.items()})
        return np.ascontiguousarray(coded.iloc[:, :-1], np.float64), coded.iloc[:, -1].to_numpy()

    (X, y), (X_test, y_test) = arrays(train), arrays(test)
    ours, peer = ID3Classifier(), DecisionTreeClassifier(random_state=0) if X.size <= _MOST_PEER_CELLS else None
    # Loading the kernels, or compiling them, is no part of a fit.
    CompactTreeClassifier(seconds=0, max_leaves=2).fit(X[:200], y[:200]).predict(X[:1])
    ours.fit(frame[:200], names[:200]).predict(frame[:1])

    process = psutil.Process()
    before = process.memory_info().rss / 1e6
    yield "memory of fit id3, MB", peak_megabytes(process, lambda: ours.fit(X, y)) - before
    yield "the table as float64, MB", X.nbytes / 1e6
    has_peer = peer is not None
    yield from _beside("fit id3", lambda: ours.fit(X, y), (lambda: peer.fit(X, y)) if has_peer else None)
    yield from _beside("fit id3 on one thread", lambda: ID3Classifier(n_jobs=1).fit(X, y), None)
    for feature, rows in (("predict", X), ("predict one row", X[:1])):
        peer_work = (lambda rows=rows: peer.predict(rows)) if has_peer else None
        yield from _beside(feature, lambda rows=rows: ours.predict(rows), peer_work)
    for suffix, model in (("", ours), (", scikit-learn", peer))[: 1 + has_peer]:
        yield f"leaves{suffix}", int(model.get_n_leaves())
        yield f"accuracy{suffix}, %", 100 * model.score(X_test, y_test)
    text = ours.to_json()
    yield from _seconds(
        predict_proba=lambda: ours.predict_proba(X), to_json=ours.to_json, from_json=lambda: ours.from_json(text)
    ).items()

    peer, has_peer = _frame_peer([name for name in texts if name in frame]), X.size <= _LARGE_CELLS
    peer_work = (lambda: peer.fit(frame, names)) if has_peer else None
    yield from _beside("fit id3 on a frame", lambda: ours.fit(frame, names), peer_work)
    peer_work = (lambda: peer.predict(frame)) if has_peer else None
    yield from _beside("predict a frame", lambda: ours.predict(frame), peer_work)
    others = {
        "fit id3 and prune on held-out rows": ID3Classifier(pruning="reduced-error", random_state=0),
        "fit compact": CompactTreeClassifier(steps=2, max_leaves=20, random_state=0, n_jobs=-1),
    }
    for feature, model in others.items():
        yield from _beside(feature, lambda model=model: model.fit(frame, names), None)


def _in_this_process(csv: Path, fresh: Path | None) -> dict[str, float]:
    return dict(_figures(csv, fresh))


def measure(csv: Path, fresh: Path | None = None) -> dict[str, float]:
    """Accuracy is measured on the `fresh` rows or, without any, on a fifth that is held out."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as own_process:
        return own_process.submit(_in_this_process, csv, fresh).result()
