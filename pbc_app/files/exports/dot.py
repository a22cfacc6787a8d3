"""A tree in Graphviz's DOT language."""

import itertools
import re

from learners.conditions import branch_text
from learners.spelling import count_text
from learners.table import Attribute
from learners.tree import Split, Tree
from pbc_app.files.exports.rule_text import reading_lines, support


def edge_text(split: Split, branch: int, attribute: Attribute) -> str:
    """A branch's condition with every category named, and where all others go."""
    text = branch_text(split, branch, attribute, most=sum(map(len, split.groups)))
    return f"{text} or other" if split.groups and branch == split.other else text


def _label(*lines: str) -> str:
    """Graphviz gives backslashes and HTML entities a meaning even inside quotation marks."""
    text = "\n".join(filter(None, lines)).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return 'label="' + re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("\0", " ") + '"'


def dot_text(tree: Tree) -> str:
    lines = [f"graph [rankdir=LR, {_label(f'Predicts {tree.target}', *reading_lines(tree))}];", "node [shape=box];"]
    positions = itertools.count(1)
    for position, node in enumerate(tree.root.nodes()):
        if node.split is None:
            lines.append(f"{position} [style=rounded, {_label(tree.classes[node.label], support(node), node.note)}];")
            continue
        attribute = tree.attribute(node.split.attribute)
        lines.append(f"{position} [{_label(attribute.name, count_text(node.n_rows, 'training row'), node.note)}];")
        for branch in range(len(node.children)):
            lines.append(f"{position} -> {next(positions)} [{_label(edge_text(node.split, branch, attribute))}];")
    return "digraph tree {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
