"""The whole tree as SVG, PNG or PDF, drawn as the window draws it but with room for every name."""

import math

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPageSize, QPaintDevice, QPainter, QPalette, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from learners.errors import InputError
from learners.tree import Tree
from pbc_app.files.exports.dot import edge_text
from pbc_app.files.exports.rule_text import reading_lines
from pbc_app.files.limits import Limit
from pbc_app.model.tree_layout import lay_out
from pbc_app.ui.rendering import png_bytes
from pbc_app.ui.theme import CANVAS, class_qcolours
from pbc_app.ui.widgets.tree_painter import BEND, CARD_WIDTH, LEVEL_PITCH, ROW_PITCH, PrintSizes, TreePainter, one_line

_NODES = Limit(10_000, "nodes for a picture; DOT and rules have no such limit")
_WIDEST_TEXT = 1200
_MARGIN, _LINE = 20, 20
_LONGEST_PNG_SIDE, _MOST_PIXELS = 32_000, 100_000_000
_LONGEST_PDF_SIDE = 14_400
_DOTS_PER_INCH = 96


class TreePicture:
    def __init__(self, tree: Tree) -> None:
        _NODES.check(tree.root.n_nodes, "The tree")
        self._tree, self._layout = tree, lay_out(tree.root)
        self._font = QFont()
        self._font.setPixelSize(12)
        bold = QFont(self._font)
        bold.setBold(True)
        self._width_of = QFontMetricsF(bold).horizontalAdvance
        self._sizes = self._roomy_sizes()
        self._captions = [one_line(line) for line in (f"Predicts {tree.target}", *reading_lines(tree))]
        tree_width = int(self._layout.levels.max()) * self._sizes.level_pitch + self._sizes.card_width
        self._width = max(tree_width, *(self._width_of(text) + _LINE for text in (*self._captions, *tree.classes)))
        self._swatches = self._legend_places()
        self._top = self._swatches[-1].y() + 2 * _LINE
        height = self._top + (self._layout.rows.max() + 1) * ROW_PITCH
        self._size = QSizeF(math.ceil(self._width) + 2 * _MARGIN, math.ceil(height) + 2 * _MARGIN)

    def _roomy_sizes(self) -> PrintSizes:
        tree, nodes = self._tree, self._layout.nodes
        titles = {n.split.attribute if n.split else tree.classes[n.label] + "Open: ?" * n.open for n in nodes}
        edges = {
            edge_text(node.split, branch, tree.attribute(node.split.attribute))
            for node in nodes
            if node.split
            for branch in range(len(node.children))
        }
        card = max(CARD_WIDTH, min(max(map(self._width_of, titles)), _WIDEST_TEXT) + 46)
        edge = min(max(map(self._two_line_width, edges), default=0), _WIDEST_TEXT) + BEND
        return PrintSizes(math.ceil(card), math.ceil(card + max(edge, LEVEL_PITCH - CARD_WIDTH)))

    def _two_line_width(self, text: str) -> float:
        whole = self._width_of(text)
        return min(whole, 0.6 * whole + max(map(self._width_of, text.split(" "))))

    def _legend_places(self) -> list[QPointF]:
        places, x, y = [], 0.0, len(self._captions) * _LINE
        for name in self._tree.classes:
            width = self._width_of(name) + _LINE
            if x + width > self._width:
                x, y = 0, y + _LINE
            places.append(QPointF(x, y))
            x += width + _LINE / 2
        return places

    def _draw(self, device: QPaintDevice, scale: float = 1) -> None:
        paper, palette = QColor("white"), QPalette()
        palette.setColor(QPalette.ColorRole.Base, paper)
        palette.setColor(QPalette.ColorRole.Text, CANVAS)
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.fillRect(QRectF(QPointF(), self._size), paper)
            painter.translate(_MARGIN, _MARGIN)
            painter.setFont(self._font)
            painter.setPen(CANVAS)
            for line, caption in enumerate(self._captions):
                painter.drawText(QPointF(0, line * _LINE + 11), caption)
            classes = self._tree.classes
            for name, colour, place in zip(classes, class_qcolours(self._tree), self._swatches, strict=True):
                painter.fillRect(QRectF(place, QSizeF(12, 12)), colour)
                painter.drawText(place + QPointF(17, 11), one_line(name))
            painter.translate(0, self._top)
            artist = TreePainter(painter, palette, self._tree, self._layout, self._sizes)
            for index in range(1, len(self._layout.nodes)):
                artist.edge(index)
            for index in range(len(self._layout.nodes)):
                artist.card(index, is_selected=False, is_collapsed=False, is_marked=False)

    def svg(self) -> bytes:
        buffer, generator = QBuffer(), QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setResolution(_DOTS_PER_INCH)
        generator.setSize(self._size.toSize())
        generator.setViewBox(QRectF(QPointF(), self._size))
        generator.setTitle(self._captions[0])
        self._draw(generator)
        return bytes(buffer.data().data())

    def png(self) -> bytes:
        width, height = self._size.width(), self._size.height()
        scale = min(2, _LONGEST_PNG_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
        if scale < 1:
            raise InputError(
                f"The tree needs {width:,.0f} × {height:,.0f} pixels, too many for a PNG. Choose SVG or PDF."
            )
        image = QImage((self._size * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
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
