"""Turns bytes into text."""

from collections.abc import Iterator
from contextlib import contextmanager

import chardet

from learners.errors import InputError

_HEAD_BYTES = 500_000


def encoding_of(content: bytes, stated: str | None) -> str:
    # Where there is no accented letter, the start says it all.
    reach = _HEAD_BYTES if content.isascii() else len(content) + 1
    found = stated or chardet.detect(content, max_bytes=reach, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    if found is None:
        raise InputError("This is not a table in a format that PBC reads. If it is text, name its --encoding.")
    return found


@contextmanager
def decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}.") from None
    except UnicodeError as error:
        raise InputError(f"This is not {encoding} text ({error}). Choose another --encoding.") from None
