"""The compact search against published figures and against its peers. Test accuracy is in %."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, mean, median

import numpy as np
from sklearn.metrics import balanced_accuracy_score

from benchmarks.common import PAPER_SETS, Fold, folds_of, load, paper_folds, parser_with_data, print_table, timed
from benchmarks.peers import Lickety, one_hot, pruned_by_cross_validation
from learners import concepts
from learners.catalogue import learn, rehearse, settings_for
from learners.crew import last
from learners.edits import set_split
from learners.fitting import fit
from learners.scoring import accuracy, predict
from learners.table import Table
from learners.task import Task
from learners.tree import Node, Split, Tree

SEEDS = range(3)
LIMITED_STEPS = 100

REAL_SETS = (
    "statlog/satimage", "statlog/segment", "statlog/shuttle", "real/adult", "real/bank-marketing",
    "real/german-credit", "real/heart-cleveland", "real/hypothyroid", "real/letter", "real/penguins", "real/pima",
    "real/sick", "real/telco-churn", "real/titanic",
)  # fmt: skip


def compact(table: Table, **options: object) -> Node:
    return fit(table, settings_for("compact", **{"n_jobs": -1} | options)).root


def percent(root: Node, test: Table) -> float:
    return 100 * accuracy(root, test).share


def without_ids(table: Table) -> Table:
    """Names, ticket numbers and the like, which would only cost both sides time."""
    kept = [c for c, a in enumerate(table.attributes) if len(a.levels) < 100 and a.name != "PassengerId"]
    return replace(table, attributes=tuple(table.attributes[c] for c in kept), values=table.values[kept])


def real_folds(folder: Path, name: str) -> list[Fold]:
    """The given test file; else five folds, or one of them for a table of more than 5,000 rows."""
    if (folder / f"{name}.test.csv").exists():
        training, test = load(folder, f"{name}.train.csv", f"{name}.test.csv")
        return [(training, test)]
    [table] = load(folder, f"{name}.csv")
    return folds_of(without_ids(table), 1 if len(table) > 5000 else 5, n_folds=5)


def node_limits(folder: Path) -> None:
    """PBC's Tables 1 and 2, at their size and at half."""

    def rows() -> Iterator[list[object]]:
        for name, targets in {
            "satimage": {60: 86.3, 30: 85.0},
            "segment": {39: 96.5, 19: 94.0},
            "shuttle": {14: 99.95, 7: 99.6},
        }.items():
            is_folded = name == "segment"
            folds = (
                folds_of(load(folder, "statlog/segment.csv")[0]) if is_folded else real_folds(folder, f"statlog/{name}")
            )
            for limit, target in targets.items():
                options = {"max_nodes": limit, "steps": LIMITED_STEPS}
                seeds = SEEDS[:1] if is_folded else SEEDS
                runs = [[timed(lambda t=t, s=s, o=options: compact(t, seed=s, **o)) for t, _ in folds] for s in seeds]
                scores = [
                    mean(percent(root, test) for (_, root), (_, test) in zip(run, folds, strict=True)) for run in runs
                ]
                yield [name, limit, f"{median(scores):.2f}", target, f"{median(s for run in runs for s, _ in run):.1f}"]

    print_table(["Set", "Nodes", "Accuracy", "Target", "Seconds a fit"], rows())


def paper_sets(folder: Path) -> None:
    """The anytime paper's 24 sets, with default settings."""
    sizes, scores = [], []

    def rows() -> Iterator[list[str]]:
        for name in PAPER_SETS:
            folds = paper_folds(folder, name)
            seconds, roots = timed(lambda folds=folds: [compact(t, seed=seed) for seed, (t, _) in enumerate(folds)])
            sizes.append(mean(root.n_leaves for root in roots))
            scores.append(mean(percent(root, test) for root, (_, test) in zip(roots, folds, strict=True)))
            yield [name, f"{sizes[-1]:.1f}", f"{scores[-1]:.1f}", f"{seconds / len(folds):.1f}"]

    print_table(["Set", "Leaves", "Accuracy", "Seconds a fit"], rows())
    print(f"Mean accuracy {mean(scores):.1f} at a geometric mean of {geometric_mean(sizes):.1f} leaves.\n")


