"""Trees and ensembles side by side, on the same rows and under the present tree's costs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from learners.arrays import Ints
from learners.crew import Anytime, Working
from learners.errors import InputError
from learners.metrics import Figures, Tally, figures_of, ranking_of
from learners.scoring import predict
from learners.table import Table
from learners.tree import Tree, best_labels
from pbc_app.model.differences import Difference
from pbc_app.model.parts import Part
from pbc_app.model.rivals import Ensemble
from pbc_app.model.snapshots import on_table


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    model: Tree | Ensemble
    is_snapshot: bool = False


@dataclass(frozen=True, eq=False)
class _Measured:
    """`auc` is the mean of each class's against the rest."""

    model: Tree | None
    labels: Ints
    figures: Figures
    auc: float


@dataclass(frozen=True, eq=False)
class Standing:
    """`tree` is a contender's tree in the table's terms. One that does not fit the table has only a `problem`."""

    contender: Contender
    tree: Tree | None = None
    figures: Figures | None = None
    auc: float = math.nan
    is_held_out: bool = False
    against_first: Difference | None = None
    problem: str = ""


class Comparer:
    """Remembers what it has measured, as most edits change only the first contender."""

    def __init__(self, training: Table) -> None:
        self._training = training
        self._known = WeakKeyDictionary[Tree | Ensemble, tuple[object, _Measured]]()

    def compare(self, present: Tree, others: Sequence[Contender], part: Part) -> Anytime[list[Standing]]:
        first = yield from self._measured(present, present, part)
        standings, weighted = list[Standing](), part.weighted_for(present)
        for contender in (Contender("Current tree", present), *others):
            try:
                own = yield from self._measured(contender.model, present, part)
            except InputError as error:
                standings.append(Standing(contender, problem=str(error)))
                continue
            model = contender.model
            tree = own.model or model if isinstance(model, Tree) else None
            is_held_out = part.apart_from is not None if tree is None else part.is_held_out_from(tree)
            difference = Difference.between(own.labels, first.labels, weighted, present.costs) if standings else None
            standings.append(Standing(contender, tree, own.figures, own.auc, is_held_out, difference))
            yield None
        yield standings

    def _measured(self, model: Tree | Ensemble, present: Tree, part: Part) -> Working[_Measured]:
        terms, table, adopted = (part, present.costs, present.class_weights), part.table, None
        if model in self._known and self._known[model][0] == terms:
            return self._known[model][1]
        if isinstance(model, Tree):
            tree = on_table(model, self._training)
            # A value that held its own key would never be dropped.
            adopted, prediction = None if tree is model else tree, predict(tree.root, table)
            labels, tally = prediction.labels, Tally.of(prediction, table)
        else:
            shares = yield from model.shares(table)
            labels = best_labels(shares * np.array(present.class_weights or 1), present.costs)
            tally = Tally.of_answers(table.all_rows(), labels, shares, table)
        aucs = []
        for label in range(len(present.classes)):
            aucs += [ranking.auc] if (ranking := ranking_of(tally, label)) else []
            yield
        auc = float(np.mean(aucs)) if aucs else math.nan
        measured = _Measured(adopted, labels.astype(np.uint8), figures_of(tally, present.costs), auc)
        self._known[model] = terms, measured
        return measured
