"""The split being drafted: its cuts or groups, where missing values go, and each partition's exact counts."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QMenu, QPushButton, QWidget

from learners.conditions import branch_text
from learners.errors import InputError
from learners.spelling import count_text, percent_text
from pbc_app.model.best_splits import MOST_BRANCHES, best_draft
from pbc_app.model.draft import Draft
from pbc_app.model.workspace import Change, Workspace
from pbc_app.ui.theme import class_qcolours
from pbc_app.ui.widgets.basics import Line, action_button, button, column, configured, label, panel, row
from pbc_app.ui.widgets.latest import Latest
from pbc_app.ui.widgets.text_table import TextTable

_HINTS = {
    "none": "Click a segment where the colours part, or choose an attribute here.",
    "first cut": "Click in the strip to set a split point, or type the cuts.",
    "cuts": "Drag a split point, nudge it with ← →, or remove it with Delete.",
    "groups": "Select categories to group them, or set split points in the strip.",
}


def _narrow_combo(name: str) -> QComboBox:
    policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
    return configured(QComboBox(), accessibleName=name, sizeAdjustPolicy=policy, minimumContentsLength=12)


class SplitEditor(QWidget):
    def __init__(self, workspace: Workspace, actions: dict[str, QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self._is_typing = False
        self.attribute = _narrow_combo("Attribute")
        self.attribute.setPlaceholderText("attribute")
        self.attribute.addItems([attribute.name for attribute in workspace.table.attributes])
        self.attribute.textActivated.connect(lambda name: workspace.pick_split_line(workspace.data.segment(name), None))
        self.cuts = configured(QLineEdit(), placeholderText="cuts, such as 3, 5, 8", accessibleName="Cuts")
        self.cuts.textEdited.connect(self._type_cuts)
        self.cuts.returnPressed.connect(actions["apply"].trigger)
        self.strict = configured(
            QCheckBox("Equal goes up"), toolTip='A value equal to a cut takes the higher branch, as in "126 or more"'
        )
        self.strict.clicked.connect(lambda strict: self._change(lambda draft: replace(draft, strict=strict)))
        self.missing = _narrow_combo("Missing values")
        self.missing.setToolTip("Where rows without a value go, now and when the tree is used")
        self.missing.activated.connect(lambda: self._change(lambda d: replace(d, missing=self.missing.currentData())))
        self.partitions = TextTable()
        self.partitions.setMinimumHeight(4 * self.partitions.verticalHeader().defaultSectionSize())
        self.categories = TextTable()
        self.categories.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        together = button(
            "Group", lambda: self._regroup(Draft.with_group), "Send the selected categories down one branch"
        )
        apart = button("Separate", lambda: self._regroup(Draft.with_own_groups), "Give each selected category a branch")
        self._grouping = panel(row((self.categories, 1), column(together, apart, None)))
        self._hint, self._problem = Line("hint"), Line("warning")
        self._discard = button("Reset", workspace.discard_draft, "Forget this draft (Esc)")
        inputs = row(
            label("Split on"), (self.attribute, 2), (self.cuts, 3), self.strict, label("Missing"), (self.missing, 2)
        )
        self.best = configured(QPushButton(), toolTip="Let the machine part this attribute, by information gain")
        self.best.setMenu(QMenu(self.best))
        self.best.menu().aboutToShow.connect(self._list_best)
        self._finding = Latest(self)
        helpers = (self.best, action_button(actions["look ahead"]), self._discard)
        footer = row((self._hint, 1), (self._problem, 1), *helpers, action_button(actions["apply"], "primary"))
        self.setLayout(column(inputs, (row((self._grouping, 2), (self.partitions, 3)), 1), footer))
        self._apply = actions["apply"]
        workspace.subscribe(Change.DRAFT, self._refresh)
        self._refresh()

    def _change(self, change: Callable[[Draft], Draft]) -> None:
        if self._workspace.draft:
            self._workspace.set_draft(change(self._workspace.draft))

    def _type_cuts(self, text: str) -> None:
        self._is_typing = True
        try:
            self._change(lambda draft: draft.with_typed_cuts(text))
        except InputError as error:
            # Half-read cuts must not be applied, so the draft has none until the text is mended.
            self._change(lambda draft: draft.with_cuts(()))
            self._apply.setEnabled(False)
            self._say(problem=str(error))
        finally:
            self._is_typing = False

    def _regroup(self, change: Callable[[Draft, Collection[str]], Draft]) -> None:
        if rows := self.categories.selected_rows():
            self._change(lambda draft: change(draft, [draft.segment.categories[index] for index in rows]))

    def _list_best(self) -> None:
        menu, draft = self.best.menu(), self._workspace.draft
        assert draft is not None
        segment = draft.segment
        menu.clear()
        titles: dict[int | None, str] = {None: "As many as pay"}
        for n_branches in range(2, min(len(segment.categories) or MOST_BRANCHES, MOST_BRANCHES) + 1):
            titles[n_branches] = f"{n_branches} groups" if segment.categories else count_text(n_branches - 1, "cut")
        for wanted, title in titles.items():
            menu.addAction(
                title, partial(self._finding.call, partial(best_draft, draft.table, segment, wanted), self._take_best)
            )

    def _take_best(self, best: Draft) -> None:
        if (draft := self._workspace.draft) is not None:
            missing = best.missing if isinstance(draft.missing, int) else draft.missing
            self._workspace.set_draft(replace(best, missing=missing), 0 if best.borders else None)

    def _say(self, hint: str = "", problem: str = "") -> None:
        for line, text in ((self._hint, hint), (self._problem, problem)):
            line.setText(text)
            line.setVisible(bool(text))

    def _refresh(self) -> None:
        self._finding.stop()
        draft = self._workspace.draft
        by_groups = draft is not None and draft.segment.attribute.has_categories
        self.attribute.setEnabled(len(self._workspace.data.rows) > 0)
        self.attribute.setCurrentIndex(draft.table.column_of(draft.segment.attribute.name) if draft else -1)
        for widget in (self.cuts, self.strict, self.missing, self.best, self._discard):
            widget.setEnabled(draft is not None)
        for widget in (self.cuts, self.strict):
            widget.setVisible(not by_groups)
        self._grouping.setVisible(by_groups)
        self.best.setText("Best grouping" if by_groups else "Best cuts")
        self._say(_HINTS["none" if draft is None else "groups" if by_groups else "cuts" if draft.cuts else "first cut"])
        self.missing.clear()
        if draft is None:
            self.cuts.clear()
            self.partitions.fill([], [])
            return
        if not self._is_typing:
            self.cuts.setText(", ".join(map(draft.segment.attribute.text, draft.cuts)))
        self.strict.setChecked(draft.strict)
        self._list_missing_routes(draft)
        self._list_partitions(draft)
        if by_groups:
            sizes = np.diff(draft.segment.category_starts).tolist()
            rows = [
                (n, f"{s:,}", str(draft.group_of[n] + 1)) for n, s in zip(draft.segment.categories, sizes, strict=True)
            ]
            self.categories.fill(["Category", "Rows", "Branch"], rows)

    def _list_missing_routes(self, draft: Draft) -> None:
        self.missing.addItem("own branch", "own")
        self.missing.addItem("largest branch", "largest")
        bare = replace(draft.split, missing_guessed=True)
        for branch in range(bare.n_value_branches):
            self.missing.addItem(f"with {branch_text(bare, branch, draft.segment.attribute, most=2)}", branch)
        self.missing.setCurrentIndex(self.missing.findData(draft.missing))

    def _list_partitions(self, draft: Draft) -> None:
        classes, colours = draft.table.classes, class_qcolours(self._workspace.tree)
        totals = draft.counts.sum(axis=0)
        present = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)].tolist()
        rows = [
            (
                branch_text(draft.split, branch, draft.segment.attribute) if draft.is_complete else "all rows",
                f"{sum(counts):,}",
                percent_text(max(counts), sum(counts)),
                *(f"{counts[label_index]:,}" for label_index in present),
            )
            for branch, counts in enumerate(draft.counts.tolist())
        ]
        headings = ["Partition", "Rows", "Purity", *(classes[index] for index in present)]
        self.partitions.fill(headings, rows, [None, None, None, *(colours[index] for index in present)])
