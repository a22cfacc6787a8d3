"""Class colours: from Keim's HSI model, or picked to be as far apart as they can be."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from learners.arrays import Floats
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


_OKABE_ITO = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7")
_NORMAL_SIGHT = (np.eye(3),)
_DICHROMATS = (
    np.array([[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]]),
    np.array([[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]]),
    np.array([[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]]),
)
"""What is seen of linear RGB without the red, green or blue cones (Machado, Oliveira and Fernandes, 2009)."""


def _oklab(colours: Floats, sight: Floats) -> Floats:
    """Coordinates in which equal distances look about equal."""
    to_cones = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
    to_lab = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
    return np.asarray(
        np.cbrt(((colours / 255) ** 2.2 @ sight.T).clip(0, 1) @ np.transpose(to_cones)) @ np.transpose(to_lab)
    )


def _far_apart(firsts: Sequence[str], sights: Sequence[Floats], n_classes: int) -> list[Colour]:
    """Each further colour is the one least like any before it, for whichever eye finds them most alike."""
    grid = np.indices((16, 16, 16)).reshape(3, -1).T * 17.0
    lightness, *hue = _oklab(grid, *_NORMAL_SIGHT).T
    # Black, white and grey are for marks and faded rows, and the ground is dark.
    offered = np.vstack([list(map(_parsed, firsts)), grid[(lightness > 0.5) & (np.hypot(*hue) > 0.06)]])
    seen = np.array([_oklab(offered, sight) for sight in sights])
    chosen, nearest = list[int](), np.full(len(offered), np.inf)
    for place in range(n_classes):
        chosen.append(place if place < len(firsts) else int(nearest.argmax()))
        nearest = np.minimum(nearest, np.linalg.norm(seen - seen[:, chosen[-1], None], axis=2).min(axis=0))
    return [(red, green, blue) for red, green, blue in offered[chosen].astype(int).tolist()]


PALETTES: dict[str, Callable[[int], list[Colour]]] = {
    "HSI colours": class_colours,
    "Distinct colours": partial(_far_apart, ("#11ed7f", "#ed7f11"), _NORMAL_SIGHT),
    "Colour-blind-safe colours": partial(_far_apart, _OKABE_ITO, _NORMAL_SIGHT + _DICHROMATS),
}


def palette_for(classes: Sequence[str], palette: str) -> frozendict[str, str]:
    colours = PALETTES[palette](len(classes))
    return frozendict({name: f"#{bytes(colour).hex()}" for name, colour in zip(classes, colours, strict=True)})
