"""The categories that a model knows, and those that are probably one, spelled in two ways."""

import unicodedata
from collections.abc import Collection, Iterable

from learners.spelling import spell
lazy from learners.models import Model, header_of, splits_of

_ANSWERS = {"yes", "no", "y", "n"}


def categories_of(model: Model) -> dict[str, set[str]]:
    """For each attribute, the categories that the model names."""
    known = {attribute.name: set(attribute.levels) for attribute in header_of(model).attributes}
    for split in splits_of(model):
        known[split.attribute].update(*split.groups)
    return known


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def look_alikes(labels: Iterable[str], known: Collection[str] = ()) -> dict[str, str]:
    """For each label that differs from another only in case or a final full stop, the one to merge it into.

    That is a `known` one if there is any, else the earliest. Known labels are never merged away.
    """
    kept: dict[str, str] = {}
    merges = {}
    for label in (*sorted(known), *map(spell, labels)):
        if label not in known and _key(label) in kept:
            merges[label] = kept[_key(label)]
        kept.setdefault(_key(label), label)
    return {old: new for old, new in merges.items() if old != new}


def are_answers(labels: Iterable[str]) -> bool:
    """Yes and YES cannot mean two things."""
    return all(_key(label) in _ANSWERS for label in labels)


def merges_text(merges: dict[str, str], word: str) -> str:
    pairs = [f"{old!r} {word} {new!r}" for old, new in merges.items()]
    return ", ".join(pairs[:3]) + (f" and {len(pairs) - 3} more" if len(pairs) > 3 else "")
