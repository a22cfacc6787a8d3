"""Draws a laid-out tree: as cards, as an outline of conditions, or as lines and dots, by the room that there is."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPalette, QPen

from learners.arrays import Floats, Ints
from learners.conditions import branch_text, condition_text
from learners.spelling import count_text, percent_text
from learners.tree import Lock, Node, Origin, Split, Tree
from pbc_app.files.exports.dot import edge_text
from pbc_app.model.tree_layout import TreeLayout
from pbc_app.ui.theme import ACCENT, MUTED, OPEN, WARNING, class_qcolours

CARD_WIDTH, CARD_HEIGHT = 148, 50
LEVEL_PITCH, ROW_PITCH = 272, 58
BEND = 30
"""The stretch of an edge that leads to its child's row. The condition stands on the rest."""
WIDEST_EDGE = 12
_SPACE_AFTER_SIGN = re.compile("(?<=[<≤>≥]) ")
_CONTROL = re.compile(r"[\x00-\x1f]")
_EDGE = QColor("#b4bcc8")
_SLIP, _ON_SLIP = QColor("#ffe27a"), QColor("#7a6200")
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


class PrintSizes(NamedTuple):
    """For a picture in a file, which has no tooltips to show the rest of a name, and nothing to click."""

    card_width: int
    level_pitch: int


def one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def card_at(layout: TreeLayout, index: int, sizes: PrintSizes | None = None) -> QRectF:
    width, pitch = sizes or (CARD_WIDTH, LEVEL_PITCH)
    return QRectF(layout.levels[index] * pitch, layout.rows[index] * ROW_PITCH, width, CARD_HEIGHT)


def fold_handle(card: QRectF) -> QRectF:
    return QRectF(card.right() - 7, card.center().y() - 7, 14, 14)


def describe_node(tree: Tree, node: Node) -> str:
    if node.split:
        title = f"Split on {node.split.attribute}"
    else:
        title = f"{'Open leaf, for now' if node.open else 'Leaf:'} {tree.classes[node.label]}"
    origin = {"hand": "Made by hand", "learned": "Learned by the machine", None: ""}[node.origin]
    counts = [
        f"{name}: {count:,} ({percent_text(count, node.n_rows)}"
        + (f", weighted {percent_text(weight, sum(node.weights))})" if node.weighted_counts else ")")
        for name, count, weight in zip(tree.classes, node.counts, node.weights, strict=True)
        if count
    ]
    lock = "Locked: no learner or pruner changes it" if node.lock else ""
    number, note = "" if node.children else f"Leaf number {node.id}", node.note and f"Note: {node.note}"
    rows = count_text(node.n_rows, "training row")
    lines = (title, number, rows, *counts[:30], "" if node.open else origin, lock, note)
    return "\n".join(filter(None, lines))


