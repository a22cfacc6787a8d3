"""The whole tree as SVG, PNG or PDF: the window's cards, always dark on white, with a key and footnotes."""

import math
import re

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QImage, QPageSize, QPaintDevice, QPainter, QPalette, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from learners.errors import InputError
from learners.tree import Node, Tree
from pbc_app.files.exports.rule_text import reading_lines
from pbc_app.files.limits import Limit
from pbc_app.ui.print_layout import PrintLayout, number_tag
from pbc_app.ui.rendering import png_bytes
from pbc_app.ui.theme import class_qcolours
from pbc_app.ui.widgets.tree_painter import TreePainter, card_at, one_line

_NODES = Limit(10_000, "nodes for a picture; DOT and rules have no such limit")
_MARGIN, _LINE = 20, 20
_LONGEST_PNG_SIDE, _MOST_PIXELS = 32_000, 100_000_000
_LONGEST_PDF_SIDE = 14_400
_DOTS_PER_INCH = 96
_SMALLEST_LEGIBLE_SCALE = 0.6
_PAPER, _INK, _FAINT_INK, _HIGHLIGHT = map(QColor, ("white", "#1d2127", "#5c6470", "#ffe08a"))


class TreePicture:
    def __init__(self, tree: Tree) -> None:
        _NODES.check(tree.root.n_nodes, "The tree")
        self._tree, self._font = tree, QFont()
        self._font.setPixelSize(12)
        self._plan = plan = PrintLayout(tree, self._font)
        self._captions = [one_line(line) for line in (f"Predicts {tree.target}", *reading_lines(tree))]
        noted = sorted(plan.footnotes, key=lambda index: plan.layout.nodes[index].id or 0)
        self._footnotes = [one_line(line) for index in noted for line in plan.footnotes[index]]
        texts = (*self._captions, *tree.classes, *self._footnotes)
        self._width = max(plan.width, *(plan.width_of(text) + _LINE for text in texts))
        self._swatches = self._legend_places()
        self._top = self._swatches[-1].y() + 2 * _LINE
        height = self._top + plan.height + (len(self._footnotes) + bool(self._footnotes)) * _LINE
        self._size = QSizeF(math.ceil(self._width) + 2 * _MARGIN, math.ceil(height) + 2 * _MARGIN)

    def _legend_places(self) -> list[QPointF]:
        places, x, y = [], 0.0, len(self._captions) * _LINE
        for name in self._tree.classes:
            width = self._plan.width_of(name) + _LINE
            if x + width > self._width:
                x, y = 0, y + _LINE
            places.append(QPointF(x, y))
            x += width + _LINE / 2
        return places

    def _draw(self, device: QPaintDevice, scale: float = 1) -> None:
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.fillRect(QRectF(QPointF(), self._size), _PAPER)
            painter.translate(_MARGIN, _MARGIN)
            painter.setFont(self._font)
            painter.setPen(_INK)
            for top, lines in ((0, self._captions), (self._top + self._plan.height + _LINE, self._footnotes)):
                for line, text in enumerate(lines):
                    painter.drawText(QPointF(0, top + line * _LINE + 11), text)
            classes = self._tree.classes
            for name, colour, place in zip(classes, class_qcolours(self._tree), self._swatches, strict=True):
                painter.fillRect(QRectF(place, QSizeF(12, 12)), colour)
                painter.drawText(place + QPointF(17, 11), one_line(name))
            painter.translate(0, self._top)
            self._draw_nodes(painter)

    def _draw_nodes(self, painter: QPainter) -> None:
        palette, layout, sizes = QPalette(), self._plan.layout, self._plan.sizes
        palette.setColor(QPalette.ColorRole.Base, _PAPER)
        palette.setColor(QPalette.ColorRole.Text, _INK)
        artists = {size: TreePainter(painter, palette, self._tree, layout, size) for size in set(sizes)}
        for index in range(1, len(layout.nodes)):
            artists[sizes[layout.parents[index]]].edge(index)
        for index, node in enumerate(layout.nodes):
            artists[sizes[index]].card(index, is_selected=False, is_collapsed=False, is_marked=False)
            self._draw_number(painter, node, card_at(layout, index, sizes[index]), index in self._plan.footnotes)

    def _draw_number(self, painter: QPainter, node: Node, card: QRectF, has_footnote: bool) -> None:
        width = self._plan.width_of(number_tag(node)) + 4
        box = QRectF(card.right() - width - 5, card.top() + 32, width, 14)
        if has_footnote:
            painter.fillRect(box, _HIGHLIGHT)
        painter.setFont(self._font)
        painter.setPen(_INK if has_footnote else _FAINT_INK)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, number_tag(node))

    def inline_svg(self) -> str:
        """For a web page, where it shrinks to the page's width for as long as it can be read."""
        least = _SMALLEST_LEGIBLE_SCALE * self._size.width()
        return f'<svg style="min-width: {least:.0f}px"' + self.svg().decode().partition("<svg")[2]

    def svg(self) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(_DOTS_PER_INCH)
        generator.setSize(self._size.toSize())
        generator.setViewBox(QRectF(QPointF(), self._size))
        generator.setTitle(self._captions[0])
        self._draw(generator)
        # Qt's names, such as "Sans Serif", mean nothing to a browser. Quotation marks in text are escaped.
        family = re.sub(r"[^\w -]", "", QFontInfo(self._font).family())
        families = f"font-family=\"'{family}', sans-serif\"".encode()
        return re.sub(rb'font-family="[^"]*"', families, bytes(buffer.data().data()))

    def png(self) -> bytes:
        width, height = self._size.width(), self._size.height()
        scale = min(2, _LONGEST_PNG_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
        if scale < _SMALLEST_LEGIBLE_SCALE:
            raise InputError(
                f"The tree needs {width:,.0f} × {height:,.0f} pixels, too many for a PNG. Choose SVG or PDF."
            )
        image = QImage((self._size * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(_PAPER)
        self._draw(image, scale)
        return png_bytes(image)

    def pdf(self) -> bytes:
        """One page, on which a tree shrinks only if it would pass the largest size that PDF readers take."""
        points = 72 / _DOTS_PER_INCH
        scale = min(1, _LONGEST_PDF_SIDE / points / max(self._size.width(), self._size.height()))
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setResolution(_DOTS_PER_INCH)
        writer.setTitle(self._captions[0])
        page = self._size * scale * points
        writer.setPageSize(QPageSize(page, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        self._draw(writer, scale)
        return bytes(buffer.data().data())
