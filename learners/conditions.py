"""A branch's condition in words."""

from learners.table import Attribute
from learners.tree import Path, Split, Tree


def interval_text(attribute: Attribute, low: float | None, high: float | None, strict: bool) -> str:
    above, below = ("≥", "<") if strict else (">", "≤")
    ends = [f"{sign} {attribute.text(cut)}" for sign, cut in ((above, low), (below, high)) if cut is not None]
    return " and ".join(ends) or "present"


def branch_text(split: Split, branch: int, attribute: Attribute, most: int = 6) -> str:
    """What sends a row down `branch`, naming at most `most` categories; guessed routes are not named."""
    if branch == split.n_value_branches:
        return "missing"
    if split.groups:
        group = split.groups[branch]
        text = ", ".join(group[:most]) + (f" and {len(group) - most:,} more" if len(group) > most else "")
    else:
        low, high = (None, *split.cuts, None)[branch : branch + 2]
        text = interval_text(attribute, low, high, split.strict)
    return f"{text} or missing" if branch == split.missing and not split.missing_guessed else text


def condition_text(split: Split, branch: int, attribute: Attribute) -> str:
    """Like `branch_text`, with the attribute's name in front."""
    is_comparison = split.cuts and branch < split.n_value_branches
    return f"{split.attribute} {'' if is_comparison else 'is '}{branch_text(split, branch, attribute, most=3)}"


def path_texts(tree: Tree, path: Path) -> list[str]:
    """One condition for each step from the root to the node at `path`."""
    texts, node = [], tree.root
    for branch in path:
        assert node.split is not None
        texts.append(condition_text(node.split, branch, tree.attribute(node.split.attribute)))
        node = node.children[branch]
    return texts


def split_text(split: Split, attribute: Attribute) -> str:
    """A whole split on one line, without its attribute's name."""
    if split.groups:
        return " | ".join(branch_text(split, branch, attribute) for branch in range(min(split.n_branches, 12)))
    return f"at {', '.join(map(attribute.text, split.cuts))}" if split.cuts else "present or missing"