def scikit_learn(folder: Path) -> None:
    """Against scikit-learn's tree pruned by cross-validation: by default, and given half its leaves."""
    figures, durations = [], []

    def measure(training: Table, test: Table, seed: int) -> list[tuple[float, float]]:
        peer = pruned_by_cross_validation(training, seed)
        half = max(1, int(peer.get_n_leaves()) // 2)
        seconds, default = timed(lambda: compact(training, seed=seed))
        durations.append(seconds)
        ours = [default, compact(training, seed=seed, max_leaves=half)]
        peer_figures = (peer.get_n_leaves(), 100 * peer.score(one_hot(test), test.labels))
        return [peer_figures, *((root.n_leaves, percent(root, test)) for root in ours)]

    def rows() -> Iterator[list[str]]:
        for name in REAL_SETS:
            figures.append(
                np.mean([measure(*fold, seed) for seed, fold in enumerate(real_folds(folder, name))], axis=0)
            )
            yield [name.split("/")[1], *(f"{leaves:.1f} / {score:.2f}" for leaves, score in figures[-1])]
        sizes, scores = np.transpose(figures)
        yield [
            "mean (geometric for leaves)",
            *(f"{geometric_mean(n):.1f} / {mean(s):.2f}" for n, s in zip(sizes, scores, strict=True)),
        ]

    print_table(["Leaves / accuracy", "scikit-learn", "Compact", "Compact, half the leaves"], rows())
    print(f"A default fit took {median(durations):.1f} s in the median, and at most {max(durations):.1f} s.\n")


def race(
    table: Table, learner: str, is_there: Callable[[Node], bool], until: float, **options: object
) -> tuple[float, Node]:
    """The seconds until `is_there` first holds (checking is not timed), and the best tree after `until` seconds."""
    table, settings = replace(table), settings_for(learner, seconds=3600, **options)
    rehearse(settings)
    task = Task.at(Tree.start(table), (), table)
    started, reached, in_time = time.perf_counter(), np.inf, task.start
    with closing(learn(task, settings)) as results:
        for root in results:
            if (elapsed := time.perf_counter() - started) > until and (reached < np.inf or elapsed > 30):
                break
            if root is not None:
                in_time = root if elapsed <= until else in_time
                reached = min(reached, elapsed) if is_there(root) else reached
                started = time.perf_counter() - elapsed
    return reached, in_time


def lickety(folder: Path) -> None:
    """Training objective (errors + leaf cost x leaves) against LicketySPLIT, depth 8, one thread each."""

    def rows() -> Iterator[list[str]]:
        names = (
            "statlog/satimage.train",
            "statlog/segment",
            "statlog/shuttle.train",
            "uci/tic-tac-toe",
            "real/german-credit",
            "real/pima",
            "real/sick",
        )
        tables = {name.split("/")[1]: load(folder, f"{name}.csv")[0] for name in names}
        for name, table in (tables | {"numeric XOR-4D": concepts.numeric_xor(4, 4, 450)}).items():
            cost = max(2.0, len(table) / 1000)
            seconds, peer = timed(lambda table=table, cost=cost: Lickety(table, cost, depth=8))
            goal = peer.errors(table) + cost * peer.n_leaves

            def objective(root: Node, cost: float = cost) -> float:
                return root.errors + cost * root.n_leaves

            options = {"leaf_cost": cost, "max_depth": 8, "n_jobs": 1}
            runs = [
                race(
                    table, "compact", lambda root, goal=goal: objective(root) <= goal + 1e-6, seconds, seed=s, **options
                )
                for s in SEEDS
            ]
            reached, equal_time = median(run[0] for run in runs), median(objective(run[1]) for run in runs)
            yield [
                name,
                f"{cost:g}",
                f"{goal:.1f}",
                f"{seconds:.2f}",
                f"{reached:.2f}",
                f"{seconds / reached:.1f}",
                f"{equal_time:.1f}",
            ]

    print_table(
        ["Set", "Leaf cost", "Its objective", "Its seconds", "Ours to match", "Ratio", "Our objective in its time"],
        rows(),
    )


def xor10(_folder: Path) -> None:
    """Seconds to 99% on XOR-10 with 9,000 rows, against LicketySPLIT's time for its result."""
    figures = []
    for seed in range(5):
        table, test = concepts.xor(10, 10, 9000, seed), concepts.xor(10, 10, 2000, 100 + seed)
        seconds, peer = timed(lambda table=table: Lickety(table, 0.5, depth=10))
        ours = [
            race(table, learner, lambda root, test=test: percent(root, test) > 99, 0, seed=seed, n_jobs=n_jobs)[0]
            for learner, n_jobs in (("iidt", -1), ("compact", -1), ("compact", 1))
        ]
        figures.append([seconds, 100 - peer.errors(test) / 20, *ours])
    headings = [
        "LicketySPLIT, seconds",
        "its accuracy",
        "IIDT(0.1), all cores",
        "Compact, all cores",
        "Compact, one thread",
    ]
    print_table(
        ["Seed", *headings],
        [
            [name, *(f"{x:.1f}" for x in row)]
            for name, row in (*enumerate(figures), ("median", np.median(figures, axis=0)))
        ],
    )


def hybrid(folder: Path) -> None:
    """A fixed two-level tree, refined at each level of freedom."""
    starts = {
        "statlog/satimage": [
            ((), Split("x.17", (75.0,))),
            ((0,), Split("x.18", (50.0,))),
            ((1,), Split("x.20", (90.0,))),
        ],
        "real/german-credit": [
            ((), Split("duration", (24.0,))),
            ((0,), Split("credit_amount", (5000.0,))),
            ((1,), Split("age", (30.0,))),
        ],
    }

    def measure(training: Table, test: Table, splits: list[tuple[tuple[int, ...], Split]]) -> list[tuple[int, float]]:
        tree = Tree.start(training)
        for path, split in splits:
            tree = set_split(tree, path, split, training)
        task = Task.at(tree, (), training)
        tasks = (task, task.with_tunable_cuts(), task.freed())
        roots = [tree.root, *(last(learn(one, settings_for("compact", n_jobs=-1))) for one in tasks)]
        return [(root.n_leaves, percent(root, test)) for root in roots]

    rows = (
        [
            name.split("/")[1],
            *(
                f"{n:.1f} / {s:.1f}"
                for n, s in np.mean([measure(*f, splits) for f in real_folds(folder, name)], axis=0)
            ),
        ]
        for name, splits in starts.items()
    )
    print_table(["Leaves / accuracy", "By hand", "Splits kept", "Cuts tuned", "All free"], rows)


def rare_class(folder: Path) -> None:
    """Balanced accuracy on bank-marketing, as it is and thinned to 2% of positive rows."""
    [table] = load(folder, "real/bank-marketing.csv")
    is_rare = table.labels == np.bincount(table.labels).argmin()
    thinned = table.take(np.flatnonzero(~is_rare | (np.random.default_rng(0).random(len(table)) < 0.16)))

    def measure(training: Table, test: Table) -> Iterator[str]:
        for weights in (None, training.balancing_weights()):
            root = compact(training.weighted_by_class(weights))
            yield f"{root.n_leaves} / {100 * balanced_accuracy_score(test.labels, predict(root, test).labels):.1f}"

    rows = (
        [f"{100 * np.bincount(t.labels).min() / len(t):.0f}% positive", *measure(*folds_of(t, 1, n_folds=5)[0])]
        for t in (table, thinned)
    )
    print_table(["Leaves / balanced accuracy", "Counting errors", "Balanced weights"], rows)


def first_answer(_folder: Path) -> None:
    """Seconds to the first tree on 1,000,000 x 20."""
    values = np.random.default_rng(0).normal(size=(20, 1_000_000))
    table = concepts.table_of(values, values[0] + values[1] * values[2] + 0.5 * values[19][::-1] > 0)
    settings = settings_for("compact", n_jobs=-1)
    rehearse(settings)
    task = Task.at(Tree.start(table), (), table)
    with closing(learn(task, settings)) as results:
        seconds, root = timed(lambda: next(filter(None, results)))
    print(f"First answer after {seconds:.2f} s: {root.n_leaves} leaves, {percent(root, table):.1f}% right.\n")


PARTS = {
    part.__name__: part
    for part in (node_limits, paper_sets, scikit_learn, lickety, xor10, hybrid, rare_class, first_answer)
}


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="default: all")
    arguments = parser.parse_args()
    rehearse(settings_for("compact"))
    for name in arguments.parts or PARTS:
        print(f"{PARTS[name].__doc__}\n")
        PARTS[name](arguments.data)


if __name__ == "__main__":
    main()
