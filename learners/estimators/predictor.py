"""A model made ready for many predictions, so that none of them costs time for each node."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from learners import models
from learners.arrays import Floats, Ints, Records
from learners.frames import read_matching, unlabelled_table
from learners.routing import Router
from learners.rules import RuleList, apply_rules
from learners.scoring import Prediction
from learners.table import Attribute

_ROUTED_TYPES = tuple(map(np.dtype, ("float64", "float32", "int64")))


class Predictor:
    """`labels`, `probabilities` and `leaf_ids` have an entry for each position that a row can reach."""

    def __init__(self, model: models.Model) -> None:
        self.model, self._header = model, models.header_of(model)
        nodes = [] if isinstance(model, RuleList) else model.root.nodes()
        by_node = [node.split for node in nodes]
        splits = [split for split in by_node if split] or models.splits_of(model)
        named: dict[str, set[str]] = {name: set() for name in {split.attribute for split in splits}}
        for split in splits:
            if split.groups:
                named[split.attribute].update(*split.groups)
        # A tree file lists no levels. With those of the splits, a category has the same code in every table.
        self._attributes = tuple(
            replace(one, levels=(*one.levels, *sorted(named[one.name] - set(one.levels))))
            if named.get(one.name)
            else one
            for one in self._header.attributes
        )
        self._used = [column for column, one in enumerate(self._attributes) if one.name in named]
        self.names = [attribute.name for attribute in self._attributes]
        self.takes_numbers = all(_is_plain(self._attributes[column]) for column in self._used)
        """Whether numbers can be routed as they are."""
        no_rows = unlabelled_table(self._header, self._attributes, np.empty((len(self.names), 0)))
        if isinstance(model, RuleList):
            nodes = apply_rules(model.rules, no_rows).nodes
        else:
            self._router = Router(by_node, no_rows)
        self._every_node = Prediction(nodes, np.arange(len(nodes)), np.zeros(len(nodes), np.bool_))
        self.labels = self._every_node.labels

    def __reduce__(self) -> tuple[Any, ...]:
        return Predictor, (self.model,)

    @cached_property
    def probabilities(self) -> Floats:
        return self._every_node.probabilities

    @cached_property
    def leaf_ids(self) -> Ints:
        return self._every_node.leaf_ids

    def reached_by_numbers(self, numbers: Records) -> Ints:
        """`numbers[row, column]` has the columns of `names`."""
        if not self.takes_numbers:
            return self.reached_by_frame(pd.DataFrame(numbers.astype(np.float64), columns=self.names))
        return self._reached((numbers if numbers.dtype in _ROUTED_TYPES else numbers.astype(np.float64)).T)

    def reached_by_frame(self, frame: pd.DataFrame) -> Ints:
        values = np.zeros((len(self.names), len(frame)))
        values[self._used] = read_matching(frame, [self._attributes[column] for column in self._used])[1]
        return self._reached(values)

    def _reached(self, values: Records) -> Ints:
        if isinstance(self.model, RuleList):
            return models.apply(self.model, unlabelled_table(self._header, self._attributes, values)).reached
        return self._router.send(np.arange(values.shape[1], dtype=np.uint32), values).reached


def _is_plain(attribute: Attribute) -> bool:
    return attribute.kind == "numeric" and not attribute.missing_values
