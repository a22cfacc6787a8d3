"""The options that say how a data file is read. They match the window's import preview."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from pbc_app.files.options import DATE_ORDERS, DECIMAL_MARKS, ImportOptions, Layout, read_borders, split_list

_SEPARATOR_NAMES = {"tab": "\t", r"\t": "\t", "space": " "}
_ROLE_OPTIONS = {"numeric": "numeric", "nominal": "nominal", "date": "date", "ignore": "ignored"}


def _separator(text: str) -> str:
    return _SEPARATOR_NAMES.get(text, text)


def _header_row(text: str) -> int:
    if not text.isdecimal() and text != "none":
        raise ArgumentTypeError("give a row number, or 0 for no header")
    return 0 if text == "none" else int(text)


def _n_bins(text: str) -> int:
    if not text.isdecimal() or int(text) < 2:
        raise ArgumentTypeError("give a number of classes, at least 2")
    return int(text)


def _column_and_list(text: str) -> tuple[str, tuple[str, ...]]:
    name, _, items = text.partition("=")
    return name.strip(), split_list(items)


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (worked out from it unless given)").add_argument
    add("--sheet", "--table", metavar="NAME", help="a workbook's sheet or a database's table (default: the largest)")
    add("--separator", metavar="CHAR", type=_separator, help="one character, 'tab' or 'space'")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--header-row", metavar="N", type=_header_row, help="the row with the names; 0 if there is none")
    add("--decimal", metavar="MARK", choices=DECIMAL_MARKS, help="the decimal mark: . or ,")
    add("--date-order", choices=DATE_ORDERS, help="whether 01/02/2024 has the day or the month first")
    add("--missing", metavar="A,B", type=split_list, action="extend", default=[], help="more markers, such as -999")
    add(
        "--missing-in", metavar="COL=A,B", type=_column_and_list, action="append", default=[], help="in one column only"
    )
    add("--merge-labels", action="store_true", help="merge labels that differ only in case or a final full stop")


def add_column_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns (naming a kind also brings back an ignored column)").add_argument
    add("--target", metavar="COL", help="the column with the classes (default: the last)")
    for option, role in _ROLE_OPTIONS.items():
        add(f"--{option}", metavar="A,B", type=split_list, action="extend", default=[], help=f"these are {role}")
    add(
        "--ordered",
        metavar="COL=LOW,HIGH",
        type=_column_and_list,
        action="append",
        default=[],
        help="an ordered column and its levels",
    )
    add("--bins", metavar="N", type=_n_bins, help="cut a numeric target into N classes of equal size")
    add("--bins-at", metavar="X,Y", default="", help="cut a numeric target at these borders")


def add_judging_options(parser: ArgumentParser, with_costs: bool = True) -> None:
    add = parser.add_argument_group("what a row and a mistake count for").add_argument
    add("--weight", metavar="COL", help="a column of row weights; it is not split on")
    if not with_costs:
        return
    add(
        "--costs",
        metavar="ACTUAL,PREDICTED,COST",
        type=split_list,
        action="append",
        default=[],
        help="one mistake's cost (default: the tree's, or 1), or ACTUAL,COST for all on a class; may be repeated",
    )


def chosen_options(arguments: Namespace) -> ImportOptions:
    given = vars(arguments)
    options = ImportOptions(
        Layout(arguments.sheet, arguments.separator, arguments.encoding, arguments.header_row),
        arguments.decimal,
        arguments.date_order,
        tuple(arguments.missing),
        merge_labels=arguments.merge_labels,
        bins=read_borders(given.get("bins_at", "")),
        n_bins=given.get("bins"),
    )
    for option, role in _ROLE_OPTIONS.items():
        for name in given.get(option, ()):
            options = options.with_column(name, role=role)
    for name, levels in given.get("ordered", ()):
        options = options.with_column(name, role="ordered", levels=tuple(dict.fromkeys(levels)))
    for name, markers in arguments.missing_in:
        options = options.with_column(name, missing=options.column(name).missing + markers)
    return options
