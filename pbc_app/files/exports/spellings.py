"""Which texts stand for which category, so that an export reads a column as PBC does."""

import re
from collections.abc import Collection

from learners.models import Model, used_attributes
from learners.spelling import spell
from learners.table import Attribute
from pbc_app.files.exports.regions import Region
from pbc_app.files.labels import are_answers, categories_of, look_alikes

type Meanings = dict[str, str | None]
"""The category that each text stands for, or None for missing."""


def meanings_of(model: Model) -> dict[str, Meanings]:
    """For each attribute in use, with texts as `spell` gives them."""
    known = categories_of(model)
    return {attribute.name: _meanings(attribute, known[attribute.name]) for attribute in used_attributes(model)}


def _meanings(attribute: Attribute, known: Collection[str]) -> Meanings:
    meanings: Meanings = {"?": None}
    if are_answers(known):
        meanings |= look_alikes(
            [case(name) for name in sorted(known) for case in (str.lower, str.title, str.upper)], known
        )
    meanings |= {spell(name): name for name in sorted(known)}
    meanings |= {spell(old): new for old, new in attribute.aliases.items()}
    return meanings | dict.fromkeys(("", *map(spell, attribute.missing_values)))


def _as_stored(text: str) -> tuple[str, ...]:
    """Other programs write 1 as 1.0, and true as True."""
    if text in ("true", "false"):
        return text, text.title(), text.upper()
    return (text, f"{text}.0") if re.fullmatch(r"-?(0|[1-9][0-9]*)", text) else (text,)


def texts_for(meanings: Meanings, categories: Collection[str | None]) -> list[str]:
    wanted = set(categories)
    return [stored for text, meaning in meanings.items() if meaning in wanted for stored in _as_stored(text)]


def listed_texts(region: Region, meanings: Meanings) -> list[str]:
    """The texts that pass or, if `region.only` is None, those that do not. Missing markers are among them."""
    lists_missing = region.missing == (region.only is not None)
    return texts_for(meanings, [*region.categories, *[None] * lists_missing])


def parted_markers(attribute: Attribute) -> tuple[list[float], list[str]]:
    """The missing markers of a numeric or date attribute: those that are numbers, and those that are text."""
    texts = list(map(spell, attribute.missing_values))
    if attribute.kind == "date":  # A timestamp spells a day with its midnight.
        days = [text for text in texts if re.fullmatch(r"\d{4}-\d\d-\d\d", text)]
        return [], [*texts, *(f"{day}{mark}00:00:00" for day in days for mark in " T")]
    numbers = [t for t in texts if re.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d\d?)?", t)]
    return list(map(float, numbers)), [text for text in texts if text not in numbers]
