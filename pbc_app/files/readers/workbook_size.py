"""Measures a zipped workbook before it is read.

The reader takes memory for a sheet's whole rectangle, so one stray cell in a far corner would end the process.
"""

import re
from functools import reduce
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from pbc_app.files import limits

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def check_workbook_size(archive: ZipFile) -> None:
    limits.UNPACKED_BYTES.check(sum(entry.file_size for entry in archive.infolist()), "The workbook")
    for name in archive.namelist():
        if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            with archive.open(name) as part:
                (_check_opendocument if name == "content.xml" else _check_excel)(part)


def _check_extent(n_rows: int, n_columns: int) -> None:
    limits.WORKBOOK_CELLS.check(n_rows * n_columns, f"A sheet of {n_rows:,} rows by {n_columns:,} columns")


def _check_excel(sheet: IO[bytes]) -> None:
    n_rows = n_columns = 0
    rest = b""
    while block := sheet.read(1 << 22):
        if places := _FILLED_CELL.findall(rest + block):
            letters, rows = map(set, zip(*places, strict=True))
            n_rows = max(n_rows, *map(int, rows))
            n_columns = max(n_columns, *(reduce(lambda n, c: n * 26 + c - ord("@"), name, 0) for name in letters))
            _check_extent(n_rows, n_columns)
        rest = block[-200:]


def _check_opendocument(content: IO[bytes]) -> None:
    row = column = n_columns = 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, n_columns
        repeats = attributes.get("table:number-rows-repeated") or attributes.get("table:number-columns-repeated", "")
        step = int(repeats) if repeats.isdecimal() else 1
        if tag == "table:table":
            row = n_columns = 0
        elif tag == "table:table-row":
            row, column = row + step, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            column += step
            if "office:value-type" in attributes:
                n_columns = max(n_columns, column)
                _check_extent(row, n_columns)

    parser = expat.ParserCreate()
    parser.StartElementHandler = enter
    parser.ParseFile(content)
