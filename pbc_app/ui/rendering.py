"""The picture of the rows as a PNG, without a window."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QTransform

from learners.errors import InputError
from learners.table import Table
from pbc_app.model.colours import Colour, class_colours, colours_of
from pbc_app.model.picture import Picture
from pbc_app.model.segments import NodeData, SortedTable
from pbc_app.model.shapes import Bars, Circle, Shape
from pbc_app.model.workspace import Workspace
from pbc_app.ui.theme import CANVAS, ON_CANVAS
from pbc_app.ui.widgets.data_marks import DataMarks
from pbc_app.ui.widgets.segment_names import name_margins, paint_names

_WIDEST_ENTRY = 240
_EXPORTED_PIXELS = 1000
_QUICK_PACKING = 70
"""For a PNG, Qt's "quality" only trades size for time."""


def circle_png(table: Table, diameter: int) -> bytes:
    data, names = NodeData(SortedTable(table, seed=0), table.all_rows()), [a.name for a in table.attributes]
    return _png(data, names, class_colours(len(table.classes)), Circle(diameter, len(names)))


def view_png(workspace: Workspace) -> Callable[[], bytes]:
    """Draws the data view as it is now, when called from any thread."""
    names, viewing = workspace.shown, workspace.viewing
    pitch = max(20, min(_EXPORTED_PIXELS // max(len(names), 1), 80))
    shape = Bars(_EXPORTED_PIXELS, len(names), pitch) if viewing.as_bars else Circle(_EXPORTED_PIXELS, len(names))
    return partial(_png, workspace.data, names, colours_of(workspace.tree), shape, viewing.highlighted)


def _png(
    data: NodeData, names: list[str], colours: list[Colour], shape: Shape, highlighted: int | None = None
) -> bytes:
    """The picture with the attributes' names, and a legend beside it."""
    if not names:
        raise InputError("The data view is empty, so there is nothing to draw.")
    picture, metrics = Picture(data.segments(names), colours, shape, highlighted), QFontMetrics(QFont())
    margins, pitch = name_margins(names, metrics).toSize(), metrics.height() + 4
    entries = [f"{name} ({count:,})" for name, count in zip(data.whole.table.classes, data.class_counts, strict=True)]
    legend_width = min(max(map(metrics.horizontalAdvance, entries)), _WIDEST_ENTRY) + 2 * pitch
    left = margins.width()
    top, right = (margins.height(), left) if isinstance(shape, Circle) else (pitch // 2, pitch)
    height = max(shape.height + 2 * top, (len(entries) + 1) * pitch)
    image = QImage(left + shape.width + right + legend_width, height, QImage.Format.Format_RGB32)
    image.fill(CANVAS)
    with QPainter(image) as painter:
        pixels = QImage(picture.image.data, shape.width, shape.height, QImage.Format.Format_RGBA8888)
        painter.drawImage(left, top, pixels)
        for line, (entry, colour) in enumerate(zip(entries, colours, strict=True)):
            box = QRectF(image.width() - legend_width, (line + 0.5) * pitch, legend_width, pitch)
            painter.fillRect(QRectF(box.left(), math.floor(box.center().y()) - 6, 12, 12), QColor(*colour))
            painter.setPen(ON_CANVAS)
            text = metrics.elidedText(entry, Qt.TextElideMode.ElideMiddle, _WIDEST_ENTRY)
            painter.drawText(box.adjusted(pitch, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        across, down = shape.width / 2, shape.height / 2
        to_image = QTransform(across, 0, 0, down, left + across, top + down)
        marks = DataMarks(painter, picture, to_image)
        marks.borders()
        marks.stretch_names()
        paint_names(painter, picture, to_image, None, left)
    return png_bytes(image)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG", _QUICK_PACKING)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
