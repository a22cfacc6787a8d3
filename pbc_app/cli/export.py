"""`pbc export`"""

import sys
from argparse import Namespace

from learners.errors import InputError
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.output import destination, tell
from pbc_app.files.options import without_option_names
from pbc_app.files.tree_files import load_model
from pbc_app.ui.exporting import exported
lazy from pbc_app.files.exports.report import Rows
lazy from pbc_app.files.tables import labelled_table, read_sheet


def export(arguments: Namespace) -> None:
    if arguments.data and arguments.format != "html":
        raise InputError("--data gives a report its metrics, so it goes only with --format html.")
    if arguments.format in ("png", "pdf") and arguments.output is None and sys.stdout.isatty():
        raise InputError(f"A terminal cannot show {arguments.format}. Name a file with -o.")
    with destination(arguments.output, arguments.tree, arguments.data) as stream:
        model, options = load_model(arguments.tree), chosen_options(arguments)
        measured, notes = [], []
        if arguments.data:
            loaded = labelled_table(read_sheet(arguments.data, options.layout), model, options)
            tell(loaded.notes)
            remark = "If the tree was built on any of these rows, the figures are too good."
            measured = [Rows(f"Rows of {arguments.data.name}", remark, loaded.table)]
            notes = list(map(without_option_names, loaded.notes))
        stream.write(exported(model, arguments.format, measured, notes))
