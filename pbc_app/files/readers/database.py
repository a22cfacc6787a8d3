"""Reads a table of a SQLite file, without ever writing to it."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.data_file import DataFile
from pbc_app.files.readers.grid import Grid, choose_sheet, text_columns

_TABLES = r"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def database_blocks(file: DataFile, layout: Layout, rows_at_once: Callable[[int], int]) -> Iterator[Grid]:
    if not file.is_plain_file:
        raise InputError("A database cannot be read while it is packed, or through a pipe.")
    # SQLite takes a Windows share only as part of the path, not as the URI's host.
    uri = re.sub("^file://(?!/)", "file:////", file.path.resolve().as_uri())
    try:
        with closing(sqlite3.connect(f"{uri}?mode=ro", uri=True, check_same_thread=False)) as database:

            def count_rows(table: str) -> int:
                return int(database.execute(f"SELECT count(*) FROM {_quoted(table)}").fetchone()[0])

            tables = tuple(name for (name,) in database.execute(_TABLES))
            table, notes = choose_sheet(tables, layout.sheet, count_rows, "table")
            rows = database.execute(f"SELECT * FROM {_quoted(table)}")
            names = [column[0] for column in rows.description]
            limits.COLUMNS.check(len(names))
            header = Grid([], names, Layout(table), tables, notes=notes, n_file_rows=count_rows(table))
            while block := rows.fetchmany(rows_at_once(len(names))):
                columns, stored_numbers = text_columns(block, len(names))
                yield replace(header, columns=columns, stored_numbers=stored_numbers)
    except sqlite3.Error as error:
        raise InputError(f"This database cannot be read: {error}.") from None
