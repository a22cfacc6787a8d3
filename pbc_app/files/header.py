"""Finds the table among the titles, notes and totals that people put around it."""

import re
from collections.abc import Sequence
from statistics import median_low

from pbc_app.files.cells import MISSING_AMONG_NUMBERS
from pbc_app.files.dates import looks_like_date

type Row = Sequence[str]

_NUMBER = re.compile(r"[-+−(]?[$€£¥₹]?\s?-?[.,]?\d[\d.,'\s]*([eE][+-]?\d+)?\s?[-)%$€£]?")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)\b.{0,12}", re.IGNORECASE)
_ENOUGH_ROWS = 10


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or looks_like_date(cell)


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING_AMONG_NUMBERS and not _is_value(cell)


def _are_mostly_values(cells: Sequence[str]) -> bool:
    n_values = sum(map(_is_value, cells))
    return 2 * n_values > len(cells) or n_values > sum(map(_is_word, cells))


def _filled(row: Row) -> int:
    return sum(map(bool, row))


class Outline:
    """What a file's first rows show. Their later half is taken as a sample of the data."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._places = [place for place, row in enumerate(rows) if any(row)]
        sample = [rows[place] for place in self._places[len(self._places) // 2 :]]
        self._usual = median_low(map(_filled, sample))
        columns = {place: cells for place, cells in enumerate(zip(*sample, strict=True)) if any(cells)}
        self._valued = [place for place, cells in columns.items() if _are_mostly_values(cells)]
        self._worded = sorted(columns.keys() - self._valued)
        self._repeating = [p for p in self._worded if 2 * len(set(columns[p])) <= len(sample)]

    def find_header(self) -> tuple[int, bool]:
        """The position of the table's first row, and whether that row holds the names."""
        wide = [place for place in self._places if self._is_wide(self._rows[place])] or self._places
        first_data = next((place for place in wide if self.is_data(self._rows[place])), None)
        if first_data is None:
            n_columns = len(self._valued) + len(self._worded)
            full = [place for place in wide[:_ENOUGH_ROWS] if _filled(self._rows[place]) >= n_columns]
            first = next((place for place in full[:1] if not self._recurring(place, self._worded)), wide[0])
            return first, self._recurring(first, self._worded) <= 0.75 * len(self._worded)
        if above := [place for place in wide if place < first_data and self._has_names(self._rows[place])]:
            blank = max((p for p in range(above[-1]) if not any(self._rows[p])), default=-1)
            names = [place for place in above if place > blank]
            return max(names, key=lambda p: (not self._recurring(p, self._repeating), _filled(self._rows[p]))), True
        return wide[0], self._is_header_of_numbers(wide[0])

    def _is_wide(self, row: Row) -> bool:
        is_remark = row[0].startswith(("# ", "```", "sep=")) and _filled(row) < self._usual
        return 2 * _filled(row) > self._usual and not is_remark

    def is_data(self, row: Row) -> bool:
        cells = [row[place] for place in self._valued]
        is_setting = row[0].endswith(":") or _filled(row) <= 2 < self._usual
        return _are_mostly_values(cells) and not is_setting

    def _has_names(self, row: Row) -> bool:
        return any(_is_word(row[place]) or row[place].isalpha() for place in self._valued)

    def _recurring(self, position: int, columns: Sequence[int]) -> int:
        """In how many of the columns this row's cell comes again further down."""
        row = self._rows[position]
        below = [other for other in self._rows[position + 1 :] if other != row]
        return sum(bool(row[place]) and any(other[place] == row[place] for other in below) for place in columns)

    def _is_header_of_numbers(self, position: int) -> bool:
        """Names may be numbers too: years, wavelengths, or 0, 1, 2."""
        row = self._rows[position]
        names = [cell for cell in row if cell]
        if len(names) > 2 and names == [str(number) for number in range(len(names))]:
            return True
        if len(self._places) >= _ENOUGH_ROWS and self._repeating:
            below = self._rows[position + 1 :]
            return all(row[place] and all(other[place] != row[place] for other in below) for place in self._repeating)
        return len(set(names)) == len(names) and any(_is_word(row[place]) for place in self._valued)

    def is_units(self, position: int) -> bool:
        """Whether the row under the header holds units or descriptions."""
        if not self._valued or position not in self._places[:-2] or len(self._rows[position]) < 2:
            return False
        row = self._rows[position]
        cells = [row[place] for place in self._valued]
        if any(map(_is_value, cells)) or self._recurring(position, self._worded):
            return False
        words = [row[place] for place in self._worded if row[place]]
        if words and not self._repeating:
            return sum(map(_is_word, cells)) > 1
        return any(map(_is_word, cells)) or ("-" in cells and not words)

    def count_footer(self, last_rows: Sequence[Row]) -> int:
        """How many of the file's last rows are totals, notes or blank."""
        end = len(last_rows)
        while end > 1 and (not any(last_rows[end - 1]) or self._is_footer(last_rows[:end])):
            end -= 1
        return len(last_rows) - end

    def _is_footer(self, rows: Sequence[Row]) -> bool:
        *above, row = rows
        place, text = next((place, cell) for place, cell in enumerate(row) if cell)
        if not _is_word(text) or any(other[place] == text for other in above):
            return False
        if _TOTAL.fullmatch(text):
            return place in self._valued or not any(row[other] for other in self._worded if other != place)
        is_apart = any(not any(other) for other in above[-3:]) and all(_filled(other) < 2 for other in above[-1:])
        is_alone = _filled(row) == 1 < self._usual
        return is_alone and (is_apart or place in self._valued or text.startswith(("#", "```")))
