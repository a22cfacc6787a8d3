"""Tables 2 and 3 of the anytime paper (leaves / accuracy %), each figure beside the published one."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import PAPER_SETS, Fold, paper_folds, parser_with_data, print_table
from learners.catalogue import settings_for
from learners.crew import finish
from learners.fitting import final_tree, prune
from learners.scoring import accuracy
from learners.task import Task
from learners.tree import Tree

COLUMNS = ("ID3", "ID3-k", "LSID3", "LSID3-p")


def measure(folds: list[Fold], learner: str, n_jobs: int, **options: object) -> list[tuple[float, float]]:
    """Mean leaves and accuracy, before and after the learner's own pruning."""
    figures = []
    for seed, (training, test) in enumerate(folds):
        settings = settings_for(learner, seed=seed, n_jobs=n_jobs, **options)
        task = Task.at(Tree.start(training), (), training)
        grown = finish(final_tree(task, settings))
        pruned = finish(prune(replace(task, start=grown), settings))
        figures.append([(root.n_leaves, 100 * accuracy(root, test).share) for root in (grown, pruned)])
    return [(leaves, percent) for leaves, percent in np.mean(figures, axis=0)]


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("published", type=Path, help="anytime-paper-appendix-b.csv")
    parser.add_argument("--sets", nargs="+", default=PAPER_SETS)
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    published = pd.read_csv(arguments.published, index_col=["dataset", "algorithm"])
    met = []

    def rows() -> Iterator[list[str]]:
        for name in arguments.sets:
            folds = paper_folds(arguments.data, name)
            ours = [measure(folds, learner, arguments.jobs)[0] for learner in ("id3", "id3-k")]
            ours += measure(folds, "lsid3-p", arguments.jobs, cuts="all")
            paper = [published.loc[name, column] for column in COLUMNS]
            is_small = ours[2][0] <= 1.1 * paper[2].leaves
            met.append(is_small and ours[2][1] >= paper[2].accuracy - max(paper[2].accuracy_sd, 2))
            cells = [
                f"{o[0]:.1f} / {o[1]:.1f} ({p.leaves:g} / {p.accuracy:g})" for o, p in zip(ours, paper, strict=True)
            ]
            yield [name, *cells, "yes" if met[-1] else "no"]

    print_table(["Set", *COLUMNS, "LSID3 matches"], rows())
    print(f"LSID3 matches the paper on {sum(met)} of {len(met)} sets.")
    leaves, percent = measure(paper_folds(arguments.data, "TIC-TAC-TOE"), "blsid3-p", arguments.jobs)[1]
    print(f"BLSID3-p on Tic-tac-toe: {percent:.1f}% with {leaves:.1f} leaves (published: 94.8%).")


if __name__ == "__main__":
    main()
