"""A data file's bytes. Its format is told from them, so that a wrong or missing suffix does no harm."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, cast

from learners.errors import InputError
from pbc_app.files import limits

type Family = Literal["database", "workbook", "parquet", "arff", "text"]

START_BYTES, BYTES_AT_ONCE = 1 << 20, 1 << 22
"""After each call that lets other threads run, a reader has to wait its turn. So calls are few and large."""
CHANGED = "The file has changed since PBC began to read it. Try again."
_GZIP_START = b"\x1f\x8b"
_ARFF_START = re.compile(rb"(\xef\xbb\xbf)?(\s|%[^\n]*+)*+@relation", re.IGNORECASE)


class DataFile:
    """Can be read several times, even if it is a pipe. `start` has its first bytes, unpacked."""

    def __init__(self, path: Path) -> None:
        self.path, self._piped, self._stamp = path, None, _stamp(path)
        if not path.is_file():
            with path.open("rb") as pipe:
                self._piped = pipe.read(limits.UNPACKED_BYTES.most + 1)
            limits.UNPACKED_BYTES.check(len(self._piped), "The file")
        with self._raw() as stream:
            self._is_packed = stream.read(len(_GZIP_START)) == _GZIP_START
        with self.opened() as stream:
            self.start = stream.read(START_BYTES)
        self.family = _family_of(self.start)

    @property
    def is_plain_file(self) -> bool:
        return self._piped is None and not self._is_packed

    def _raw(self) -> io.BufferedReader:
        return self.path.open("rb") if self._piped is None else cast(io.BufferedReader, io.BytesIO(self._piped))

    @contextmanager
    def opened(self) -> Iterator[io.BufferedReader]:
        """The unpacked bytes, from the start."""
        with self._raw() as stream:
            try:
                yield cast(io.BufferedReader, gzip.GzipFile(fileobj=stream)) if self._is_packed else stream
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(f"This gzip file is damaged or cut short ({error}).") from None

    def content(self) -> bytes:
        # A first pass keeps nothing, so that a file past the limit is refused without filling the memory.
        with self.opened() as stream:
            while stream.read(BYTES_AT_ONCE):
                limits.UNPACKED_BYTES.check(stream.tell(), "The file")
            stream.seek(0)
            return stream.read()

    def sha256(self) -> str:
        digest = hashlib.sha256()
        with self._raw() as stream:
            while chunk := stream.read(BYTES_AT_ONCE):
                digest.update(chunk)
        return digest.hexdigest()

    def require_unchanged(self) -> None:
        """What one pass has found out has to hold for the next."""
        if self._piped is None and _stamp(self.path) != self._stamp:
            raise InputError(CHANGED)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _family_of(start: bytes) -> Family:
    if start.startswith(b"SQLite format 3\0"):
        return "database"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if start.startswith(b"PAR1") and b"\0" in start:
        return "parquet"
    return "arff" if _ARFF_START.match(start) else "text"
