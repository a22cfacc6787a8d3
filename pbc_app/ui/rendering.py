"""The Circle Segments picture as a PNG, without a window."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QTransform

from learners.errors import InputError
from learners.table import Table
from pbc_app.model.circle import Picture
from pbc_app.model.colours import Colour, class_colours, colours_of
from pbc_app.model.segments import NodeData, Segment, SortedTable
from pbc_app.model.workspace import Workspace
from pbc_app.ui.theme import CANVAS, ON_CANVAS
from pbc_app.ui.widgets.circle_marks import CircleMarks, name_margins

_WIDEST_ENTRY = 240
_EXPORTED_PIXELS = 1000


def circle_png(table: Table, diameter: int) -> bytes:
    data = NodeData(SortedTable(table, seed=0), table.all_rows())
    segments = [data.segment(attribute.name) for attribute in table.attributes]
    return _segments_png(table, data, segments, class_colours(len(table.classes)), diameter)


def view_png(workspace: Workspace) -> Callable[[], bytes]:
    """Draws the data view as it is now, when called from any thread."""
    shown = workspace.table, workspace.data, workspace.segments, colours_of(workspace.tree)
    return partial(_segments_png, *shown, _EXPORTED_PIXELS)


def _segments_png(table: Table, data: NodeData, segments: list[Segment], colours: list[Colour], diameter: int) -> bytes:
    """The circle, `diameter` pixels wide, with the attributes' names around it and a legend beside it."""
    if not segments:
        raise InputError("No training row reaches the selected node, so there is nothing to draw.")
    names = [segment.attribute.name for segment in segments]
    picture = Picture(segments, data.whole.labels, colours, diameter)
    metrics = QFontMetrics(QFont())
    margins, pitch = name_margins(names, metrics).toSize(), metrics.height() + 4
    entries = [f"{name} ({count:,})" for name, count in zip(table.classes, table.class_counts(data.rows), strict=True)]
    legend_width = min(max(map(metrics.horizontalAdvance, entries)), _WIDEST_ENTRY) + 2 * pitch
    left, top = margins.width(), margins.height()
    height = max(diameter + 2 * top, (len(entries) + 1) * pitch)
    image = QImage(diameter + 2 * left + legend_width, height, QImage.Format.Format_RGB32)
    image.fill(CANVAS)
    with QPainter(image) as painter:
        painter.drawImage(left, top, QImage(picture.image.data, diameter, diameter, QImage.Format.Format_RGBA8888))
        for line, (entry, colour) in enumerate(zip(entries, colours, strict=True)):
            box = QRectF(diameter + 2 * left, (line + 0.5) * pitch, legend_width, pitch)
            painter.fillRect(QRectF(box.left(), math.floor(box.center().y()) - 6, 12, 12), QColor(*colour))
            painter.setPen(ON_CANVAS)
            text = metrics.elidedText(entry, Qt.TextElideMode.ElideMiddle, _WIDEST_ENTRY)
            painter.drawText(box.adjusted(pitch, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        radius = diameter / 2
        marks = CircleMarks(painter, picture, QTransform(radius, 0, 0, radius, left + radius, top + radius))
        marks.names()
        marks.borders()
        marks.stretch_names()
    return png_bytes(image)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
