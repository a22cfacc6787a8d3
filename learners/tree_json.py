"""Reads and writes the tree file, as described in docs/formats.md."""

import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from learners.bulk import collector_paused
from learners.json_fields import Field, parse
from learners.table import Attribute, Kind
from learners.tree import Lock, Node, Origin, Split, Tree

FORMAT = "pbc-tree"
VERSION = 1

_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "ordered", "date")
_LOCKS: tuple[Lock, ...] = ("attribute", "all")
_ORIGINS: tuple[Origin, ...] = ("hand", "learned")


def tree_to_json(tree: Tree) -> str:
    nodes = tree.root.nodes()
    positions = itertools.count(1)
    entries = (_node_entry(node, [next(positions) for _ in node.children], tree) for node in nodes)
    return document_text({"format": FORMAT, "version": VERSION} | header_entries(tree) | {"nodes": entries})


def document_text(document: dict[str, Any]) -> str:
    """JSON with one line for each field, attribute and node, so that files read and compare well."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode
    lines = []
    for key, value in document.items():
        is_listing = isinstance(value, Iterator) or (isinstance(value, list) and value and isinstance(value[0], dict))
        text = "[\n  " + ",\n  ".join(map(encode, value)) + "\n ]" if is_listing else encode(value)
        lines.append(f" {encode(key)}: {text}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _if_set(**fields: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _number(value: float) -> float:
    return int(value) if value % 1 == 0 and abs(value) < 2**53 else value


def header_entries(tree: Tree) -> dict[str, Any]:
    attributes = [
        {"name": attribute.name, "kind": attribute.kind}
        | _if_set(
            levels=attribute.kind == "ordered" and attribute.levels,
            missing_values=attribute.missing_values,
            aliases=dict(attribute.aliases),
        )
        for attribute in tree.attributes
    ]
    optional = _if_set(
        costs=tree.costs,
        class_weights=tree.class_weights,
        bins=tree.target_bins,
        colours=dict(tree.colours),
        aliases=dict(tree.target_aliases),
        trained_on=tree.trained_on and {"rows_sha256": tree.trained_on} | _if_set(validation_used=tree.validation_used),
    )
    return {"target": tree.target, "classes": tree.classes} | optional | {"attributes": attributes}


def _node_entry(node: Node, children: list[int], tree: Tree) -> dict[str, Any]:
    entry = {"id": node.id, "label": tree.classes[node.label], "counts": node.counts}
    return entry | _if_set(
        weighted_counts=node.weighted_counts,
        origin=node.origin,
        lock=node.lock,
        open=node.open,
        note=node.note,
        children=children,
        split=node.split and split_entry(node.split, tree.attribute(node.split.attribute)),
    )


def split_entry(split: Split, attribute: Attribute) -> dict[str, Any]:
    entry: dict[str, Any] = {"attribute": split.attribute}
    if split.groups:
        entry |= {"groups": split.groups, "other": split.other}
    else:
        entry["cuts"] = [attribute.text(cut) if attribute.kind == "date" else _number(cut) for cut in split.cuts]
    return entry | {"missing": split.missing} | _if_set(strict=split.strict, missing_guessed=split.missing_guessed)


def tree_from_json(text: str | bytes) -> Tree:
    """Raises InputError, naming the place, if the file is malformed or from a newer release."""
    return read_tree(parse(text))


@collector_paused()
def read_tree(document: Field) -> Tree:
    tree = read_header(document, FORMAT, VERSION)
    entries = document["nodes"].each(lambda entry: entry)
    document["nodes"].require(entries, "is empty")
    children = [e.optional("children", lambda f: f.each(lambda c: c.whole(len(entries))), ()) for e in entries]
    order, linked = [0], {0}
    for position in order:
        for child in children[position]:
            if child in linked:
                entries[position].refuse(f"has child {child}, which is linked twice")
            linked.add(child)
            order.append(child)
    document["nodes"].require(len(order) == len(entries), "holds nodes that the root does not lead to")

    ids = _read_ids(entries)
    nodes: dict[int, Node] = {}
    for position in reversed(order):
        below = tuple([nodes[child] for child in children[position]])
        nodes[position] = _read_node(entries[position], ids[position], below, tree)
    return replace(tree, root=nodes[0])


def read_header(document: Field, file_format: str, version: int) -> Tree:
    """A tree with the file's classes and attributes, and an empty root."""
    document.require("format" in document and document["format"].value == file_format, f"is not a {file_format} file")
    found = document["version"].whole()
    document.require(found <= version, f"has format version {found}, from a newer PBC; please upgrade")
    document["version"].require(found >= 1, "must be at least 1")
    classes = document["classes"].distinct_texts()
    document["classes"].require(classes, "is empty")
    attributes = document["attributes"].each(_read_attribute)
    document["attributes"].require(len({a.name for a in attributes}) == len(attributes), "names a column twice")
    bins = document.optional("bins", lambda f: f.each(Field.number, len(classes) - 1), ())
    document.require(list(bins) == sorted(set(bins)), "has bins that do not ascend")
    size = len(classes)
    trained_on = document.optional("trained_on", lambda field: field, Field({}))
    return Tree(
        Node(0, (0,) * size),
        document["target"].text(),
        classes,
        attributes,
        costs=document.optional("costs", lambda f: f.each(lambda row: _read_weights(row, size), size), None),
        class_weights=document.optional("class_weights", lambda f: f.each(lambda w: w.number(least=1e-9), size), None),
        target_bins=bins,
        target_aliases=document.optional("aliases", Field.text_map, frozendict[str, str]()),
        trained_on=trained_on.optional("rows_sha256", Field.text, None),
        validation_used=trained_on.optional("validation_used", Field.flag, False),
        colours=document.optional("colours", _read_colours, frozendict[str, str]()),
    )


