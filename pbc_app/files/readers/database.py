"""Reads a table of a SQLite file, without ever writing to it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.grid import Grid, choose_sheet, text_columns

_TABLES = r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def read_database(path: Path, layout: Layout) -> Grid:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:

            def count_rows(table: str) -> int:
                return int(database.execute(f"SELECT count(*) FROM {_quoted(table)}").fetchone()[0])

            tables = tuple(name for (name,) in database.execute(_TABLES))
            table, notes = choose_sheet(tables, layout.sheet, count_rows, "table")
            rows = database.execute(f"SELECT * FROM {_quoted(table)}")
            names = [column[0] for column in rows.description]
            limits.check_shape(count_rows(table), len(names))
            columns, stored_numbers = text_columns(rows, len(names))
    except sqlite3.Error as error:
        raise InputError(f"This database cannot be read: {error}.") from None
    return Grid(columns, names, Layout(table), tables, stored_numbers=stored_numbers, notes=notes)
