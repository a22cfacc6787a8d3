"""Runs `pbc FILE`, and ends the process as soon as the rows have been painted."""

import os
import sys

from pbc_app.cli import main
from pbc_app.ui.widgets.data_view import DataView

paint = DataView.paintEvent


def paint_and_end(view: DataView, event: object) -> None:
    paint(view, event)
    if view.picture is not None:
        os._exit(0)


if __name__ == "__main__":
    DataView.paintEvent = paint_and_end
    sys.exit(main(sys.argv[1:]) or "The window closed without a picture.")
