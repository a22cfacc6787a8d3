"""`pbc predict`"""

from argparse import Namespace

from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.output import destination, progress_line, tell
from pbc_app.files.batch_scoring import score_file
from pbc_app.files.tree_files import load_model


def predict(arguments: Namespace) -> None:
    with destination(arguments.output, arguments.tree, arguments.data) as stream, progress_line(stream) as show:
        for progress in score_file(load_model(arguments.tree), arguments.data, chosen_options(arguments), stream):
            show(f"{progress} ({progress.share:.0%})")
    tell(progress.notes)
