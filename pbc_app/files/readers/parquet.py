"""Reads a Parquet file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import ColumnChoice
from pbc_app.files.readers.grid import TEXT, Grid


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"This Parquet file is damaged ({error}).") from None


def read_parquet(content: bytes) -> Grid:
    with _undamaged():
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        facts = file.metadata
        limits.check_shape(facts.num_rows, facts.num_columns)
        limits.UNPACKED_BYTES.check(sum(facts.row_group(g).total_byte_size for g in range(facts.num_row_groups)))
        table = file.read()
    return _grid(table)


def parquet_blocks(path: Path, cells_at_once: int) -> Iterator[tuple[Grid, float]]:
    """Each block with the share of the rows read so far."""
    with _undamaged(), pyarrow.parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False) as file:
        facts, n_read = file.metadata, 0
        limits.COLUMNS.check(facts.num_columns)
        for batch in file.iter_batches(max(cells_at_once // max(facts.num_columns, 1), 1)):
            n_read += len(batch)
            yield _grid(pa.table(batch)), n_read / facts.num_rows


def _grid(table: pa.Table) -> Grid:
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
    return Grid(columns, names, declared=declared, stored_numbers=frozenset(stored_numbers), notes=tuple(notes))
