"""Ordered rule lists: the first rule whose conditions all hold gives the class."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from learners.arrays import Ints
from learners.json_fields import Field
from learners.routing import Router
from learners.scoring import Prediction
from learners.table import Table
from learners.tree import Node, Split, Tree
from learners.tree_json import document_text, header_entries, read_header, read_split, split_entry

FORMAT = "pbc-rules"
VERSION = 1


class Condition(NamedTuple):
    split: Split
    branch: int


@dataclass(frozen=True)
class Rule:
    """`counts` are the training rows that meet the conditions; for the last rule, those that no other takes."""

    conditions: tuple[Condition, ...]
    label: int
    counts: tuple[int, ...]

    @property
    def accuracy(self) -> float:
        return self.counts[self.label] / max(sum(self.counts), 1)


@dataclass(frozen=True)
class RuleList:
    """The last rule has no conditions. `header` gives the classes and attributes; its nodes play no part."""

    header: Tree
    rules: tuple[Rule, ...]


def apply_rules(rules: tuple[Rule, ...], table: Table, rows: Ints | None = None) -> Prediction:
    """A row's "leaf" is the rule that fires, numbered from 1."""
    rows = table.all_rows() if rows is None else rows
    reached, guessed = np.full(len(rows), -1, np.int32), np.zeros(len(rows), np.bool_)
    for position, rule in enumerate(rules):
        meeting = np.flatnonzero(reached < 0)
        guesses = np.zeros(len(meeting), np.bool_)
        for split, branch in rule.conditions:
            arrival = Router([split, *[None] * split.n_branches], table).send(rows[meeting])
            holds = arrival.reached == branch + 1
            meeting, guesses = meeting[holds], (guesses | arrival.guessed)[holds]
        reached[meeting], guessed[meeting] = position, guesses
    leaves = [Node(rule.label, rule.counts, id=number) for number, rule in enumerate(rules, start=1)]
    return Prediction(leaves, reached, guessed)


def rules_to_json(rule_list: RuleList) -> str:
    header = rule_list.header
    entries = [
        {
            "label": header.classes[rule.label],
            "counts": rule.counts,
            "accuracy": rule.accuracy,
            "conditions": [
                split_entry(split, header.attribute(split.attribute)) | {"branch": branch}
                for split, branch in rule.conditions
            ],
        }
        for rule in rule_list.rules
    ]
    return document_text({"format": FORMAT, "version": VERSION} | header_entries(header) | {"rules": entries})


def read_rules(document: Field) -> RuleList:
    header = read_header(document, FORMAT, VERSION)

    def condition(entry: Field) -> Condition:
        split = read_split(entry, header)
        return Condition(split, entry["branch"].whole(split.n_branches))

    def rule(entry: Field) -> Rule:
        label = header.classes.index(entry["label"].one_of(header.classes, "the classes"))
        return Rule(entry["conditions"].each(condition), label, entry["counts"].each(Field.whole, len(header.classes)))

    rules = document["rules"].each(rule)
    document["rules"].require(rules and not rules[-1].conditions, "must end with a rule without conditions")
    return RuleList(header, rules)
