"""What PBC keeps for a user between runs: the folder for it, and the list of recent files."""

import json
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from learners.errors import InputError
from learners.json_fields import Field, parse
from pbc_app.files.writing import write_text

_MOST_RECENT = 8


def state_folder() -> Path:
    return Path(os.getenv("PBC_STATE_DIR") or platformdirs.user_state_path("pbc", appauthor=False))


def recent_files() -> list[Path]:
    """Latest first, without those that are gone."""
    try:
        names = parse((state_folder() / "recent.json").read_bytes()).each(Field.text)
    except OSError, InputError:
        return []
    return [path for path in map(Path, names) if path.is_file()]


def remember(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))[:_MOST_RECENT]
    with suppress(OSError, InputError):  # The list is a convenience, and not worth an interruption.
        state_folder().mkdir(0o700, parents=True, exist_ok=True)
        write_text(state_folder() / "recent.json", json.dumps(list(map(str, paths))))
