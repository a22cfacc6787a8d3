"""Runs `pbc FILE`, and ends the process as soon as the rows have been painted."""

import os
import sys

from pbc_app.cli import drawing, main
lazy from pbc_app.ui.main_window import run_window
lazy from pbc_app.ui.widgets.data_view import DataView


def run_until_painted(*arguments: object) -> None:
    """The window's code is loaded only here, as it is in the app."""
    paint = DataView.paintEvent

    def paint_and_end(view: DataView, event: object) -> None:
        paint(view, event)
        if view.picture is not None:
            os._exit(0)

    DataView.paintEvent = paint_and_end
    run_window(*arguments)


if __name__ == "__main__":
    drawing.run_window = run_until_painted
    sys.exit(main(sys.argv[1:]) or "The window closed without a picture.")
