"""Reads a Parquet file."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import ColumnChoice
from pbc_app.files.readers.grid import TEXT, Grid
from pbc_app.files.threads import in_threads


def parquet_blocks(source: Path | BinaryIO, rows_at_once: Callable[[int], int]) -> Iterator[Grid]:
    try:
        with pyarrow.parquet.ParquetFile(source, buffer_size=1 << 16, pre_buffer=False) as file:
            facts = file.metadata
            limits.COLUMNS.check(facts.num_columns)
            batches = file.iter_batches(rows_at_once(facts.num_columns))
            yield from in_threads(lambda batch: _grid(pa.table(batch), facts.num_rows), batches)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"This Parquet file is damaged ({error}).") from None


def _grid(table: pa.Table, n_file_rows: int) -> Grid:
    names: list[str] = []
    columns, declared, stored_numbers, notes = [], {}, set(), []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name.startswith("__index_level_"):  # pandas' row labels
            continue
        try:
            columns.append(column.cast(TEXT))
        except pa.ArrowException:
            notes.append(f"Column {name!r} is left out: it holds {column.type}, not one value for each row.")
            continue
        if pa.types.is_dictionary(column.type) and column.type.ordered and len(column):
            levels = column.combine_chunks().dictionary.cast(TEXT).to_pylist()
            declared[len(names)] = ColumnChoice("ordered", tuple(levels))
        elif pa.types.is_dictionary(column.type):
            declared[len(names)] = ColumnChoice("nominal")
        elif pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
            stored_numbers.add(len(names))
        names.append(name)
    stored = frozenset(stored_numbers)
    return Grid(columns, names, declared=declared, stored_numbers=stored, notes=tuple(notes), n_file_rows=n_file_rows)
