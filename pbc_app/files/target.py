"""Reads the column that holds the classes."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from learners.arrays import Flags, Floats, Ints
from learners.errors import InputError
from learners.frames import read_labels
from learners.spelling import count_text, number_text, short_cut
from learners.table import Attribute
from learners.tree import Node, Tree
from pbc_app.files import limits, numbers
from pbc_app.files.cells import MISSING_AMONG_NUMBERS, count_present, trimmed, without
from pbc_app.files.columns import TypedColumn, type_column
from pbc_app.files.options import ImportOptions
from pbc_app.files.sheets import Sheet

_FEW_CLASSES = 20
_MOST_NUMBERED_CLASSES = 50


class NeedsBins(InputError):
    """The target is a measurement. `suggested` cuts it into four classes of about equal size."""

    def __init__(self, name: str, values: Floats) -> None:
        super().__init__(
            f"The target {name!r} is a number with {len(np.unique(values)):,} different values. Cut it into classes "
            "(--bins 4, or --bins-at with your own borders), or choose another --target."
        )
        self.suggested = equal_bins(values, 4)


@dataclass(frozen=True)
class Target:
    """`header` is a bare tree with the classes, bins and aliases by which the column was read."""

    column: TypedColumn
    header: Tree
    labels: Ints
    has_class: Flags
    notes: tuple[str, ...]


def read_target(sheet: Sheet, name: str, options: ImportOptions, tree: Tree | None = None) -> Target:
    """With `tree`, its classes come first and keep their places."""
    header = tree or Tree(Node(0, (0,)), name, (), ())
    if header.target_bins or (tree is None and (options.bins or options.n_bins)):
        column = type_column(sheet, name, options, Attribute(header.target))
        if tree is None:
            bins = options.bins or equal_bins(column.values.to_numpy(), options.n_bins or 0)
            if not bins:
                raise InputError(f"The target {name!r} has too few different values to be cut into classes.")
            header = replace(header, classes=_bin_names(bins), target_bins=bins)
    else:
        column = _class_column(sheet, name, options, header)
        header = replace(header, target_aliases=column.attribute.aliases)
    classes, labels, has_class = read_labels(column.values, header)
    if not has_class.any():
        raise InputError(f"No row has a value for the target {name!r}.")
    limits.CLASSES.check(len(classes), f"The target {name!r}")
    notes = list(column.notes)
    if n_without := int((~has_class).sum()):
        notes.append(f"Left out: {count_text(n_without, 'row')} without a value for {name!r}.")
    if tree and (unseen := classes[len(tree.classes) :]):
        rows = count_text(int((labels >= len(tree.classes)).sum()), "row has", "rows have")
        notes.append(f"{rows} a class that the tree does not know, such as {unseen[0]!r}.")
    return Target(column, replace(header, classes=classes), labels, has_class, tuple(notes))


def _class_column(sheet: Sheet, name: str, options: ImportOptions, header: Tree) -> TypedColumn:
    distinct = trimmed(sheet.columns.distinct(name))
    present = without(distinct, MISSING_AMONG_NUMBERS)
    as_numbers = numbers.read_numbers(numbers.bare(present), numbers.decimal_shown(present) or ".")
    n_numbers, n_present = count_present(as_numbers), count_present(present)
    is_stated = (options.column(name).role or sheet.declared.get(name, options.column(name)).role) is not None
    if n_numbers > max(_FEW_CLASSES, 0.9 * n_present) and not header.classes and not is_stated:
        values = type_column(sheet, name, options, Attribute(name)).values.dropna().to_numpy()
        if n_numbers > min(_MOST_NUMBERED_CLASSES, len(values) / 5) or (values % 1).any():
            raise NeedsBins(name, values)
    if n_present > 4 * limits.CLASSES.most:  # Merging spellings cannot bring so many below the limit.
        limits.CLASSES.check(n_present, f"The target {name!r}")
    markers: list[str] = []
    if n_numbers == n_present > 0:
        markers = [text for text in distinct.filter(present.is_null()).to_pylist() if text not in header.classes]
    like = Attribute(header.target, "nominal", missing_values=tuple(markers), aliases=header.target_aliases)
    # A tree lists all of its classes, so a new one that looks like one of them can only be that one.
    options = replace(options, merge_labels=options.merge_labels or bool(header.classes))
    column = type_column(sheet, name, options, like, header.classes)
    if n_numbers == n_present and "," in "".join(present.drop_null().to_pylist()) and sheet.decimal == ",":
        values = pc.replace_substring(pa.array(column.values.astype("str")), ",", ".").to_pandas().rename(header.target)
        return replace(column, values=values)
    return column


def equal_bins(values: Floats, n_classes: int) -> tuple[float, ...]:
    """Short borders that part the values into classes of about equal size."""
    limits.CLASSES.check(n_classes, "--bins")
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    if len(distinct) < 2:
        return ()
    below = np.cumsum(counts)[:-1] / counts.sum()
    gaps = {int(np.abs(below - part / n_classes).argmin()) for part in range(1, n_classes)}
    return tuple(short_cut(float(distinct[gap]), float(distinct[gap + 1])) for gap in sorted(gaps))


def _bin_names(bins: tuple[float, ...]) -> tuple[str, ...]:
    borders = list(map(number_text, bins))
    return f"up to {borders[0]}", *(f"over {a} to {b}" for a, b in pairwise(borders)), f"over {borders[-1]}"
