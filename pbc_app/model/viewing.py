"""How the user wants to see the rows. None of it changes the tree."""

from collections.abc import Collection
from dataclasses import dataclass

MOST_IN_A_CIRCLE = 100
"""A table with more attributes opens as bars."""


@dataclass(frozen=True)
class Viewing:
    """`order` names every attribute. `highlighted` is a class."""

    order: tuple[str, ...]
    hidden: frozenset[str] = frozenset()
    search: str = ""
    shows_used: bool = False
    as_bars: bool = False
    highlighted: int | None = None

    def matches(self, name: str) -> bool:
        return self.search.strip().casefold() in name.casefold()

    def shown(self, used: Collection[str], drafted: str | None) -> list[str]:
        """The attribute of the draft is always shown, and used ones are if nothing else is left."""
        wanted = [name for name in self.order if name == drafted or (name not in self.hidden and self.matches(name))]
        return [name for name in wanted if self.shows_used or name == drafted or name not in used] or wanted
