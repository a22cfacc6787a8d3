"""Small tables and trees for tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from learners.catalogue import settings_for
from learners.edits import set_split
from learners.fitting import fit
from learners.frames import read_frame, read_labels
from learners.routing import rows_at
from learners.table import Table
from learners.task import Task
from learners.tree import Split, Tree

seeds = st.integers(0, 2**32 - 1)


def table_from(**columns):
    """The last column is the target."""
    frame = pd.DataFrame(columns)
    classes, labels, _ = read_labels(frame.iloc[:, -1])
    return Table(*read_frame(frame.iloc[:, :-1]), labels, classes, frame.columns[-1])


def random_frame(seed, most_rows=40, gaps=True):
    """Columns of every kind, with ties, gaps and conflicting duplicates; the class is last."""
    random = np.random.default_rng(seed)
    n = int(random.integers(2, most_rows + 1))
    grades = ["low", "mid", "high", "top"]
    makers = {
        "bit": lambda: random.integers(2, size=n).astype(float),
        "few": lambda: random.integers(5, size=n) * 0.1,
        "many": lambda: random.normal(size=n),
        "colour": lambda: random.choice(["red", "green", "blue"], n),
        "town": lambda: random.choice(list("abcdefghi"), n),
        "grade": lambda: pd.Categorical(random.choice(grades, n), grades, ordered=True),
        "day": lambda: pd.Timestamp("2020-02-27") + pd.to_timedelta(random.integers(9, size=n), "D"),
    }
    frame = pd.DataFrame(
        {str(name): makers[name]() for name in random.permutation(list(makers))[: random.integers(1, 5)]}
    )
    for name in frame:
        frame[name] = frame[name].mask(random.random(n) < (random.choice([0, 0, 0.25]) if gaps else 0))
    frame["class"] = random.choice(["x", "y", "z"][: random.integers(2, 4)], n)
    return frame


def random_table(seed, most_rows=40, weighted=False):
    table = table_from(**random_frame(seed, most_rows))
    return table.with_weights(np.random.default_rng(seed).uniform(0.2, 3, len(table))) if weighted else table


def random_split(table, rows, random):
    attribute = table.attributes[random.integers(len(table.attributes))]
    values = table.values[table.column_of(attribute.name), rows]
    present = np.unique(values[~np.isnan(values)])
    if attribute.has_categories and len(present):
        places = random.integers(3, size=len(present))
        groups = tuple(tuple(attribute.text(v) for v in present[places == place]) for place in np.unique(places))
        missing = int(random.integers(len(groups) + 1)) if len(groups) > 1 else 1
        return Split(attribute.name, groups=groups, missing=missing, other=int(random.integers(len(groups))))
    if attribute.has_categories:
        return None
    cuts = tuple(sorted(set(random.choice(present, 3).tolist()))) if len(present) else ()
    missing = int(random.integers(len(cuts) + 2)) if cuts else 1
    return Split(attribute.name, cuts, missing=missing, strict=bool(random.integers(2)))


def random_hand_tree(table, seed, n_splits=4):
    """Its cuts lie exactly on values of the table."""
    random, tree = np.random.default_rng(seed), Tree.start(table)
    for _ in range(n_splits):
        leaves = [path for path, node in tree.root.walk() if not node.children]
        path = leaves[random.integers(len(leaves))]
        if split := random_split(table, rows_at(tree.root, path, table), random):
            tree = set_split(tree, path, split, table)
    return tree


def fitted(table, learner="id3", start=None, **options):
    return fit(table, settings_for(learner, **options), start)


def whole_task(tree, table, validation=None):
    return Task.at(tree, (), table, validation)


def outline(root):
    return [(node.split, node.label, node.counts) for node in root.nodes()]
