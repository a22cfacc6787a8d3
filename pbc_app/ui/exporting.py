"""Turns a model into the content of an exported file. Qt is loaded only for what is drawn."""

from collections.abc import Sequence

from learners.errors import InputError
from learners.models import Model
from learners.tree import Tree
from pbc_app.files.exports.dot import dot_text
from pbc_app.files.exports.pmml import pmml_text
from pbc_app.files.exports.python import python_text
from pbc_app.files.exports.rule_text import rule_text
from pbc_app.files.exports.sql import sql_text
from pbc_app.ui.launch import start_qt
lazy from pbc_app.files.exports.report import Rows, paragraph, report_html
lazy from pbc_app.ui.tree_pictures import TreePicture

_WRITERS = {"rules": rule_text, "sql": sql_text, "python": python_text, "pmml": pmml_text}


def exported(model: Model, form: str, measured: Sequence[Rows] = (), notes: Sequence[str] = ()) -> bytes:
    """`form` is a key of FORMATS. `measured` and `notes` go into a report."""
    if form in _WRITERS:
        return _WRITERS[form](model).encode()
    if form == "html":
        return report_html(model, _inline_picture(model) if isinstance(model, Tree) else "", measured, notes).encode()
    if not isinstance(model, Tree):
        raise InputError(f"A rule list has no tree to draw as {form}. Choose one of {', '.join(_WRITERS)} or html.")
    if form == "dot":
        return dot_text(model).encode()
    picture = _picture(model)
    return {"svg": picture.svg, "png": picture.png, "pdf": picture.pdf}[form]()


def _picture(tree: Tree) -> TreePicture:
    start_qt(with_display=False)
    return TreePicture(tree)


def _inline_picture(tree: Tree) -> str:
    try:
        return _picture(tree).inline_svg()
    except InputError as error:
        return paragraph(f"The picture is left out. {error}")