def draw_badge(painter: QPainter, centre: QPointF, ink: QColor, origin: Origin | None, lock: Lock | None) -> None:
    """A padlock if locked, beside a star if learned or a person if made by hand."""
    painter.save()
    painter.translate(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    if lock:
        painter.drawRoundedRect(QRectF(-5, -1, 10, 7), 1, 1)
        painter.setPen(QPen(ink, 1.5))
        painter.drawArc(QRectF(-3, -6, 6, 10), 0, 180 * 16)
        painter.translate(-13, 0)
        painter.setPen(Qt.PenStyle.NoPen)
    if origin == "learned":
        painter.setBrush(ACCENT)
        tips = ((0, -7), (2, -2), (7, 0), (2, 2), (0, 7), (-2, 2), (-7, 0), (-2, -2))
        painter.drawPolygon([QPointF(*tip) for tip in tips])
    elif origin == "hand":
        painter.drawEllipse(QPointF(0, -3.5), 2.7, 2.7)
        painter.drawPie(QRectF(-5, 0, 10, 12), 0, 180 * 16)
    painter.restore()


def draw_note_mark(painter: QPainter, centre: QPointF) -> None:
    """A slip of paper with two lines on it."""
    painter.save()
    painter.translate(centre)
    painter.setPen(QPen(_ON_SLIP, 1))
    painter.setBrush(_SLIP)
    painter.drawRect(QRectF(-4.5, -4.5, 9, 9))
    painter.drawLines([QLineF(-2.5, y, 2.5, y) for y in (-1.5, 1.5)])
    painter.restore()


class TreePainter:
    """`traced` says for each node of the layout whether the way to it is lit."""

    def __init__(
        self, painter: QPainter, palette: QPalette, tree: Tree, layout: TreeLayout, sizes: PrintSizes | None = None
    ) -> None:
        self._painter, self._tree, self._layout, self._sizes = painter, tree, layout, sizes
        self._ink, self._paper = palette.text().color(), palette.base().color()
        self._colours = class_qcolours(tree)
        self.traced = np.zeros(len(layout.nodes), np.bool_)
        self._font = QFont(painter.font())
        self._font.setPixelSize(12)
        self._bold = QFont(self._font)
        self._bold.setBold(True)

    def _text(self, box: QRectF, text: str, colour: QColor, bold: bool = False, wrap: bool = False) -> None:
        painter = self._painter
        painter.setFont(self._bold if bold else self._font)
        painter.setPen(colour)
        metrics, room, lines = painter.fontMetrics(), int(box.width()), [one_line(text)]
        if wrap and metrics.horizontalAdvance(lines[0]) >= room:
            words = lines[0].split(" ")
            n_first = 1
            while metrics.horizontalAdvance(" ".join(words[: n_first + 1])) < room:
                n_first += 1
            lines = list(filter(None, (" ".join(words[:n_first]), " ".join(words[n_first:]))))
        text = "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines)
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom if wrap else _MIDDLE, text)

    def lit_last(self, indices: Ints) -> Ints:
        """Edges overlap where they leave their parent."""
        return indices[np.argsort(self.traced[indices], kind="stable")]

    def _edge_pen(self, index: int, width: float) -> QPen:
        colour, width = (ACCENT, max(width, 2.5)) if self.traced[index] else (_EDGE, width)
        return QPen(colour, width, c=Qt.PenCapStyle.FlatCap)

    def edge(self, index: int) -> None:
        layout = self._layout
        parent = layout.nodes[layout.parents[index]]
        source, target = (card_at(layout, end, self._sizes) for end in (int(layout.parents[index]), index))
        x, top, bottom = source.right(), source.center().y(), target.center().y() + 10
        path = QPainterPath(QPointF(x, top))
        path.cubicTo(x + BEND * 0.7, top, x + BEND * 0.1, bottom, x + BEND, bottom)
        path.lineTo(target.left(), bottom)
        width = 1 + (WIDEST_EDGE - 1) * self._share(index)
        self._painter.strokePath(path, self._edge_pen(index, width))
        assert parent.split is not None
        wording = edge_text if self._sizes else branch_text
        text = wording(parent.split, layout.branches[index], self._tree.attribute(parent.split.attribute))
        box = QRectF(QPointF(x + BEND - 4, bottom - width / 2 - 33), QPointF(target.left() - 2, bottom - width / 2 - 1))
        self._text(box, _SPACE_AFTER_SIGN.sub("\N{NO-BREAK SPACE}", text), self._ink, wrap=True)

    def card(self, index: int, is_selected: bool, is_collapsed: bool, is_marked: bool) -> None:
        painter, node, card = self._painter, self._layout.nodes[index], card_at(self._layout, index, self._sizes)
        is_open, colour = node.open and not node.children, self._colours[node.label]
        if self.traced[index] and (is_collapsed or not node.children):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ACCENT.red(), ACCENT.green(), ACCENT.blue(), 110))
            painter.drawRoundedRect(card.adjusted(-7, -4, 7, 4), 9, 9)
        if is_selected:
            painter.setPen(QPen(ACCENT, 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(card.adjusted(-3, -3, 3, 3), 8, 8)
        painter.setPen(QPen(OPEN, 1.5, Qt.PenStyle.DashLine) if is_open else QPen(MUTED, 1))
        painter.setBrush(self._paper)
        painter.drawRoundedRect(card, 5, 5)
        title = QRectF(card.left() + 8, card.top() + 3, card.width() - (44 if node.lock else 31), 17)
        if node.split:
            self._text(title, node.split.attribute, self._ink, bold=True)
        elif is_open:
            self._text(title, f"Open: {self._tree.classes[node.label]}?", OPEN, bold=True)
        else:
            painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 60))
            painter.drawRoundedRect(card, 5, 5)
            self._text(title, self._tree.classes[node.label], self._ink, bold=True)
        self._class_bar(QRectF(card.left() + 8, card.top() + 22, card.width() - 18, 7), node)
        rows = count_text(node.n_rows, "row")
        if is_collapsed:
            rows = f"{node.n_rows:,} in {count_text(node.n_leaves, 'leaf', 'leaves')}"
        elif not node.children and node.n_rows:
            rows += f", {percent_text(node.counts[node.label], node.n_rows)}"
        self._text(QRectF(card.left() + 8, card.top() + 31, card.width() - 10, 16), rows, self._ink)
        is_decided = node.children or node.lock or (node.origin == "learned" and not is_open)
        draw_badge(
            painter, card.topRight() + QPointF(-14, 12), self._ink, node.origin if is_decided else None, node.lock
        )
        if node.note and not self._sizes:
            draw_note_mark(painter, card.topLeft() + QPointF(1, 1))
        if node.children and not self._sizes:
            painter.setPen(QPen(MUTED, 1))
            painter.setBrush(self._paper)
            painter.drawEllipse(fold_handle(card))
            painter.drawText(fold_handle(card), Qt.AlignmentFlag.AlignCenter, "+" if is_collapsed else "−")
        if is_marked:
            painter.fillRect(
                card.adjusted(-1, -1, 8, 1), QColor(self._paper.red(), self._paper.green(), self._paper.blue(), 160)
            )
            painter.setPen(QPen(WARNING, 2))
            painter.drawLine(card.bottomLeft(), card.topRight())

    def _class_bar(self, bar: QRectF, node: Node) -> None:
        """Every class that is present gets at least a sliver, so that only a pure node looks pure."""
        present = [(colour, count) for colour, count in zip(self._colours, node.counts, strict=True) if count]
        sliver = min(2, bar.width() / max(len(present), 1))
        left, spare = bar.left(), bar.width() - sliver * len(present)
        for colour, count in present:
            width = sliver + spare * count / node.n_rows
            self._painter.fillRect(QRectF(left, bar.top(), width, bar.height()), colour)
            left += width

    def outline(self, shown: Ints, xs: Floats, ys: Floats, pitch: QSizeF, marked: Collection[int | None]) -> None:
        """One line of text for each node. `xs` and `ys` are places on screen, `pitch` the room for a node."""
        painter, layout = self._painter, self._layout
        for font in (self._font, self._bold):
            font.setPixelSize(max(9, min(round(pitch.height() * 0.72), 11)))
        for index in self.lit_last(shown[shown > 0]).tolist():
            parent = int(layout.parents[index])
            corner, end = QPointF(xs[parent], ys[index]), QPointF(xs[index], ys[index])
            painter.setPen(self._edge_pen(index, 1 + 4 * self._share(index)))
            painter.drawPolyline([QPointF(xs[parent], ys[parent]), corner, end])
        for index in shown.tolist():
            node, x, y = layout.nodes[index], xs[index], ys[index]
            ink = WARNING if node.id in marked else self._ink
            if index and (split := layout.nodes[layout.parents[index]].split):
                box = QRectF(x - pitch.width() + 6, y - 13, pitch.width() - 10, 13)
                self._text(box, self._condition(split, layout.branches[index], box.width()), ink)
            painter.fillRect(QRectF(x - 4, y - 4, 8, 8), self._dot_colour(node, marked))
            if node.note:
                draw_note_mark(painter, QPointF(x - 10, y + 6))
            if not node.children:
                name = self._tree.classes[node.label] + "?" * node.open
                room = min(pitch.width() - 12, max(painter.window().width() - x - 8, 40))
                self._text(QRectF(x + 7, y - 7, room, 14), name, OPEN if node.open else ink, bold=True)

    def _condition(self, split: Split, branch: int, room: float) -> str:
        """A long name gives way to the test, which is what tells the branches apart."""
        metrics = QFontMetrics(self._font)
        test = condition_text(split, branch, self._tree.attribute(split.attribute)).removeprefix(split.attribute)
        for_name = int(max(room - metrics.horizontalAdvance(test) - 2, min(room - 14, 64)))
        return metrics.elidedText(split.attribute, Qt.TextElideMode.ElideMiddle, for_name) + test

    def _dot_colour(self, node: Node, marked: Collection[int | None]) -> QColor:
        if node.id in marked:
            return WARNING
        if node.children:
            return ACCENT if node.origin == "learned" else self._ink
        return MUTED if node.open else self._colours[node.label]

    def _share(self, index: int) -> float:
        return self._layout.nodes[index].n_rows / max(self._layout.nodes[0].n_rows, 1)

    def ring(self, x: float, y: float) -> None:
        self._painter.setPen(QPen(ACCENT, 2))
        self._painter.drawEllipse(QPointF(x, y), 8, 8)

    def overview(self, shown: Ints, xs: Floats, ys: Floats, marked: Collection[int | None]) -> None:
        """`xs` and `ys` are every node's place on screen. What falls on the same pixels is drawn once."""
        painter, layout = self._painter, self._layout
        places = np.column_stack((xs, ys)).round().astype(np.int64)
        cells = places[:, 0] * 2**24 + places[:, 1] // 2
        noted = [index for index in shown.tolist() if layout.nodes[index].note]
        keys = (cells[shown] * 64 + cells[layout.parents[shown]] % 61) * 2 + self.traced[shown]
        shown = shown[np.unique(keys, return_index=True)[1]]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(shown) < 500)
        for is_lit in (False, True):
            below = shown[(shown > 0) & (self.traced[shown] == is_lit)]
            painter.setPen(QPen(ACCENT, 2 if len(below) < 500 else 0) if is_lit else QPen(_EDGE, 0))
            ends = np.column_stack((places[layout.parents[below]], places[below])).tolist()
            painter.drawLines([QLineF(*line) for line in ends])
        size = 7 if len(shown) < 300 else 4
        for is_lit in (False, True):
            painter.setOpacity(1 if is_lit or not self.traced.any() else 0.15)
            own = shown[self.traced[shown] == is_lit]
            for index, (x, y) in zip(own.tolist(), (places[own] - size // 2).tolist(), strict=True):
                painter.fillRect(x, y, size, size, self._dot_colour(layout.nodes[index], marked))
        for index in noted:
            draw_note_mark(painter, QPointF(xs[index] - 8, ys[index] - 6))
