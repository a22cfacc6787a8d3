"""Slow, plainly right versions of what the kernels compute. They share no code with them."""

import itertools
import math
from collections import Counter


def leaf_for(document, row):
    """Reads a tree file as docs/formats.md describes it. `row` maps names to text, with "" for missing."""
    kinds = {attribute["name"]: attribute["kind"] for attribute in document["attributes"]}
    node = document["nodes"][0]
    while "split" in node:
        split = node["split"]
        text = row[split["attribute"]]
        if text == "":
            branch = split["missing"]
        elif "groups" in split:
            branch = next((b for b, group in enumerate(split["groups"]) if text in group), split["other"])
        else:
            value = text if kinds[split["attribute"]] == "date" else float(text)
            branch = sum(value >= cut if split.get("strict") else value > cut for cut in split["cuts"])
        node = document["nodes"][node["children"][branch]]
    return node


def text_rows(table):
    texts = [
        ["" if math.isnan(v) else a.text(v) for v in column]
        for a, column in zip(table.attributes, table.values, strict=True)
    ]
    return [dict(zip([a.name for a in table.attributes], cells, strict=True)) for cells in zip(*texts, strict=True)]


def weight(table, rows):
    return sum(1 if table.weights is None else table.weights[row] for row in rows)


def impurity(table, rows, criterion="gain"):
    """Entropy in nats, or Gini impurity, times the weight of the rows."""
    totals = Counter()
    for row in rows:
        totals[table.labels[row]] += weight(table, [row])
    whole = sum(totals.values())
    if criterion == "gini":
        return whole * (1 - sum((total / whole) ** 2 for total in totals.values()))
    return -sum(total * math.log(total / whole) for total in totals.values())


def gain(table, parts, criterion="gain"):
    rows = [row for part in parts for row in part]
    return impurity(table, rows, criterion) - sum(impurity(table, part, criterion) for part in parts)


def partitions(table, rows, column, binary=False):
    """Every way in which a learner may part the rows on one column."""
    values = table.values[column]
    missing = [row for row in rows if math.isnan(values[row])]
    runs = [[row for row in rows if values[row] == v] for v in sorted({values[r] for r in rows if r not in missing})]
    blocks = runs + [missing] * bool(missing)
    if len(blocks) < 2:
        return []
    if table.attributes[column].kind == "nominal":
        if not binary:
            return [blocks]
        firsts = [c for size in range(1, len(blocks)) for c in itertools.combinations(blocks[1:], size)]
    else:
        firsts = [blocks[:end] for end in range(1, len(blocks))]
        firsts += [[*runs[:end], missing] for end in range(1, len(runs)) if missing]
    firsts = [[row for block in first for row in block] for first in firsts]
    return [[first, [row for row in rows if row not in first]] for first in firsts]


def all_partitions(table, rows, binary=False):
    return [parts for column in range(len(table.attributes)) for parts in partitions(table, rows, column, binary)]


def entropy_k(table, rows, k):
    """The least impurity that k more levels of splits can leave (Figure 3 of the anytime paper)."""
    here = impurity(table, rows)
    if k == 0 or here < 1e-12:
        return here
    return min(
        (sum(entropy_k(table, part, k - 1) for part in parts) for parts in all_partitions(table, rows)), default=here
    )


def unavoidable_errors(table):
    """Rows that differ from the majority of their duplicates."""
    groups = {}
    for row, cells in enumerate(text_rows(table)):
        groups.setdefault(tuple(cells.values()), Counter())[table.labels[row]] += 1
    return sum(counts.total() - max(counts.values()) for counts in groups.values())


def fewest_leaves(table, rows):
    """The size of the smallest tree that is grown until its leaves are pure or cannot be split."""
    if len({table.labels[row] for row in rows}) == 1:
        return 1
    return min((sum(fewest_leaves(table, part) for part in parts) for parts in all_partitions(table, rows)), default=1)


def prunings(node):
    """(training errors, leaves, nodes) of every pruning."""
    found = {(sum(node.counts) - max(node.counts), 1, 1)}
    if node.children:
        for choice in itertools.product(*map(prunings, node.children)):
            errors, leaves, nodes = map(sum, zip(*choice, strict=True))
            found.add((errors, leaves, nodes + 1))
    return found


def ranks(values):
    distinct = sorted({value for value in values if not math.isnan(value)})
    return [len(distinct) if math.isnan(value) else distinct.index(value) for value in values]


def shortest_cut(low, high):
    """The middle of the gap, rounded to the fewest digits that keep it in the gap's middle half."""
    middle = low / 2 + high / 2
    cuts = (float(f"{middle:.{digits}e}") for digits in range(17))
    return next((cut for cut in cuts if abs(cut - middle) <= high / 4 - low / 4 and low < cut < high), low)
