"""IIDT's anytime curves (Figures 23 to 25 of the anytime paper), and how LSID3's time scales with r and cores."""

import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.common import Fold, paper_folds, parser_with_data, print_table, timed
from learners import concepts
from learners.arrays import Floats
from learners.catalogue import learn, rehearse, settings_for
from learners.fitting import fit
from learners.scoring import accuracy
from learners.task import Task
from learners.tree import Tree

PLOTTED = {"GLASS": (1.0, 10), "XOR-10": (12.0, 3), "TIC-TAC-TOE": (0.5, 10)}
"""Seconds for a run, and folds."""


def curve(fold: Fold, granularity: float, moments: Floats, seed: int) -> Floats:
    """The leaves and test accuracy of the tree at hand at each moment."""
    training, test = fold
    settings = settings_for("iidt", granularity=granularity, seconds=moments[-1], seed=seed, n_jobs=-1)
    started = time.perf_counter()
    results = learn(Task.at(Tree.start(training), (), training), settings)
    times, roots = zip(*((time.perf_counter() - started, root) for root in results if root), strict=True)
    figures = np.array([(root.n_leaves, 100 * accuracy(root, test).share) for root in roots])
    if (np.diff(figures[:, 0]) > 0).any():
        raise AssertionError("IIDT's tree grew")
    return figures[(np.searchsorted(times, moments) - 1).clip(0)]


def plot_curves(folder: Path, output: Path) -> None:
    figure, axes = plt.subplots(2, len(PLOTTED), figsize=(11, 5), sharex="col", layout="constrained")
    for (name, (seconds, n_folds)), (sizes, scores) in zip(PLOTTED.items(), axes.T, strict=True):
        moments, folds = np.linspace(0, seconds, 200), paper_folds(folder, name)[:n_folds]
        for granularity in (0.1, 1):
            means = np.mean([curve(fold, granularity, moments, seed) for seed, fold in enumerate(folds)], axis=0)
            sizes.plot(moments, means[:, 0], label=f"IIDT({granularity})")
            scores.plot(moments, means[:, 1])
        sizes.set(title=f"{name}, mean of {n_folds} folds", ylabel="leaves")
        scores.set(xlabel="seconds", ylabel="test accuracy, %")
    axes[0, 0].legend()
    figure.savefig(output, dpi=90)


def scaling() -> None:
    """On 4,000 rows of random bits, where the tree's size, and so the work for each sample, hardly depends on r."""
    table = concepts.xor(1, 15, 4000, noise=0.5)

    def seconds(r: int, n_jobs: int) -> float:
        return min(timed(lambda: fit(table, settings_for("lsid3", r=r, n_jobs=n_jobs)))[0] for _ in range(3))

    times = {r: (seconds(r, 1), seconds(r, 2)) for r in (2, 4, 8, 16, 32)}
    rows = ([r, f"{one:.2f}", f"{one / r:.3f}", f"{two:.2f}", f"{one / two:.2f}"] for r, (one, two) in times.items())
    print_table(["r", "Seconds, one core", "For each unit of r", "Seconds, two cores", "Speed-up"], rows)


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--plot", type=Path, help="draw the curves into this PNG")
    arguments = parser.parse_args()
    rehearse(settings_for("iidt"))
    scaling()
    if arguments.plot:
        plot_curves(arguments.data, arguments.plot)


if __name__ == "__main__":
    main()
