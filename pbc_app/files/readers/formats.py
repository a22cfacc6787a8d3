"""Picks the reader by a file's content, so that a wrong or missing suffix does no harm."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.grid import Grid
lazy from pbc_app.files.readers.database import read_database
lazy from pbc_app.files.readers.delimited import read_delimited
lazy from pbc_app.files.readers.parquet import read_parquet
lazy from pbc_app.files.readers.weka import read_arff
lazy from pbc_app.files.readers.workbooks import read_workbook

type Family = Literal["database", "workbook", "parquet", "arff", "text"]

GZIP_START = b"\x1f\x8b"
_ARFF_START = re.compile(rb"(\xef\xbb\xbf)?(\s|%[^\n]*+)*+@relation", re.IGNORECASE)


def read_grid(path: Path, layout: Layout) -> tuple[Grid, str]:
    """The file's cells, and the SHA-256 of the bytes that they were read from."""
    limits.UNPACKED_BYTES.check(path.stat().st_size, "The file")
    with path.open("rb") as file:
        content = file.read(None if path.is_file() else limits.UNPACKED_BYTES.most + 1)
    limits.UNPACKED_BYTES.check(len(content), "The file")
    digest = hashlib.sha256(content).hexdigest()
    if family_of(content) == "database":
        return read_database(path, layout), digest
    if content.startswith(GZIP_START):
        content = _unpacked(content)
    family = family_of(content)
    if family == "parquet":
        return read_parquet(content), digest
    read = read_workbook if family == "workbook" else read_arff if family == "arff" else read_delimited
    return read(content, layout), digest


def family_of(start: bytes) -> Family:
    if start.startswith(b"SQLite format 3\0"):
        return "database"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if start.startswith(b"PAR1") and b"\0" in start:
        return "parquet"
    return "arff" if _ARFF_START.match(start) else "text"


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"This gzip file is damaged or cut short ({error}).") from None


def _unpacked(packed: bytes) -> bytes:
    # A first pass keeps nothing, so that a file past the limits is refused without filling the memory.
    with unpacking(), gzip.open(io.BytesIO(packed)) as stream:
        n_lines = 0
        while block := stream.read(1 << 22):
            n_lines += block.count(b"\n")
            limits.ROWS.check(n_lines - 1)
            limits.UNPACKED_BYTES.check(stream.tell(), "The file")
        return gzip.decompress(packed)
