"""A tree or rule list as a Python module that needs only the standard library. Users' text enters through repr."""

from datetime import datetime

from learners.models import Model, header_of, used_attributes
from learners.spelling import date_text, number_text
from learners.table import Attribute
from pbc_app.files.cells import MISSING_AMONG_NUMBERS, MISSING_AMONG_WORDS, PADDING
from pbc_app.files.exports.regions import Region, merged_rules
from pbc_app.files.exports.rule_text import support
from pbc_app.files.exports.spellings import Meanings, meanings_of, parted_markers

_OPENING = f'''"""A classifier exported from PBC. Call predict with a dict that has a key for each column in use."""

import datetime
import re
import unicodedata


def _text(value):
    if value is None or type(value).__name__ in ("NAType", "NaTType") or value != value:
        return ""
    return unicodedata.normalize("NFC", str(value).strip({PADDING!r}))
'''
_NO_VALUE = f"""
_NO_VALUE = {sorted(MISSING_AMONG_NUMBERS)!r}
"""
_NUMBER = """

def _number(value, markers):
    text = _text(value)
    if text.lower() in _NO_VALUE or text in markers or float(text) in markers:
        return None
    return float(text)
"""
_DATE = """

def _date(value, markers):
    text = _text(value)
    if text.lower() in _NO_VALUE or text in markers:
        return None
    moment = datetime.datetime.fromisoformat(text)
    return (moment - (moment.utcoffset() or datetime.timedelta())).replace(tzinfo=None)
"""
_CATEGORY = rf"""

def _category(value, meanings):
    text = re.sub(r"^(-?(?:0|[1-9]\d*))\.0+$", r"\1", _text(value))
    if text.lower() in ("true", "false"):
        text = text.lower()
    if text in meanings:
        return meanings[text]
    return None if text.lower() in {sorted(MISSING_AMONG_WORDS)!r} else text
"""
_READERS = {"numeric": _NUMBER, "date": _DATE, "nominal": _CATEGORY, "ordered": _CATEGORY}


def python_text(model: Model) -> str:
    """The rules are flat, since Python limits indentation."""
    header, attributes, meanings = header_of(model), used_attributes(model), meanings_of(model)
    readers = dict.fromkeys(_READERS[attribute.kind] for attribute in attributes)
    lines = ["", "", "def predict(row: dict) -> str:", '    """The class of one row. None, NaN and "" are missing."""']
    lines += ["    x = {", *(f"        {a.name!r}: {_reading(a, meanings[a.name])}," for a in attributes), "    }"]
    *rules, last = merged_rules(model)
    for regions, leaf in rules:
        tests = [_condition(region, header.attribute(name)) for name, region in regions.items()]
        lines.append(f"    if ({'\n            and '.join(tests) or True}):")
        lines.append(f"        return {header.classes[leaf.label]!r}  # {support(leaf)}")
    lines.append(f"    return {header.classes[last.leaf.label]!r}  # {support(last.leaf)}\n")
    return "".join([_OPENING, "\n", _NO_VALUE, *readers, "\n".join(lines)])


def _reading(attribute: Attribute, meanings: Meanings) -> str:
    cell = f"row[{attribute.name!r}]"
    if attribute.has_categories:
        return f"_category({cell}, {meanings!r})"
    numbers, words = parted_markers(attribute)
    return f"_{'date' if attribute.kind == 'date' else 'number'}({cell}, {[*numbers, *words]!r})"


def _condition(region: Region, attribute: Attribute) -> str:
    value = f"x[{attribute.name!r}]"
    if not region.has_values:
        return f"{value} is None" if region.missing else "False"
    if attribute.has_categories:
        is_open = region.only is None
        listed = (*region.categories, *[None] * (region.missing != is_open))
        return f"{value} {'not in' if is_open else 'in'} {listed!r}"
    tests = [f"{value} {sign} {_cut(cut, attribute)}" for sign, cut in region.comparisons]
    if region.missing:
        return f"({value} is None or {' and '.join(tests) or True})"
    return " and ".join([f"{value} is not None", *tests])


def _cut(cut: float, attribute: Attribute) -> str:
    return repr(datetime.fromisoformat(date_text(cut))) if attribute.kind == "date" else number_text(cut)
