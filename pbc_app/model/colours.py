"""Class colours from Keim's HSI model."""

import numpy as np

from learners.tree import Tree

type Colour = tuple[int, int, int]

FIRST_HUE, LAST_HUE = 2.5, 6.5


def class_colours(n_classes: int) -> list[Colour]:
    """Evenly spaced hues at full saturation and intensity. Neither black nor white is among them."""
    hues = np.linspace(FIRST_HUE, LAST_HUE, n_classes)[:, None] + (0, 4, 2)
    levels = (1 + np.cos(hues * np.pi / 3)) / 2
    return [(red, green, blue) for red, green, blue in (levels * 255 + 1e-6).astype(int).tolist()]


def colours_of(tree: Tree) -> list[Colour]:
    """The user's colours for the classes, and the HSI ones where there are none."""
    defaults = zip(tree.classes, class_colours(len(tree.classes)), strict=True)
    return [_parsed(tree.colours[name]) if name in tree.colours else default for name, default in defaults]


def _parsed(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue
