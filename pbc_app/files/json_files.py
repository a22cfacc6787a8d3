"""Reads a tree, rule or project file as JSON, within the limits."""

import re
from pathlib import Path

from learners.json_fields import Field, parse
from pbc_app.files import limits

_JSON_OBJECT = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"')


def read_json(path: Path) -> Field:
    limits.TREE_BYTES.check(path.stat().st_size, "The file")
    with path.open("rb") as file:
        content = file.read(limits.TREE_BYTES.most + 1)
    limits.TREE_BYTES.check(len(content), "The file")
    limits.NODES.check(content.count(b'"label"'), "The tree")
    return parse(content)


def holds_json(path: Path) -> bool:
    """Whether the file starts as a tree or a project does, and not as a table."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_JSON_OBJECT.match(file.read(200)))
