"""A tree or rule list as plain rules."""

import re

from learners.models import Model, header_of, used_attributes
from learners.spelling import percent_text, spell
from learners.table import Attribute
from learners.tree import Node, Tree
from pbc_app.files.exports.regions import Region, Regions, merged_rules

_LIKE_A_CONDITION = re.compile(r'[<>=`"{}\n]|^\(| (AND|THEN|is|in|or) ')


def _name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`" if _LIKE_A_CONDITION.search(name) else name


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _condition(region: Region, attribute: Attribute) -> str:
    name = _name(attribute.name)
    if not region.has_values:
        return f"{name} is missing" if region.missing else "false"
    if names := region.categories:
        listed = _quoted(names[0]) if len(names) == 1 else "{" + ", ".join(map(_quoted, names)) + "}"
        signs = ("=", "!=") if len(names) == 1 else ("in", "not in")
        passing = f"{name} {signs[region.only is None]} {listed}"
    elif ends := [(sign, attribute.text(cut)) for sign, cut in region.comparisons]:
        lower = f"{ends[0][1]} {ends[0][0].replace('>', '<')} " if len(ends) == 2 else ""
        passing = f"{lower}{name} {' '.join(ends[-1])}"
    else:
        passing = f"{name} is present"
    return f"({passing} or missing)" if region.missing else passing


def premise(regions: Regions, header: Tree, joint: str = " AND ") -> str:
    return joint.join(_condition(region, header.attribute(name)) for name, region in regions.items())


def support(leaf: Node) -> str:
    right, rows = leaf.counts[leaf.label], leaf.n_rows
    return f"{right:,} of {rows:,} training rows, {percent_text(right, rows)}" if rows else "no training rows"


def reading_lines(model: Model) -> list[str]:
    """The missing markers and merged spellings, which apply before any rule."""
    lines = []
    for attribute in used_attributes(model):
        meanings = {old: _quoted(new) for old, new in attribute.aliases.items()}
        meanings |= dict.fromkeys(map(spell, attribute.missing_values), "missing")
        lines += [f"READ {_name(attribute.name)} = {_quoted(old)} AS {new}" for old, new in meanings.items()]
    return lines


def rule_text(model: Model) -> str:
    """One rule a line. In a rule list the first that holds decides; of a tree's rules exactly one holds."""
    header, lines = header_of(model), reading_lines(model)
    for position, (regions, leaf) in enumerate(merged_rules(model)):
        opening = f"IF {premise(regions, header)} THEN" if regions else ""
        opening = f"ELSE {opening}".strip() if position and not isinstance(model, Tree) else opening or "ALWAYS"
        lines.append(f"{opening} {_name(header.target)} = {_quoted(header.classes[leaf.label])}  [{support(leaf)}]")
    return "\n".join(lines) + "\n"
