"""How large an input may be. Each limit is checked before the memory for it is taken."""

from dataclasses import dataclass

from learners.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str

    def check(self, count: int, subject: str = "The table") -> None:
        if count > self.most:
            raise InputError(f"{subject} is past the limit of {self.most:,} {self.unit}.")


ROWS = Limit(10_000_000, "rows")
COLUMNS = Limit(10_000, "columns")
CELLS = Limit(250_000_000, "cells")
LINE = Limit(10_000_000, "characters")
WORKBOOK_CELLS = Limit(30_000_000, "cells in a sheet")
UNPACKED_BYTES = Limit(2_000_000_000, "bytes unpacked")
STREAMED_BYTES = Limit(8_000_000_000, "bytes of text")
CLASSES = Limit(256, "classes")
CATEGORIES = Limit(10_000, "categories")
NODES = Limit(1_000_000, "nodes")
TREE_BYTES = Limit(200_000_000, "bytes for a tree or project")


def check_shape(n_rows: int, n_columns: int) -> None:
    ROWS.check(n_rows)
    COLUMNS.check(n_columns)
    CELLS.check(n_rows * n_columns)
