"""A tree applied to a set of rows: where each row ends, how good that is, and the rows as a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from learners.arrays import Ints
from learners.conditions import path_texts
from learners.metrics import Figures, Ranking, Tally, figures_of, ranking_of
from learners.scoring import Prediction, predict
from learners.spelling import number_text
from learners.tree import Path, Tree
from pbc_app.files.readers.grid import Cells
from pbc_app.model.listing import Column, Listing
from pbc_app.model.parts import Part


@dataclass(frozen=True, eq=False)
class Routed:
    """Every row of `part` sent down `tree`. Its properties are slow the first time."""

    tree: Tree
    part: Part

    @cached_property
    def prediction(self) -> Prediction:
        return predict(self.tree.root, self.part.table)

    def tally(self, is_weighted: bool) -> Tally:
        return Tally.of(self.prediction, self.part.measured(is_weighted))

    def rows_in_cell(self, actual: int, predicted: int) -> Ints:
        return np.flatnonzero((self.part.table.labels == actual) & (self.prediction.labels == predicted))

    def way_of(self, rows: Ints) -> frozenset[int | None]:
        """The ids of the nodes that these rows pass through."""
        nodes, parents = self.prediction.nodes, self.prediction.parents
        passed: set[int] = set()
        for position in np.flatnonzero(np.bincount(self.prediction.reached[rows])).tolist():
            while position >= 0 and position not in passed:
                passed.add(position)
                position = int(parents[position])
        return frozenset(nodes[position].id for position in passed)

    def path_of(self, row: int) -> Path:
        parents, position, path = self.prediction.parents, int(self.prediction.reached[row]), []
        while position:
            path.append(position - int(np.searchsorted(parents, parents[position])))
            position = int(parents[position])
        return tuple(reversed(path))

    def story_of(self, row: int) -> str:
        """Why the row gets its class."""
        path = self.path_of(row)
        leaf = self.tree.root.at(path)
        steps = [*path_texts(self.tree, path), f"leaf {leaf.id}: {self.tree.classes[leaf.label]}"]
        guessed = " It met a value that no training row there has." if self.prediction.guessed[row] else ""
        return f"Row {self.part.row_numbers[row]}: {' › '.join(steps)}.{guessed}"

    def listing(self, rows: Ints) -> Listing:
        return Listing(self._columns, rows)

    @cached_property
    def _columns(self) -> list[Column]:
        part, table = self.part, self.part.table
        return [
            Column(
                "Row",
                part.row_numbers,
                str,
                tip="Its place among the file's data rows",
                longest=str(part.row_numbers[-1]),
            ),
            *(_file_column(name, cells, part.row_numbers) for name, cells in part.extras.items()),
            class_column(table.target, table.labels, table.classes),
            class_column("Predicted", self.prediction.labels, table.classes),
            Column("Leaf", self.prediction.leaf_ids, str),
            *([] if table.weights is None else [Column("Weight", table.weights, number_text)]),
            *(
                Column(attribute.name, values, attribute.text, attribute.kind != "numeric")
                for attribute, values in zip(table.attributes, table.values, strict=True)
            ),
        ]


def class_column(title: str, labels: Ints, classes: tuple[str, ...]) -> Column:
    return Column(title, labels, classes.__getitem__, True, longest=max(classes, key=len))


def _file_column(name: str, cells: Cells, row_numbers: Ints) -> Column:
    def sort_keys(places: Ints) -> Ints:
        # Shorter texts come first, which puts IDs such as 9 and 10 in order.
        texts = cells.take(places).fill_null("")
        ranks, lengths = pc.rank(texts, tiebreaker="min").to_numpy(), pc.utf8_length(texts).to_numpy()
        is_whole = pc.utf8_is_digit(texts).to_numpy(zero_copy_only=False)
        return np.asarray(ranks.astype(np.int64) + np.where(is_whole, lengths.astype(np.int64) * len(places), 0))

    return Column(name, row_numbers - 1, lambda place: cells[int(place)].as_py() or "", True, sort_keys=sort_keys)


@dataclass(frozen=True, eq=False)
class Evaluation:
    routed: Routed
    is_weighted: bool
    figures: Figures
    chosen: int
    ranking: Ranking | None
    """For the `chosen` class."""

    @classmethod
    def of(cls, routed: Routed, is_weighted: bool, chosen: int) -> Evaluation:
        tally, is_weighted = routed.tally(is_weighted), is_weighted and routed.part.table.weights is not None
        return cls(routed, is_weighted, figures_of(tally, routed.tree.costs), chosen, ranking_of(tally, chosen))


def class_of_interest(tree: Tree) -> int:
    """The rarest class that has rows: the event, in most clinical and credit tables."""
    counts = tree.root.counts
    return min(range(len(counts)), key=lambda label: (not counts[label], counts[label]))
