"""All that `pbc inspect` and the import preview show about a file."""

from dataclasses import dataclass, replace

from learners.errors import InputError
from learners.table import Attribute, Kind
from pbc_app.files.columns import TypedColumn, type_column
from pbc_app.files.options import ImportOptions
from pbc_app.files.progress import TYPED, report
from pbc_app.files.sheets import Sheet
from pbc_app.files.survey import count_values, survey
from pbc_app.files.tables import joined
from pbc_app.files.target import NeedsBins, read_target
from pbc_app.files.threads import in_threads


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    kind: Kind
    missing: int
    distinct: int
    ignored: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Inspection:
    """`problems` keep columns from being read. `obstacle` keeps a tree from being built for this target."""

    n_rows: int
    target: str
    columns: tuple[ColumnFacts, ...]
    notes: tuple[str, ...]
    problems: tuple[str, ...]
    obstacle: str
    can_merge: bool
    suggested_bins: tuple[float, ...]


def inspect_sheet(sheet: Sheet, target: str | None, options: ImportOptions) -> Inspection:
    found = survey(sheet, target, options)
    name, options = found.target, found.options
    notes, obstacle, bins = (*sheet.notes, *found.notes), "", tuple[float, ...]()
    classes = None
    try:
        classes = read_target(sheet, name, options)
        notes += classes.notes
        if not found.problems:
            notes = joined(sheet, found, classes).notes
    except InputError as error:
        obstacle, bins = str(error), error.suggested if isinstance(error, NeedsBins) else ()
    # The target is listed with the kind that its cells show, like any other column.
    try:
        shown = type_column(sheet, name, options)
    except InputError:
        shown = type_column(sheet, name, options, Attribute(name, "nominal"))
    columns = found.columns | {name: replace(shown, ignored="")}
    can_merge = any(column.look_alikes for column in (*found.used, shown))
    facts = []
    for found_facts in in_threads(lambda name: _facts(name, columns[name]), sheet.names):
        facts.append(found_facts)
        report("Counting values", TYPED + (1 - TYPED) * len(facts) / len(columns))
    return Inspection(len(sheet), name, tuple(facts), notes, found.problems, obstacle, can_merge, bins)


def _facts(name: str, column: TypedColumn) -> ColumnFacts:
    return ColumnFacts(name, column.attribute.kind, *count_values(column), column.ignored, column.attribute.levels)
