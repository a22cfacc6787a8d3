"""Reads a file as the import preview's present choices say. This runs in the background."""

from dataclasses import dataclass, replace

from learners.errors import InputError
from pbc_app.files.inspection import Inspection, inspect_sheet
from pbc_app.files.options import Layout
from pbc_app.files.sheets import Sheet, read_sheet
from pbc_app.files.source import Source
from pbc_app.files.survey import with_own_names


@dataclass(frozen=True)
class Preview:
    """`asked` is the layout that `sheet` was read for. `source` is without choices for columns that are gone."""

    asked: Layout
    sheet: Sheet
    source: Source
    found: Inspection

    @property
    def problem(self) -> str:
        return next(iter(self.found.problems), self.found.obstacle)


def make_preview(source: Source, earlier: Preview | None) -> Preview:
    layout = source.options.layout
    is_read = earlier is not None and layout in (
        earlier.asked,
        replace(earlier.asked, sheet=earlier.sheet.layout.sheet),
    )
    sheet = earlier.sheet if earlier and is_read else read_sheet(source.path, layout)
    if not sheet.columns:
        raise InputError("The table has no columns.")
    target = sheet.find(source.target) if source.target else None
    options = with_own_names(source.options, sheet)
    if source.target and not target:
        options = replace(options, bins=(), n_bins=None)
    return Preview(
        layout, sheet, replace(source, target=target, options=options), inspect_sheet(sheet, target, options)
    )
