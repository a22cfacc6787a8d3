"""Decides what kind of values a column of text holds. Every reader's cells pass through here."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from learners.arrays import Floats
from learners.errors import InputError
from learners.frames import Column, natural_order
from learners.spelling import spell
from learners.table import Attribute, Kind
from pbc_app.files import dates, limits, numbers
from pbc_app.files.cells import (
    MISSING_AMONG_NUMBERS,
    MISSING_AMONG_WORDS,
    count_present,
    only_where,
    tidied,
    trimmed,
    without,
)
from pbc_app.files.labels import are_answers, look_alikes, merges_text
from pbc_app.files.options import DecimalMark, ImportOptions
from pbc_app.files.readers.grid import Cells
from pbc_app.files.sheets import Sheet

_STRAY_SHARE = 0.1
_FEW_LEVELS = 10
_SAMPLED_CELLS = 200


@dataclass(frozen=True)
class TypedColumn:
    """`values` are floats, timestamps or text. `ignored` says why it is not offered for splitting, if so.

    `look_alikes` are the merges on offer.
    """

    attribute: Attribute
    values: Column
    notes: tuple[str, ...] = ()
    ignored: str = ""
    look_alikes: frozendict[str, str] = frozendict()


def type_column(
    sheet: Sheet, name: str, options: ImportOptions, like: Attribute | None = None, known: Collection[str] = ()
) -> TypedColumn:
    """Reads a column as a tree's attribute `like`, or as the user or the file say, or as what its cells show.

    `known` are the categories that the tree has met.
    """
    choice = options.column(name)
    stated = choice if choice.role not in (None, "ignored") else sheet.declared.get(name, choice)
    kind = like.kind if like else None if stated.role == "ignored" else stated.role
    attribute = like or Attribute(name, levels=tuple(map(spell, stated.levels)) if kind == "ordered" else ())
    return ColumnReader(sheet, name, options, with_markers(attribute, name, options), known).read(kind)


def with_markers(attribute: Attribute, name: str, options: ImportOptions) -> Attribute:
    markers = (*map(spell, attribute.missing_values), *options.missing, *options.column(name).missing)
    return replace(attribute, missing_values=tuple(dict.fromkeys(markers)))


@dataclass(frozen=True)
class Strays:
    """The words among a column's numbers or dates. `first` says where one is, and what it is not."""

    count: int = 0
    n_present: int = 0
    first: str = ""

    def __add__(self, later: Strays) -> Strays:
        return Strays(self.count + later.count, self.n_present + later.n_present, self.first or later.first)

    @property
    def are_few(self) -> bool:
        return self.count <= max(_STRAY_SHARE * self.n_present, self.n_present - self.count > 1)

    @property
    def _fault(self) -> str:
        return self.first + (f", nor are {self.count - 1:,} more" if self.count > 1 else "")

    def require_few(self) -> None:
        if not self.are_few:
            raise InputError(f"{self._fault}. Correct it, or name it as a marker with --missing.")

    def note(self, are_missing: bool) -> str:
        return f"{self._fault}. {'Read as missing' if are_missing else 'The column is read as categories'}."


