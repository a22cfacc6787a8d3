"""`pbc inspect`"""

import json
from argparse import Namespace

from learners.errors import InputError
from learners.spelling import count_text
from pbc_app.cli.data_options import chosen_options
from pbc_app.cli.output import tell
from pbc_app.files.faults import reading
from pbc_app.files.inspection import inspect_sheet
from pbc_app.files.sheets import read_sheet


def inspect(arguments: Namespace) -> None:
    options = chosen_options(arguments)
    sheet = read_sheet(arguments.data, options.layout)
    with reading(sheet.path):
        found = inspect_sheet(sheet, arguments.target, options)
        if found.problems:
            raise InputError(found.problems[0])
    notes = [*found.notes, *filter(None, [found.obstacle])]
    tell(notes)
    if arguments.json:
        columns = [
            {"name": c.name, "kind": c.kind, "missing": c.missing, "distinct": c.distinct, "ignored": bool(c.ignored)}
            for c in found.columns
        ]
        print(json.dumps({"rows": found.n_rows, "target": found.target, "columns": columns, "notes": notes}))
        return
    names = [column.name if column.name.isprintable() else repr(column.name) for column in found.columns]
    width = max(map(len, ["column", *names]))
    print(f"{count_text(found.n_rows, 'row')}, {count_text(len(names), 'column')}\n")
    print(f"{'column':<{width}}  kind       missing   distinct")
    for name, column in zip(names, found.columns, strict=True):
        remark = "target" if column.name == found.target else column.ignored and f"ignored: {column.ignored}"
        print(f"{name:<{width}}  {column.kind:<8}{column.missing:>10,} {column.distinct:>10,}  {remark}".rstrip())
