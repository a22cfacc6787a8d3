"""The two commands that need Qt: the window and `pbc render`."""

from argparse import Namespace
from contextlib import nullcontext

from learners.errors import InputError
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.output import destination, tell
from pbc_app.files.source import Source
from pbc_app.ui.launch import start_qt
lazy from pbc_app.files.tree_files import holds_work
lazy from pbc_app.model.dataset import load_dataset
lazy from pbc_app.model.head_start import reading_ahead
lazy from pbc_app.ui.main_window import run_window
lazy from pbc_app.ui.rendering import circle_png

SMALLEST_CIRCLE, LARGEST_CIRCLE = 16, 8000


def open_window(arguments: Namespace) -> None:
    options, weight = chosen_options(arguments), arguments.weight
    source = arguments.data and Source(arguments.data, arguments.target, options=options, weight_column=weight)
    # PySide aborts if another thread imports anything while it loads, so the reader starts after it.
    application = start_qt()
    is_table = source and source.path.is_file() and not holds_work(source.path)
    with reading_ahead(source.path, source.options.layout) if is_table else nullcontext():
        run_window(application, source)


def render(arguments: Namespace) -> None:
    if not SMALLEST_CIRCLE <= arguments.size <= LARGEST_CIRCLE:
        raise InputError(f"--size must be from {SMALLEST_CIRCLE} to {LARGEST_CIRCLE} pixels.")
    start_qt(with_display=False)
    with destination(arguments.output, arguments.data) as stream:
        dataset = load_dataset(Source(arguments.data, arguments.target, "none", options=chosen_options(arguments)))
        tell(dataset.notes)
        stream.write(circle_png(dataset.training, arguments.size))
