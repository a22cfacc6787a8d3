"""A zoomable tree. It paints only what is in sight, so its size hardly matters."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from learners.conditions import path_texts
from learners.tree import Path, Tree
from pbc_app.model.tree_layout import lay_out
from pbc_app.ui.widgets.basics import tooltip
from pbc_app.ui.widgets.tree_painter import (
    CARD_HEIGHT,
    CARD_WIDTH,
    LEVEL_PITCH,
    ROW_PITCH,
    TreePainter,
    card_at,
    describe_node,
    fold_handle,
)

_CARDS_FROM_SCALE = 0.62
_SMALLEST_OUTLINE_PITCH = QSizeF(64, 12)
_MARGIN = 14


class TreeView(QWidget):
    """It keeps the whole tree in sight until the user zooms or pans."""

    picked = Signal(object)
    """The path of the node that the user chose."""

    def __init__(self, tree: Tree, selectable: bool = True) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus, accessibleName="Decision tree")
        self.setMinimumSize(160, 100)
        self._tree, self._selectable = tree, selectable
        self._collapsed: set[int | None] = set()
        self._marked: Collection[int | None] = ()
        self._traced: Collection[int | None] = ()
        self._traced_indices = np.empty(0, np.int64)
        self._path: Path = ()
        self.arrangement = lay_out(tree.root)
        self.scale, self._offset = 1.0, QPointF()
        self._is_fitted = True
        self._grabbed_at: QPointF | None = None
        self._has_panned = False

    def show_tree(self, tree: Tree, path: Path = ()) -> None:
        # What leads to the selected node is opened, and so is the node itself after an edit.
        depths = range(len(path) + (tree is not self._tree))
        hiding = {tree.root.at(path[:depth]).id for depth in depths} & self._collapsed
        has_changed = tree is not self._tree or bool(hiding)
        self._tree, self._path = tree, path
        self._collapsed -= hiding
        if has_changed:
            self._rearrange()
        self._reveal(self.arrangement.index_of(path))

    def _reveal(self, index: int) -> None:
        card = self._transform().mapRect(card_at(self.arrangement, index))
        if not self.rect().toRectF().contains(card) and not self._is_fitted:
            self._offset += self.rect().toRectF().center() - card.center()
        self.update()

    def mark(self, ids: Collection[int | None], traced: Collection[int | None] = ()) -> None:
        """`ids` are struck out. The ways to `traced` are lit, and a single way is brought into sight."""
        is_new, self._marked, self._traced = traced != self._traced, ids, traced
        self._find_traced()
        levels = self.arrangement.levels[self._traced_indices]
        if is_new and len(levels) and len(levels) == levels.max() + 1:
            self._reveal(int(self._traced_indices[-1]))
        self.update()

    def _find_traced(self) -> None:
        nodes = self.arrangement.nodes if self._traced else ()
        self._traced_indices = np.flatnonzero([node.id in self._traced for node in nodes])

    def _rearrange(self) -> None:
        self.arrangement = lay_out(self._tree.root, self._collapsed)
        self._find_traced()
        if self._is_fitted:
            self.fit()
        self.update()

    def _extent(self) -> tuple[float, float]:
        layout = self.arrangement
        return float(layout.levels.max() * LEVEL_PITCH + CARD_WIDTH + 8), float(
            layout.rows.max() * ROW_PITCH + CARD_HEIGHT
        )

    def _fitting_scales(self) -> tuple[float, float]:
        width, height = self._extent()
        return max(self.width() - 2 * _MARGIN, 1) / width, max(self.height() - 2 * _MARGIN, 1) / height

    def fit(self) -> None:
        self.scale, self._is_fitted = min(*self._fitting_scales(), 1.0), True
        transform, (width, height) = self._transform(), self._extent()
        self._offset = QPointF(self.width() - width * transform.m11(), self.height() - height * transform.m22()) / 2
        if self.scale < _CARDS_FROM_SCALE:  # The root's dot needs no room for a card, but the last names do.
            self._offset -= QPointF(CARD_WIDTH / 2 * transform.m11(), 0)
        self.update()

    def _transform(self) -> QTransform:
        """Once cards give way to an outline, each direction shrinks only as far as it must to fit."""
        across, down = (max(self.scale, min(fitting, _CARDS_FROM_SCALE)) for fitting in self._fitting_scales())
        return QTransform(across, 0, 0, down, self._offset.x(), self._offset.y())

    def zoom(self, factor: float, anchor: QPointF | None = None) -> None:
        anchor = anchor or self.card_on_screen(self._path).center()
        held = self._transform().inverted()[0].map(anchor)
        self.scale, self._is_fitted = (max(min(*self._fitting_scales(), 0.5), min(self.scale * factor, 2.5)), False)
        self._offset += anchor - self._transform().map(held)
        self.update()

    def card_on_screen(self, path: Path) -> QRectF:
        return self._transform().mapRect(card_at(self.arrangement, self.arrangement.index_of(path)))

    def _centres(self) -> tuple[np.ndarray, np.ndarray]:
        transform, layout = self._transform(), self.arrangement
        xs = (layout.levels * LEVEL_PITCH + CARD_WIDTH / 2) * transform.m11() + transform.dx()
        return xs, (layout.rows * ROW_PITCH + CARD_HEIGHT / 2) * transform.m22() + transform.dy()

    def _index_at(self, place: QPointF) -> int | None:
        xs, ys = self._centres()
        reach_x, reach_y = max((CARD_WIDTH / 2 + 8) * self.scale, 8), max(CARD_HEIGHT / 2 * self.scale, 8)
        distances = np.maximum(abs(xs - place.x()) / reach_x, abs(ys - place.y()) / reach_y)
        return int(distances.argmin()) if distances.min() <= 1 else None

    def toggle_collapsed(self, path: Path | None = None) -> None:
        path = self._path if path is None else path
        if (node := self._tree.root.at(path)).children:
            before = self.card_on_screen(path).center()
            self._collapsed ^= {node.id}
            self._rearrange()
            if not self._is_fitted:
                self._offset += before - self.card_on_screen(path).center()
            if len(self._path) > len(path) and self._path[: len(path)] == path:
                self.picked.emit(path)

    def paintEvent(self, _event: QPaintEvent) -> None:
        layout, (xs, ys) = self.arrangement, self._centres()
        sources = np.maximum(layout.parents, 0)
        pad_x, pad_y = CARD_WIDTH * self.scale, ROW_PITCH * self.scale
        is_across = (xs > -pad_x) & (xs[sources] < self.width() + pad_x)
        is_level = (ys > -pad_y) & (ys < self.height() + pad_y)
        is_crossing = (np.maximum(ys, ys[sources]) > 0) & (np.minimum(ys, ys[sources]) < self.height())
        shown = np.flatnonzero(is_across & (is_level | is_crossing))
        selected = layout.index_of(self._path)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            artist = TreePainter(painter, self.palette(), self._tree, layout)
            artist.traced[self._traced_indices] = True
            if self.scale < _CARDS_FROM_SCALE:
                pitch = self._transform().mapRect(QRectF(0, 0, LEVEL_PITCH, ROW_PITCH)).size()
                if pitch.expandedTo(_SMALLEST_OUTLINE_PITCH) == pitch:
                    artist.outline(shown, xs, ys, pitch, self._marked)
                else:
                    artist.overview(shown, xs, ys, self._marked)
                if self._selectable:
                    artist.ring(xs[selected], ys[selected])
                return
            painter.setTransform(self._transform())
            for index in artist.lit_last(shown[shown > 0]).tolist():
                artist.edge(index)
            for index in shown[is_level[shown]].tolist():
                node = layout.nodes[index]
                is_collapsed = bool(node.children) and node.id in self._collapsed
                artist.card(index, self._selectable and index == selected, is_collapsed, node.id in self._marked)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self._is_fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.002 ** event.angleDelta().y(), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed_at, self._has_panned = event.position(), False
        if event.button() == Qt.MouseButton.RightButton and (index := self._index_at(event.position())) is not None:
            self.picked.emit(self.arrangement.path_of(index))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed_at is not None and (
            self._has_panned or (event.position() - self._grabbed_at).manhattanLength() > 4
        ):
            self._offset += event.position() - self._grabbed_at
            self._grabbed_at, self._has_panned, self._is_fitted = event.position(), True, False
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_pressed, self._grabbed_at = self._grabbed_at is not None, None
        if not was_pressed or self._has_panned or (index := self._index_at(event.position())) is None:
            return
        path, handle = self.arrangement.path_of(index), fold_handle(card_at(self.arrangement, index))
        on_handle = self.scale >= _CARDS_FROM_SCALE and self._transform().mapRect(handle).contains(event.position())
        if on_handle and self.arrangement.nodes[index].children:
            self.toggle_collapsed(path)
        else:
            self.picked.emit(path)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.scale < _CARDS_FROM_SCALE:
            self.zoom(1 / self.scale, event.position())
        elif (index := self._index_at(event.position())) is not None:
            self.toggle_collapsed(self.arrangement.path_of(index))
        else:
            self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        path, root = self._path, self._tree.root
        n_siblings = len(root.at(path[:-1]).children)
        match event.key():
            case Qt.Key.Key_Left:
                self.picked.emit(path[:-1])
            case Qt.Key.Key_Right if root.at(path).children:
                self.picked.emit((*path, 0))
            case Qt.Key.Key_Up | Qt.Key.Key_Down if path:
                self.picked.emit((*path[:-1], (path[-1] + (1 if event.key() == Qt.Key.Key_Down else -1)) % n_siblings))
            case Qt.Key.Key_Space:
                self.toggle_collapsed()
            case Qt.Key.Key_Plus | Qt.Key.Key_Minus:
                self.zoom(1.4 if event.key() == Qt.Key.Key_Plus else 1 / 1.4)
            case _:
                super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        text = ""
        if (index := self._index_at(QPointF(event.pos()))) is not None:
            condition = path_texts(self._tree, self.arrangement.path_of(index))[-1:]
            text = "\n".join((*condition, describe_node(self._tree, self.arrangement.nodes[index])))
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True
