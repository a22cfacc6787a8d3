"""A tree in Graphviz's DOT language."""

import itertools
import re
import textwrap

from learners.conditions import branch_text
from learners.spelling import count_text
from learners.table import Attribute
from learners.tree import Split, Tree
from pbc_app.files.exports.rule_text import reading_lines, support

_LINE_CHARACTERS = 32


def edge_text(split: Split, branch: int, attribute: Attribute) -> str:
    """A branch's condition with every category named, and where all others go."""
    text = branch_text(split, branch, attribute, most=sum(map(len, split.groups)))
    return f"{text} or other" if split.groups and branch == split.other else text


def list_lines(text: str, width: int) -> list[str]:
    """Broken only after commas, so that names stay whole."""
    lines: list[str] = []
    for item in re.split("(?<=,) ", text):
        if lines and len(lines[-1]) + len(item) < width:
            lines[-1] += f" {item}"
        else:
            lines.append(item)
    return lines


def note_lines(note: str, width: int) -> list[str]:
    return [line for paragraph in note.splitlines() for line in textwrap.wrap(paragraph, width)]


def _label(*lines: str) -> str:
    """Graphviz gives backslashes and HTML entities a meaning even inside quotation marks."""
    text = "\n".join(filter(None, lines)).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return 'label="' + re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("\0", " ") + '"'


def dot_text(tree: Tree) -> str:
    caption = _label(f"Predicts {tree.target}", *reading_lines(tree))
    lines = [f"graph [rankdir=LR, labelloc=t, labeljust=l, fontname=Helvetica, {caption}];"]
    lines += ["node [shape=box, fontname=Helvetica];", "edge [fontname=Helvetica];"]
    positions = itertools.count(1)
    for position, node in enumerate(tree.root.nodes()):
        note = note_lines(node.note, _LINE_CHARACTERS)
        if node.split is None:
            lines.append(f"{position} [style=rounded, {_label(tree.classes[node.label], support(node), *note)}];")
            continue
        attribute = tree.attribute(node.split.attribute)
        lines.append(f"{position} [{_label(attribute.name, count_text(node.n_rows, 'training row'), *note)}];")
        for branch in range(len(node.children)):
            condition = list_lines(edge_text(node.split, branch, attribute), _LINE_CHARACTERS)
            lines.append(f"{position} -> {next(positions)} [{_label(*condition)}];")
    return "digraph tree {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
