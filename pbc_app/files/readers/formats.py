"""Picks the reader by a file's content, so that a wrong or missing suffix does no harm."""

import gzip
import hashlib
import io
import re
import zlib
from pathlib import Path

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.grid import Grid
lazy from pbc_app.files.readers.database import read_database
lazy from pbc_app.files.readers.delimited import read_delimited
lazy from pbc_app.files.readers.parquet import read_parquet
lazy from pbc_app.files.readers.weka import read_arff
lazy from pbc_app.files.readers.workbooks import read_workbook

_ARFF_START = re.compile(rb"(\xef\xbb\xbf)?(\s|%[^\n]*+)*+@relation", re.IGNORECASE)


def read_grid(path: Path, layout: Layout) -> tuple[Grid, str]:
    """The file's cells, and the SHA-256 of the bytes that they were read from."""
    limits.UNPACKED_BYTES.check(path.stat().st_size, "The file")
    with path.open("rb") as file:
        content = file.read(None if path.is_file() else limits.UNPACKED_BYTES.most + 1)
    limits.UNPACKED_BYTES.check(len(content), "The file")
    digest = hashlib.sha256(content).hexdigest()
    if content.startswith(b"SQLite format 3\0"):
        return read_database(path, layout), digest
    if content.startswith(b"\x1f\x8b"):
        content = _unpacked(content)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(content, layout), digest
    if content.startswith(b"PAR1") and b"\0" in content:
        return read_parquet(content), digest
    return (read_arff if _ARFF_START.match(content) else read_delimited)(content, layout), digest


def _unpacked(packed: bytes) -> bytes:
    try:
        # A first pass keeps nothing, so that a file past the limits is refused without filling the memory.
        with gzip.open(io.BytesIO(packed)) as stream:
            n_lines = 0
            while block := stream.read(1 << 22):
                n_lines += block.count(b"\n")
                limits.ROWS.check(n_lines - 1)
                limits.UNPACKED_BYTES.check(stream.tell(), "The file")
        return gzip.decompress(packed)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"This gzip file is damaged or cut short ({error}).") from None
