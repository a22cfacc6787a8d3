"""Tree and rule files on disk."""

from pathlib import Path

from learners.errors import InputError
from learners.models import Model, model_from_json, model_to_json
from learners.tree import Tree
from pbc_app.files.faults import reading
from pbc_app.files.writing import write_text


def load_model(path: Path) -> Model:
    with reading(path):
        return model_from_json(path.read_bytes())


def load_tree(path: Path) -> Tree:
    model = load_model(path)
    if not isinstance(model, Tree):
        raise InputError(f"{path.name} holds a rule list, and a tree is needed here.")
    return model


def save_model(path: Path, model: Model) -> None:
    write_text(path, model_to_json(model))
