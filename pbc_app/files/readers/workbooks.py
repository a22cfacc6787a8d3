"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
from functools import cache, partial, reduce
from typing import IO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from learners.errors import InputError
from pbc_app.files import limits
from pbc_app.files.options import Layout
from pbc_app.files.readers.grid import Grid, choose_sheet, text_columns

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_workbook(content: bytes, layout: Layout) -> Grid:
    try:
        if content.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(content)))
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
        columns, stored_numbers = text_columns(load(name).to_python(skip_empty_area=False), 0)
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, RuntimeError) as error:
        raise InputError(f"This is not a workbook, or a damaged one ({error}).") from None
    return Grid(columns, layout=Layout(name), sheets=names, stored_numbers=stored_numbers, notes=notes)


def _check_size(archive: zipfile.ZipFile) -> None:
    limits.UNPACKED_BYTES.check(sum(entry.file_size for entry in archive.infolist()), "The workbook")
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with archive.open(name) as sheet:
                _check_extent(sheet)


def _check_extent(sheet: IO[bytes]) -> None:
    """The reader takes memory for the whole rectangle, so one stray cell in a far corner would exhaust it."""
    n_rows = n_columns = 0
    rest = b""
    while block := sheet.read(1 << 22):
        if places := _FILLED_CELL.findall(rest + block):
            letters, rows = map(set, zip(*places, strict=True))
            n_rows = max(n_rows, *map(int, rows))
            n_columns = max(n_columns, *(reduce(lambda n, c: n * 26 + c - ord("@"), name, 0) for name in letters))
            limits.WORKBOOK_CELLS.check(n_rows * n_columns, f"A sheet of {n_rows:,} rows by {n_columns:,} columns")
        rest = block[-200:]
