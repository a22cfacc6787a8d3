"""The command line. A command's own code is imported only when it runs, which keeps start-up short."""

import argparse
from pathlib import Path
from typing import Any, NoReturn
lazy from importlib.metadata import version

from learners.errors import InputError
from pbc_app.cli.data_options import add_column_options, add_judging_options, add_reading_options
from pbc_app.files.exports.formats import FORMATS
lazy from pbc_app.cli.drawing import open_window, render
lazy from pbc_app.cli.evaluate import evaluate
lazy from pbc_app.cli.export import export
lazy from pbc_app.cli.fit import fit
lazy from pbc_app.cli.inspect import inspect
lazy from pbc_app.cli.learner_options import add_learner_options
lazy from pbc_app.cli.scoring import predict

_COMMANDS = {
    "inspect": "show how a table is read",
    "fit": "learn a tree from all rows",
    "predict": "add a prediction to each row",
    "evaluate": "measure a tree on rows with known classes",
    "export": "write a tree as rules, code, a picture or a report",
    "render": "draw the Circle Segments picture of all rows",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _add_data(parser: argparse.ArgumentParser, **file_options: Any) -> None:
    file_options.setdefault("help", "a table: delimited text, a workbook, Parquet, ARFF or SQLite")
    parser.add_argument("data", metavar="DATA", type=Path, **file_options)
    add_column_options(parser)
    add_reading_options(parser)


def _with_markers_attached(argv: list[str]) -> list[str]:
    """argparse would take a marker such as -999,NA, or a class such as -1, for an option."""
    words = iter(argv)
    return [f"{word}={next(words, '')}" if word in ("--missing", "--costs") else word for word in words]


def _add_output(parser: argparse.ArgumentParser, metavar: str, required: bool = False) -> None:
    where = "the file to write" + ("" if required else " (default: standard output)")
    parser.add_argument("-o", "--output", metavar=metavar, type=Path, required=required, help=where)


def _window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  pbc {name:<10}{summary}" for name, summary in _COMMANDS.items())
    parser = _Parser(
        prog="pbc",
        description="Opens the window on a table or a project or, with neither, on a start page with examples.",
        epilog=f"commands that need no display (each has --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    _add_data(parser, nargs="?", help="a table or a project")
    add_judging_options(parser, with_costs=False)
    parser.add_argument("--version", action="version", version=f"pbc {version('pbc-app')}")
    parser.set_defaults(run=open_window)
    return parser


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    argv = _with_markers_attached(argv)
    if not argv or argv[0] not in _COMMANDS:
        return _window_parser().parse_args(argv)
    command = argv[0]
    parser = _Parser(prog=f"pbc {command}", description=f"{_COMMANDS[command].capitalize()}.")
    if command in ("predict", "evaluate", "export"):
        parser.add_argument("tree", metavar="TREE.json", type=Path, help="a tree, a rule list or a project")
    match command:
        case "inspect":
            _add_data(parser)
            parser.add_argument("--json", action="store_true", help="print the facts as JSON")
            parser.set_defaults(run=inspect)
        case "fit":
            _add_data(parser)
            _add_output(parser, "TREE.json", required=True)
            parser.add_argument(
                "--from", dest="start", metavar="TREE.json", type=Path, help="improve it, keeping locks"
            )
            add_judging_options(parser)
            add_learner_options(parser)
            parser.set_defaults(run=fit)
        case "predict":
            parser.add_argument("data", metavar="DATA", type=Path, help="rows with the columns that the tree uses")
            _add_output(parser, "OUT.csv")
            add_reading_options(parser)
            parser.set_defaults(run=predict)
        case "evaluate":
            parser.add_argument("data", metavar="DATA", type=Path, help="rows with the tree's columns and target")
            parser.add_argument("--json", action="store_true", help="print the figures as JSON")
            add_judging_options(parser)
            add_reading_options(parser)
            parser.set_defaults(run=evaluate)
        case "export":
            parser.add_argument("--format", choices=FORMATS, required=True)
            parser.add_argument("--data", metavar="DATA", type=Path, help="html: rows to measure the tree on")
            add_reading_options(parser)
            _add_output(parser, "OUT")
            parser.set_defaults(run=export)
        case "render":
            _add_data(parser)
            _add_output(parser, "VIEW.png", required=True)
            parser.add_argument("--size", metavar="PX", type=int, default=800, help="the circle's width (default: 800)")
            parser.set_defaults(run=render)
    return parser.parse_args(argv[1:])
