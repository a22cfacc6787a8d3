"""Reads a table of a SQLite file, without ever writing to it."""

import sqlite3
from collections.abc import Iterator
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
    [(grid, _)] = database_blocks(path, layout)
    return grid


def database_blocks(path: Path, layout: Layout, cells_at_once: int | None = None) -> Iterator[tuple[Grid, float]]:
    """At least one block, each with the share of the rows read so far."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:

            def count_rows(table: str) -> int:
                return int(database.execute(f"SELECT count(*) FROM {_quoted(table)}").fetchone()[0])

            tables = tuple(name for (name,) in database.execute(_TABLES))
            table, notes = choose_sheet(tables, layout.sheet, count_rows, "table")
            rows = database.execute(f"SELECT * FROM {_quoted(table)}")
            names = [column[0] for column in rows.description]
            n_rows = count_rows(table)
            at_once = max(n_rows if cells_at_once is None else cells_at_once // len(names), 1)
            limits.check_shape(at_once, len(names))
            for start in range(0, max(n_rows, 1), at_once):
                columns, stored_numbers = text_columns(rows.fetchmany(at_once), len(names))
                grid = Grid(columns, names, Layout(table), tables, stored_numbers=stored_numbers, notes=notes)
                yield grid, min((start + at_once) / max(n_rows, 1), 1)
    except sqlite3.Error as error:
        raise InputError(f"This database cannot be read: {error}.") from None
