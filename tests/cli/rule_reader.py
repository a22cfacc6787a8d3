"""Applies exported rules as a person would, from their text alone."""

import operator
import re
from datetime import datetime

from learners.spelling import spell

_TOKEN = re.compile(r'`(?:[^`]|``)*`|"(?:[^"]|"")*"|[(){},]|[^\s(){},]+')
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _bare(token):
    return token[1:-1].replace(token[0] * 2, token[0]) if token[0] in '`"' else token


def _value(text):
    return datetime.fromisoformat(text) if re.match(r"\d{4}-", text) else float(text)


def _holds(words, row):
    if words == ["false"]:
        return False
    or_missing = words[0] == "("
    words = words[1:-3] if or_missing else words
    is_interval = len(words) == 5 and words[1] in _SIGNS
    cell = row[_bare(words[2 * is_interval])]
    if cell is None:
        return or_missing or words[1:] == ["is", "missing"]
    if words[1] == "is":
        return words[2] == "present"
    if words[1] in _SIGNS:
        values = [_value(cell if place == 2 * is_interval else words[place]) for place in range(0, len(words), 2)]
        return all(_SIGNS[sign](a, b) for sign, a, b in zip(words[1::2], values, values[1:], strict=False))
    return (cell in [_bare(word) for word in words[2:] if word[0] == '"']) == (words[1] in ("=", "in"))


def classes_by_rules(text, rows):
    """For each row, the class of every rule that holds."""
    readings, rules = {}, []
    for words in map(_TOKEN.findall, text.splitlines()):
        if words[0] == "READ":
            readings[_bare(words[1]), _bare(words[3])] = None if words[5] == "missing" else _bare(words[5])
            continue
        conditions = [[]] * ("IF" in words)
        for word in words[words.index("IF") + 1 : words.index("THEN")] if conditions else ():
            conditions = [*conditions, []] if word == "AND" else [*conditions[:-1], [*conditions[-1], word]]
        rules.append((conditions, _bare([word for word in words if word[0] == '"'][-1])))
    for row in rows:
        cells = {
            name: None if cell in (None, "?") else spell(cell).removesuffix(" 00:00:00") for name, cell in row.items()
        }
        cells = {name: readings.get((name, cell), cell) for name, cell in cells.items()}
        yield [label for conditions, label in rules if all(_holds(words, cells) for words in conditions)]