def _read_colours(field: Field) -> frozendict[str, str]:
    colours = field.text_map()
    field.require(all(re.fullmatch("#[0-9a-fA-F]{6}", c) for c in colours.values()), "has a colour that is not #rrggbb")
    return colours


def _read_weights(field: Field, length: int) -> tuple[float, ...]:
    return field.each(lambda weight: weight.number(least=0), length)


def _read_attribute(entry: Field) -> Attribute:
    kind = entry["kind"].one_of(_KINDS)
    return Attribute(
        entry["name"].text(),
        kind,
        entry["levels"].distinct_texts() if kind == "ordered" else (),
        entry.optional(
            "missing_values", lambda f: f.each(lambda v: v.text() if isinstance(v.value, str) else v.number()), ()
        ),
        entry.optional("aliases", Field.text_map, frozendict[str, str]()),
    )


def _read_ids(entries: tuple[Field, ...]) -> list[int]:
    """A node without an id gets its position, or a later number if that is taken."""
    given = [entry.optional("id", Field.whole, None) for entry in entries]
    taken: set[int] = set()
    for entry, node_id in zip(entries, given, strict=True):
        if node_id in taken:
            entry.refuse(f"repeats the id {node_id}")
        if node_id is not None:
            taken.add(node_id)
    spare = itertools.count(max([len(entries), *taken]) + 1)
    return [i if i is not None else next(spare) if p in taken else p for p, i in enumerate(given)]


def _read_node(entry: Field, node_id: int, children: tuple[Node, ...], tree: Tree) -> Node:
    split = entry.optional("split", lambda field: read_split(field, tree), None)
    expected = split.n_branches if split else 0
    if len(children) != expected:
        entry.refuse(f"has {len(children)} children, but its split has {expected} branches")
    return Node(
        tree.classes.index(entry["label"].one_of(tree.classes, "the classes")),
        entry["counts"].each(Field.whole, len(tree.classes)),
        split,
        children,
        weighted_counts=entry.optional("weighted_counts", lambda f: _read_weights(f, len(tree.classes)), None),
        origin=entry.optional("origin", lambda f: f.one_of(_ORIGINS), None),
        lock=entry.optional("lock", lambda f: f.one_of(_LOCKS), None),
        open=entry.optional("open", Field.flag, False),
        id=node_id,
        note=entry.optional("note", Field.text, ""),
    )


def read_split(entry: Field, tree: Tree) -> Split:
    attribute = tree.attribute(entry["attribute"].one_of(tree.attributes_by_name, "the attributes"))
    cuts: tuple[float, ...] = ()
    groups: tuple[tuple[str, ...], ...] = ()
    strict = False
    if attribute.has_categories:
        groups = entry["groups"].each(lambda group: group.each(Field.text))
        members = [category for group in groups for category in group]
        entry["groups"].require(groups and len(set(members)) == len(members), "is empty or names a category twice")
    else:
        cuts = entry["cuts"].each(lambda cut: _read_cut(cut, attribute))
        if len(cuts) > 1:
            entry["cuts"].require(list(cuts) == sorted(set(cuts)), "must ascend")
        strict = entry.optional("strict", Field.flag, False)
    missing = entry["missing"].whole((len(groups) or len(cuts) + 1) + 1)
    split = Split(
        attribute.name, cuts, groups, missing, 0, strict, entry.optional("missing_guessed", Field.flag, False)
    )
    entry.require(split.n_branches > 1, "has only one branch")
    return replace(split, other=entry["other"].whole(split.n_branches)) if groups else split


def _read_cut(field: Field, attribute: Attribute) -> float:
    if attribute.kind != "date":
        return field.number()
    try:
        return attribute.parse(field.text())
    except ValueError, OverflowError:
        field.refuse("must be an ISO 8601 date")
