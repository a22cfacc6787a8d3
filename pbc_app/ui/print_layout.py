"""Where things go in a picture of the tree. Each level is as wide as its own names and conditions need."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QFont, QFontMetricsF

from learners.tree import Node, Tree
from pbc_app.files.exports.dot import edge_text, list_lines, note_lines
from pbc_app.model.tree_layout import lay_out
from pbc_app.ui.widgets.tree_painter import BEND, CARD_WIDTH, ROW_PITCH, PrintSizes, one_line

_WIDEST_TITLE, _WIDEST_CONDITION = 320, 200
_BADGES, _PADDING = 46, 24
_FOOTNOTE_CHARACTERS, _MOST_LISTED_LINES = 110, 5


def number_tag(node: Node) -> str:
    return f"#{node.id}"


class PrintLayout:
    """`sizes` has an entry for each node. `footnotes` has, by node, its note and whatever had to be cut short."""

    def __init__(self, tree: Tree, font: QFont) -> None:
        bold = QFont(font)
        bold.setBold(True)
        self.width_of, self._bold_width_of = (QFontMetricsF(face).horizontalAdvance for face in (font, bold))
        self._tree, self.layout = tree, lay_out(tree.root)
        self.footnotes: dict[int, list[str]] = {}
        levels = self.layout.levels
        cards, edges = np.zeros((2, levels.max() + 1), np.int64)
        for index, (node, level) in enumerate(zip(self.layout.nodes, levels.tolist(), strict=True)):
            if index:
                edges[level] = max(edges[level], self._edge_width(index))
            cards[level] = max(cards[level], self._card_width(index))
            self._add_footnote(index, note_lines(node.note, _FOOTNOTE_CHARACTERS))
        rights = np.cumsum(edges + cards)
        # With a pitch of one, a node's level is its left edge.
        self.layout = replace(self.layout, levels=(rights - cards)[levels])
        self.sizes = [PrintSizes(width, 1) for width in cards[levels].tolist()]
        self.width, self.height = int(rights[-1]), (float(self.layout.rows.max()) + 1) * ROW_PITCH

    def _add_footnote(self, index: int, lines: list[str]) -> None:
        if lines:
            first = f"{number_tag(self.layout.nodes[index])}: {lines[0]}"
            self.footnotes.setdefault(index, []).extend([first, *lines[1:]])

    def _card_width(self, index: int) -> int:
        node = self.layout.nodes[index]
        name = node.split.attribute if node.split else self._tree.classes[node.label]
        title = self._bold_width_of(one_line(name) + "Open: ?" * (node.open and not node.split))
        if title > _WIDEST_TITLE:
            self._add_footnote(index, [name])
        counts = self.width_of(f"{node.n_rows:,} rows{', >99.99%' * (not node.split)}{number_tag(node)}")
        return math.ceil(max(CARD_WIDTH, min(title, _WIDEST_TITLE) + _BADGES, counts + _PADDING))

    def _edge_width(self, index: int) -> int:
        split = self.layout.nodes[self.layout.parents[index]].split
        assert split is not None
        text = one_line(edge_text(split, self.layout.branches[index], self._tree.attribute(split.attribute)))
        # Wherever the line breaks, the first is at most half a word short of the middle. A sign stays with its cut.
        whole, longest_word = self.width_of(text), max(map(self.width_of, text.split(" "))) + self.width_of("≥ ")
        room = whole if whole < _WIDEST_CONDITION / 2 else min(whole, max(0.6 * whole, (whole + longest_word) / 2))
        if room > _WIDEST_CONDITION:
            lines = list_lines(f"{split.attribute} is {text}", _FOOTNOTE_CHARACTERS)
            if len(lines) > _MOST_LISTED_LINES + 1:
                lines[_MOST_LISTED_LINES:] = ["and more: the rules name them all."]
            self._add_footnote(index, lines)
        return math.ceil(min(room, _WIDEST_CONDITION)) + BEND + 6
