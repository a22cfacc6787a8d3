"""The `pbc` command."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from learners.errors import InputError
from pbc_app.cli.arguments import parse_arguments

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
"""Importing the libraries makes little garbage, yet would spend a fifth of its time looking for it."""


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A column's name need not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Never used here, its threads would spin on every core.
    atexit.register(gc.freeze)  # A last search for garbage among the libraries would take a tenth of a second.
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else list(argv))
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print("pbc:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except MemoryError:
        print("pbc: There is not enough memory for this.", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:  # Such as standard output on a full disk.
        print(f"pbc: {error}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
