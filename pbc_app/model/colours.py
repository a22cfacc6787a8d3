"""Class colours from Keim's HSI model."""

import numpy as np

FIRST_HUE, LAST_HUE = 2.5, 6.5


def class_colours(n_classes: int) -> list[tuple[int, int, int]]:
    """Evenly spaced hues at full saturation and intensity. Neither black nor white is among them."""
    hues = np.linspace(FIRST_HUE, LAST_HUE, n_classes)[:, None] + (0, 4, 2)
    levels = (1 + np.cos(hues * np.pi / 3)) / 2
    return [(red, green, blue) for red, green, blue in (levels * 255 + 1e-6).astype(int).tolist()]
