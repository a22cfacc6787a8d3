"""Reads and writes the project file, as described in docs/projects.md."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from learners.json_fields import Field
from learners.tree import Tree
from learners.tree_json import document_text, read_tree, tree_to_json
from pbc_app.files.faults import reading
from pbc_app.files.json_files import read_json
from pbc_app.files.options import DATE_ORDERS, DECIMAL_MARKS, ROLES, ColumnChoice, ImportOptions, Layout
from pbc_app.files.source import ROW_SPLITS, Source
from pbc_app.files.writing import check_destination, write_text

FORMAT = "pbc-project"
VERSION = 1
SUFFIX = ".pbc"

_ROW_COLUMNS = ("group_column", "date_column", "weight_column")
_TEXTS = WeakKeyDictionary[Tree, str]()
"""Every autosave holds all snapshots again, and they never change."""


@dataclass(frozen=True)
class Project:
    """The hashes are those of the data file, the test file and the training rows when the project was saved.

    `autosave_of` is the project file, if any, that an autosave stands in for.
    """

    tree: Tree
    source: Source
    sha256: str
    test_sha256: str = ""
    training_sha256: str = ""
    autosave_of: Path | None = None
    snapshots: frozendict[str, Tree] = frozendict()


def save_project(path: Path, project: Project) -> None:
    source, folder = project.source, path.resolve().parent
    check_destination(path, [source.path, source.test_path])
    columns = {key: getattr(source, key) for key in _ROW_COLUMNS}
    rows = {"split": source.row_split, "seed": source.seed, "training_sha256": project.training_sha256}
    entries = {
        "format": FORMAT,
        "version": VERSION,
        "data": {"path": _relative(source.path, folder), "sha256": project.sha256},
        "test_data": source.test_path and {"path": _relative(source.test_path, folder), "sha256": project.test_sha256},
        "import": _options_entry(source.options),
        "rows": _given(rows | columns),
        "autosave_of": project.autosave_of and _relative(project.autosave_of, folder),
    }
    head = document_text(_given(entries)).removesuffix("\n}\n")
    text = f'{head},\n "tree": {_nested(project.tree)}'
    if project.snapshots:
        text += f',\n "snapshots": [{", ".join(map(_snapshot_text, project.snapshots.items()))}]'
    # A file name that is not valid Unicode holds lone surrogates, which JSON can only carry as escapes.
    write_text(path, f"{text}\n}}\n".encode(errors="backslashreplace").decode())


def _nested(tree: Tree) -> str:
    return tree_to_json(tree).rstrip().replace("\n", "\n ")


def _snapshot_text(snapshot: tuple[str, Tree]) -> str:
    name, tree = snapshot
    if tree not in _TEXTS:
        _TEXTS[tree] = _nested(tree)
    return f'{{"name": {json.dumps(name, ensure_ascii=False)}, "tree": {_TEXTS[tree]}}}'


def _relative(path: Path, folder: Path) -> str:
    path = path.parent.resolve() / path.name
    return (Path(os.path.relpath(path, folder)) if path.drive == folder.drive else path).as_posix()


def _given(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value or type(value) is int}


def _options_entry(options: ImportOptions) -> dict[str, Any]:
    columns = {
        name: _given({"kind": choice.role, "levels": choice.levels, "missing": choice.missing})
        for name, choice in options.columns.items()
    }
    plain = {name: getattr(options, name) for name in ("decimal", "date_order", "missing", "merge_labels", "bins")}
    return _given(asdict(options.layout) | plain | {"n_bins": options.n_bins, "columns": columns})


def is_project(document: Field) -> bool:
    return "format" in document and document["format"].value == FORMAT


def load_project(path: Path) -> Project:
    with reading(path):
        return read_project(read_json(path), path.resolve().parent)


def read_project(document: Field, folder: Path) -> Project:
    document.require(is_project(document), "is not a PBC project")
    version = document["version"].whole()
    document.require(version <= VERSION, f"has format version {version}, from a newer PBC; please upgrade")

    def located(field: Field) -> Path:
        field.require(isinstance(field.value, str) and "\0" not in field.value, "must be a path")
        return Path(os.path.normpath(folder / field.value))

    tree, rows = read_tree(document["tree"]), document["rows"]
    source = Source(
        located(document["data"]["path"]),
        tree.target,
        rows["split"].one_of(ROW_SPLITS),
        document.optional("test_data", lambda field: located(field["path"]), None),
        rows["seed"].whole(),
        document.optional("import", _read_options, ImportOptions()),
        *(rows.optional(key, Field.text, None) for key in _ROW_COLUMNS),
    )
    return Project(
        tree,
        source,
        document["data"]["sha256"].text(),
        document.optional("test_data", lambda field: field["sha256"].text(), ""),
        rows.optional("training_sha256", Field.text, ""),
        document.optional("autosave_of", located, None),
        document.optional("snapshots", _read_snapshots, frozendict[str, Tree]()),
    )


def _read_snapshots(field: Field) -> frozendict[str, Tree]:
    snapshots = field.each(lambda entry: (entry["name"].text(), read_tree(entry["tree"])))
    field.require(len(dict(snapshots)) == len(snapshots), "names a snapshot twice")
    return frozendict(snapshots)


def _texts(entry: Field, key: str) -> tuple[str, ...]:
    return entry.optional(key, lambda field: field.each(Field.text), ())


def _read_options(entry: Field) -> ImportOptions:
    sheet, separator, encoding = (entry.optional(key, Field.text, None) for key in ("sheet", "separator", "encoding"))
    return ImportOptions(
        Layout(sheet, separator, encoding, entry.optional("header_row", Field.whole, None)),
        entry.optional("decimal", lambda field: field.one_of(DECIMAL_MARKS), None),
        entry.optional("date_order", lambda field: field.one_of(DATE_ORDERS), None),
        _texts(entry, "missing"),
        entry.optional("columns", _read_columns, frozendict[str, ColumnChoice]()),
        entry.optional("merge_labels", Field.flag, False),
        entry.optional("bins", lambda field: field.each(Field.number), ()),
        entry.optional("n_bins", Field.whole, None),
    )


def _read_columns(entry: Field) -> frozendict[str, ColumnChoice]:
    entry.require(isinstance(entry.value, dict), "must be a JSON object")
    columns = {}
    for name in entry.value:
        role = entry[name].optional("kind", lambda field: field.one_of(ROLES), None)
        columns[name] = ColumnChoice(role, _texts(entry[name], "levels"), _texts(entry[name], "missing"))
    return frozendict(columns)
