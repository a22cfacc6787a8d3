"""Tree and rule files on disk."""

from pathlib import Path

from learners.errors import InputError
from learners.tree import Tree
from learners.tree_json import read_tree
from pbc_app.files.faults import reading
from pbc_app.files.json_files import holds_json, read_json
from pbc_app.files.projects import SUFFIX, Project, is_project, read_project
from pbc_app.files.writing import write_text
lazy from learners.models import Model, model_to_json
lazy from learners.rules import FORMAT as RULES_FORMAT
lazy from learners.rules import RuleList, read_rules


def holds_work(path: Path) -> bool:
    """Whether the file is a project or a tree, and not a table."""
    with reading(path):
        return path.suffix.lower() == SUFFIX or holds_json(path)


def _load(path: Path) -> Project | Model:
    with reading(path):
        document = read_json(path)
        if is_project(document):
            return read_project(document, path.resolve().parent)
        is_rules = "format" in document and document["format"].value == RULES_FORMAT
        return read_rules(document) if is_rules else read_tree(document)


def load_model(path: Path) -> Model:
    """A project gives its tree."""
    content = _load(path)
    return content.tree if isinstance(content, Project) else content


def load_work(path: Path) -> Project | Tree:
    content = _load(path)
    if isinstance(content, RuleList):
        raise InputError(f"{path.name} holds a rule list, and a tree is needed here.")
    return content


def load_tree(path: Path) -> Tree:
    work = load_work(path)
    return work.tree if isinstance(work, Project) else work


def save_model(path: Path, model: Model) -> None:
    write_text(path, model_to_json(model))
