"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
import zipfile
import zlib
from functools import cache, partial
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.grid import Grid, choose_sheet, text_columns
from pbc_app.files.readers.workbook_size import check_workbook_size


def read_workbook(content: bytes, layout: Layout) -> Grid:
    try:
        if content.startswith(b"PK"):
            check_workbook_size(zipfile.ZipFile(io.BytesIO(content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}
        load = cache(partial(book.get_sheet_by_name, load_merged_cells=False))
        name, notes = choose_sheet(
            names, layout.sheet, lambda name: 0 if name in hidden else load(name).height * load(name).width, "sheet"
        )
        last_row, last_column = load(name).end or (0, 0)
        limits.WORKBOOK_CELLS.check((last_row + 1) * (last_column + 1))
        limits.COLUMNS.check(last_column + 1)
        columns, stored_numbers = text_columns(load(name).to_python(skip_empty_area=False), 0)
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, RuntimeError) as error:
        raise InputError(f"This is not a workbook, or a damaged one ({error}).") from None
    return Grid(columns, layout=Layout(name), sheets=names, stored_numbers=stored_numbers, notes=notes)
