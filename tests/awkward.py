"""Models with names that other languages would run, and rows that lie on and beside every cut."""

import math
import random
from dataclasses import replace
from datetime import datetime, timedelta

from learners.models import splits_of
from learners.rules import Condition, Rule, RuleList
from learners.table import Attribute
from learners.tree import Node, Split, Tree

NAMES = ("<15.75", "a&b", 'O\'Brien "x"', "=1+1", "年龄")
ATTACKS = ("'); DROP TABLE t; --", "<script>alert(1)</script>", "back\\slash", '"""+str(1/0)+"""', "&lt;")
CATEGORIES = (*NAMES, *ATTACKS, "1", "true", "NA")
CLASSES = (*NAMES[2:], ATTACKS[1])
ATTRIBUTES = (
    Attribute(NAMES[0], missing_values=(-999.0,)),
    Attribute(NAMES[1], "nominal", missing_values=("unknown", "-1"), aliases=frozendict({"old": "a&b", "2": "1"})),
    Attribute(NAMES[2], "date", missing_values=("1900-01-01",)),
    Attribute(NAMES[3], "ordered", CATEGORIES),
    Attribute(NAMES[4], missing_values=("refused",)),
    Attribute("plain"),
)
_DAY = 18_320 * 86_400


def _split(draw):
    attribute = draw.choice(ATTRIBUTES)
    if attribute.has_categories:
        named = draw.sample(CATEGORIES, draw.randint(3, 9))
        groups = tuple(tuple(named[start::3]) for start in range(draw.randint(2, 3)))
        split = Split(attribute.name, groups=groups, missing=draw.randint(0, len(groups)))
        return replace(split, other=draw.randrange(split.n_branches))
    if attribute.kind == "date":
        choices = [float(_DAY + seconds) for seconds in (0, 600, 36_000, 36_010, 86_400, 864_000)]
    else:
        choices = [
            0.0,
            0.1,
            15.75,
            126.0,
            round(draw.random(), 6),
            draw.gauss(),
            draw.gauss() * 10.0 ** draw.randint(-300, 300),
        ]
    cuts = tuple(sorted(draw.sample(choices, draw.randint(0, 3))))
    return Split(attribute.name, cuts, missing=draw.randint(not cuts, len(cuts) + 1), strict=draw.random() < 0.5)


def random_model(seed):
    """Every fourth is a rule list."""
    draw, ids = random.Random(seed), iter(range(10_000))

    def node(depth):
        split = _split(draw) if depth < 2 or (depth < 4 and draw.random() < 0.5) else None
        leaf = Node(draw.randrange(len(CLASSES)), tuple(draw.randint(1, 9) for _ in CLASSES), id=next(ids))
        return (
            replace(leaf, split=split, children=tuple(node(depth + 1) for _ in range(split.n_branches)))
            if split
            else leaf
        )

    def rule(n_conditions):
        splits, leaf = [_split(draw) for _ in range(n_conditions)], node(4)
        return Rule(tuple(Condition(s, draw.randrange(s.n_branches)) for s in splits), leaf.label, leaf.counts)

    tree = Tree(node(0), "<b>risk</b>", CLASSES, ATTRIBUTES)
    return tree if seed % 4 else RuleList(tree, tuple(map(rule, (3, 2, 3, 2, 1, 1, 0))))


def chain(depth):
    """Each level parts one more whole number from the rest."""
    node = Node(0, (1, 0), id=2 * depth)
    for level in reversed(range(depth)):
        leaf = Node(level % 2, (1 - level % 2, level % 2), id=2 * level + 1)
        node = Node(0, (1, 1), Split("plain", (float(level),)), (leaf, node), id=2 * level)
    return Tree(node, "parity", ("even", "odd"), ATTRIBUTES[-1:])


def probing_rows(model, seed, n_rows=300):
    draw, pools = random.Random(seed), {}
    for attribute in ATTRIBUTES:
        cuts = [cut for split in splits_of(model) if split.attribute == attribute.name for cut in split.cuts]
        if attribute.has_categories:
            pool = [*CATEGORIES, *attribute.aliases, "unseen", "1.0", "TRUE", "?"]
        elif attribute.kind == "date":
            moments = [datetime(1970, 1, 1) + timedelta(seconds=c + s) for c in (*cuts, _DAY) for s in (-1, 0, 1)]
            pool = [m.isoformat(mark).removesuffix(" 00:00:00") for m in moments for mark in " T"]
            pool.append("1900-01-01 00:00:00")
        else:
            pool = [
                value for c in (*cuts, 1.5) for value in (math.nextafter(c, -math.inf), c, math.nextafter(c, math.inf))
            ]
        pools[attribute.name] = [*pool, *attribute.missing_values, None, None]
    return [{name: draw.choice(pool) for name, pool in pools.items()} for _ in range(n_rows)]