class ColumnReader:
    def __init__(
        self, sheet: Sheet, name: str, options: ImportOptions, attribute: Attribute, known: Collection[str]
    ) -> None:
        self._sheet, self._name, self._options = sheet, name, options
        self._attribute, self._known = attribute, known
        self._notes: list[str] = []

    def _unmarked(self, cells: Cells) -> Cells:
        markers = self._attribute.missing_values
        return without(tidied(cells), map(str, markers), any_case=False) if markers else cells

    def _present_among(self, cells: Cells) -> Cells:
        return without(trimmed(self._unmarked(cells)), MISSING_AMONG_NUMBERS)

    @cached_property
    def cells(self) -> Cells:
        """With null for the user's markers."""
        return self._sheet.columns.changed(self._name, self._unmarked)

    @cached_property
    def present(self) -> Cells:
        """The cells, with null for what is missing among numbers or dates."""
        return self._sheet.columns.changed(self._name, self._present_among)

    def words(self) -> tuple[Column, Counter[str]]:
        """The cells as categories, and how often each comes. Past the limit, the rest are not counted."""
        coded = self._sheet.columns.coded(self._name)
        texts = without(tidied(self._unmarked(coded.dictionary)), MISSING_AMONG_WORDS - set(self._known))
        merged = pc.dictionary_encode(texts)
        codes = merged.indices.take(coded.indices).fill_null(-1).to_numpy()
        labels = merged.dictionary[: limits.CATEGORIES.most + 1].to_pylist()
        tally = Counter(dict(zip(labels, np.bincount(codes + 1)[1:].tolist(), strict=False)))
        if len(labels) > limits.CATEGORIES.most:
            return texts.take(coded.indices).to_pandas().rename(self._attribute.name), tally
        return pd.Series(pd.Categorical.from_codes(codes, labels, validate=False), name=self._attribute.name), tally

    def read(self, kind: Kind | None) -> TypedColumn:
        if kind in ("nominal", "ordered"):
            return self._categories(kind)
        if kind != "date" and (column := self._plain_column(kind)) is not None:
            return column
        present = self.present
        if kind is None and not count_present(present) and count_present(without(self.cells, MISSING_AMONG_WORDS)):
            return self._categories("nominal")
        shown = kind or self._kind_shown(present)
        if shown == "nominal":
            return self._categories("nominal")
        values = self._dates(present) if shown == "date" else self._numbers(present)
        strays = self._strays(values, shown)
        if not strays.count or self._allows_strays(strays, values, is_stated=bool(kind)):
            return self._values(shown, values)
        return self._categories("nominal")

    def _plain_column(self, kind: Kind | None) -> TypedColumn | None:
        """The quick way, for numbers as a program writes them."""
        head = self._sheet.columns.head(self._name)[:_SAMPLED_CELLS]
        floats = self._sheet.columns.numbers(self._name)
        if floats is not None and not np.isnan(floats).all():
            is_plain = self.plain_numbers(self._present_among(head)) is not None
            return self._floats(floats) if is_plain else None
        if numbers.plain_numbers(self._unmarked(head)) is None or (plain := self.plain_numbers(self.cells)) is None:
            return None
        is_code = kind is None and numbers.are_codes(self.cells)
        return self._categories("nominal") if is_code else self._values("numeric", plain)

    def _kind_shown(self, present: Cells) -> Kind:
        filled = present.drop_null()
        sample = filled.take(np.arange(0, len(filled), len(filled) // _SAMPLED_CELLS + 1))
        if 2 * sum(map(dates.looks_like_date, sample.to_pylist())) > len(sample):
            return "date"
        sample = numbers.bare(sample)
        n_numbers = count_present(numbers.read_numbers(sample, numbers.decimal_shown(sample) or "."))
        return "numeric" if 2 * n_numbers >= len(sample) and not numbers.are_codes(filled) else "nominal"

    def _strays(self, values: Cells, kind: Kind) -> Strays:
        positions = np.flatnonzero(pc.and_(self.present.is_valid(), values.is_null()))
        noun = "date" if kind == "date" else "number"
        first = f"{self._sheet.place(self._name, int(positions[0]))} is not a {noun}" if len(positions) else ""
        return Strays(len(positions), count_present(self.present), first)

    def _allows_strays(self, strays: Strays, values: Cells, is_stated: bool) -> bool:
        """A few words among numbers or dates are missing values. More of them make the column one of categories."""
        if is_stated:
            strays.require_few()
        # Such as 0, 1, 2 and "3+", where the word is a level like the others.
        is_level = pc.count_distinct(values).as_py() <= _FEW_LEVELS and strays.count > 2 and not is_stated
        is_allowed = strays.are_few and not is_level
        self._notes.append(strays.note(is_allowed))
        return is_allowed

    def _bare(self, cells: Cells) -> Cells:
        return numbers.bare(cells)

    def plain_numbers(self, cells: Cells) -> Cells | None:
        plain = numbers.plain_numbers(cells)
        if plain is None or self._name in self._sheet.stored_numbers:
            return plain
        if self._options.decimal:
            return plain if self._options.decimal == "." else None
        is_clear = numbers.has_clear_points(cells[:_SAMPLED_CELLS])
        return plain if is_clear and (self._sheet.layout.separator == "," or self._sheet.decimal != ",") else None

    def _numbers(self, present: Cells) -> Cells:
        if (plain := self.plain_numbers(present)) is not None:
            return plain
        cells = self._bare(present)
        return numbers.read_numbers(cells, self._decimal(cells))

    def _decimal(self, cells: Cells) -> DecimalMark:
        if self._name in self._sheet.stored_numbers:
            return "."
        if mark := self._options.decimal or numbers.decimal_shown(cells) or self._sheet.decimal:
            return mark
        if (position := numbers.first_ambiguous(cells)) is not None:
            doubt = f"{self._sheet.place(self._name, position)} may hold decimals or thousands"
            if "," in cells[position].as_py():
                raise InputError(f"{doubt}. Choose the decimal mark (--decimal).")
            if self._sheet.layout.separator == ";":
                self._notes.append(f"{doubt}. Read as decimals (--decimal).")
        return "."

    def _dates(self, present: Cells) -> Cells:
        if dates.are_iso(present):
            return dates.read_dates(present, "dmy")
        order = self._options.date_order or dates.order_shown(present) or self._sheet.date_order
        if order is None and (position := dates.first_ambiguous_date(present)) is not None:
            raise InputError(
                f"{self._sheet.place(self._name, position)} may have the day or the month first. "
                "Choose the order (--date-order dmy or mdy)."
            )
        return dates.read_dates(present, order or "dmy")

    def _values(self, kind: Kind, values: Cells) -> TypedColumn:
        if kind != "date":
            return self._floats(values.to_numpy(zero_copy_only=False))
        attribute = replace(self._attribute, kind=kind)
        if days := [text for text in map(str, attribute.missing_values) if dates.is_iso(text)]:
            marked = dates.read_dates(pa.array(days), "dmy").drop_null()
            values = only_where(pc.invert(pc.is_in(values, marked)), values)
        return TypedColumn(attribute, values.to_pandas().rename(attribute.name), tuple(self._notes))

    def _floats(self, floats: Floats) -> TypedColumn:
        attribute = replace(self._attribute, kind="numeric")
        if attribute.missing_values:
            texts = pa.array(attribute.missing_values)
            marked = numbers.read_numbers(texts, numbers.decimal_shown(texts) or ".").to_pylist()
            floats = np.where(np.isin(floats, [number for number in marked if number is not None]), np.nan, floats)
            markers = [
                n if n is not None and np.isfinite(n) else t for n, t in zip(marked, texts.to_pylist(), strict=True)
            ]
            attribute = replace(attribute, missing_values=tuple(dict.fromkeys(markers)))
        return TypedColumn(attribute, pd.Series(floats, name=attribute.name, copy=False), tuple(self._notes))

    def _categories(self, kind: Kind) -> TypedColumn:
        values, tally = self.words()
        attribute, notes, merges = self.merged(kind, tally)
        return TypedColumn(attribute, values, notes, look_alikes=frozendict(merges))

    def merged(self, kind: Kind, tally: Counter[str]) -> tuple[Attribute, tuple[str, ...], dict[str, str]]:
        """The attribute with the aliases and levels that its labels call for, notes, and the merges on offer."""
        attribute = replace(self._attribute, kind=kind)
        if len(tally) > limits.CATEGORIES.most:
            return attribute, tuple(self._notes), {}
        labels = [label for label, _ in tally.most_common() if spell(label) not in attribute.aliases]
        merges = look_alikes(labels, {*self._known, *attribute.levels})
        if merges and (self._options.merge_labels or are_answers(labels)):
            self._notes.append(f"Column {self._name!r}: merged {merges_text(merges, 'into')}.")
            attribute, merges = replace(attribute, aliases=frozendict({**attribute.aliases, **merges})), {}
        elif merges:
            self._notes.append(
                f"Column {self._name!r}: {merges_text(merges, 'and')} differ only in case or a full stop, "
                "and are kept apart (--merge-labels)."
            )
        if kind == "ordered":
            unlisted = natural_order({spell(label) for label in labels} - {*attribute.levels, *attribute.aliases})
            if unlisted and attribute.levels and not self._known:
                self._notes.append(f"Column {self._name!r}: {unlisted[0]!r} is not in the order given, and comes last.")
            if not self._known:
                attribute = replace(attribute, levels=(*attribute.levels, *unlisted))
        return attribute, tuple(self._notes), merges
