"""What trees and rule lists have in common: they are saved, loaded and applied to new rows."""

from collections.abc import Callable
from functools import partial

from learners.json_fields import parse
from learners.routing import Router
from learners.rules import FORMAT as RULES_FORMAT
from learners.rules import RuleList, apply_rules, read_rules, rules_to_json
from learners.scoring import Prediction, predict
from learners.table import Attribute, Table
from learners.tree import Split, Tree
from learners.tree_json import read_tree, tree_to_json

type Model = Tree | RuleList


def header_of(model: Model) -> Tree:
    """Where the model's target, classes and attributes are."""
    return model if isinstance(model, Tree) else model.header


def splits_of(model: Model) -> list[Split]:
    if isinstance(model, Tree):
        return [node.split for node in model.root.nodes() if node.split]
    return [condition.split for rule in model.rules for condition in rule.conditions]


def used_attributes(model: Model) -> list[Attribute]:
    used = {split.attribute for split in splits_of(model)}
    return [attribute for attribute in header_of(model).attributes if attribute.name in used]


def size_of(model: Model) -> tuple[int, int]:
    """Non-empty leaves and all nodes. A rule counts as a leaf, and each condition as a further node."""
    if isinstance(model, Tree):
        return model.root.n_leaves, model.root.n_nodes
    return len(model.rules), len(model.rules) + len(splits_of(model))


def model_to_json(model: Model) -> str:
    return tree_to_json(model) if isinstance(model, Tree) else rules_to_json(model)


def model_from_json(text: str | bytes) -> Model:
    document = parse(text)
    is_rules = "format" in document and document["format"].value == RULES_FORMAT
    return read_rules(document) if is_rules else read_tree(document)


def compiled(model: Model, first: Table) -> Callable[[Table], Prediction]:
    """Like `apply`, for many tables that have the columns of `first`, and its code for each category of the model."""
    if not isinstance(model, Tree):
        return partial(apply, model)
    nodes = model.root.nodes()
    router = Router([node.split for node in nodes], first)
    return lambda table: Prediction(nodes, *router.send(table.all_rows(), table.values)[:2])


def apply(model: Model, table: Table) -> Prediction:
    return predict(model.root, table) if isinstance(model, Tree) else apply_rules(model.rules, table)
