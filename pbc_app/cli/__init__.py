"""The `pbc` command."""

import os
import sys
from collections.abc import Sequence

from learners.errors import InputError
from pbc_app.cli.arguments import parse_arguments


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse_arguments(sys.argv[1:] if argv is None else list(argv))
        arguments.run(arguments)
        sys.stdout.flush()
    except InputError as error:
        print("pbc:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
