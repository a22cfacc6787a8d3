"""Milliseconds from a click in the real window until it has been redrawn, idle and while IIDT runs."""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.common import print_table, timed
from learners import concepts
from learners.catalogue import settings_for
from learners.fitting import fit
from learners.tree import Split
from pbc_app.files.examples import EXAMPLES
from pbc_app.model.dataset import Source
from pbc_app.model.draft import Draft
from pbc_app.ui.launch import start_qt
from pbc_app.ui.main_window import MainWindow, favour_the_window

REPEATS = 30


def idle(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait(until: Callable[[], object]) -> None:
    while not until():
        idle(10)


def redrawn(act: Callable[[], object]) -> float:
    idle(30)
    return 1000 * timed(lambda: (act(), QApplication.processEvents(), QApplication.processEvents()))[0]


def click(widget: QWidget, place: QPointF | None = None) -> None:
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=(place or widget.rect().toRectF().center()).toPoint())


def select_and_split(
    window: MainWindow, path: tuple[int, ...], others: list[tuple[int, ...]]
) -> Iterator[tuple[float, float]]:
    """Each split has other cuts, so that no picture can be reused."""
    workspace, view = window.bench.workspace, window.bench.knowledge.view
    for repeat in range(REPEATS):
        selecting = redrawn(
            lambda repeat=repeat: click(view, view.card_on_screen(others[repeat % len(others)]).center())
        )
        workspace.select(path)
        segment = workspace.segments[repeat % len(workspace.segments)]
        draft = Draft.start(workspace.table, segment)
        workspace.set_draft(
            draft if draft.groups else draft.with_cuts(segment.value_at(len(segment) * k // 4) for k in (1, 3))
        )
        if workspace.can_apply_draft:
            yield selecting, redrawn(window.named_actions["apply"].trigger)


def figures(title: str, times: Iterator[tuple[float, float]]) -> list[str]:
    return [title, *(f"{np.median(column):.0f} / {max(column):.0f}" for column in zip(*times, strict=True))]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    state = tempfile.TemporaryDirectory()
    os.environ["PBC_STATE_DIR"] = state.name
    start_qt()
    window = MainWindow()
    favour_the_window()
    window.show()
    window.documents.open(Source(EXAMPLES[3].path))
    wait(lambda: window.documents.workspace and not window.compiler.is_busy(everything=True))
    workspace, improve = window.bench.workspace, window.bench.improve
    workspace.draft_split(Split("V3", (77.5, 80.5)))
    workspace.apply_draft()
    others = [(), (0,), (1,)]
    rows = [figures("Shuttle", select_and_split(window, (2,), others))]

    workspace.select((0,))
    window.bench.show_page(improve)
    improve.controls.learner.setCurrentText("IIDT")
    improve.controls.seconds.setValue(0)
    improve.start()
    wait(lambda: improve.answer)
    rows.append(figures("Shuttle, while IIDT runs on all cores", select_and_split(window, (2,), others)))
    if not improve.is_running:
        raise AssertionError("IIDT ended before the measurement did")
    stopping = redrawn(lambda: click(improve.stop_button))

    table, folder = concepts.xor(10, 10, 15_000), Path(state.name)
    columns = {attribute.name: values for attribute, values in zip(table.attributes, table.values, strict=True)}
    pd.DataFrame(columns | {"class": table.labels}).to_csv(folder / "xor.csv", index=False)
    window.documents.keeper.save(folder / "shuttle.pbc")
    window.documents.open(Source(folder / "xor.csv"))
    wait(lambda: window.bench.workspace is not workspace)
    tree = fit(window.bench.workspace.table, settings_for("id3"))
    window.bench.workspace.accept("grow", (), tree.root, validation_used=False)
    deep = next(path for path, node in tree.root.walk() if len(path) == 8)
    rows.append(figures(f"A tree of {tree.root.n_leaves:,} leaves", select_and_split(window, deep, [(), (0,), (1, 0)])))
    print_table(["Median / worst of 30, ms", "Select a node", "Apply a split"], rows)
    print(f"Stop answered in {stopping:.0f} ms.")
    window.documents.keeper.save(folder / "xor.pbc")
    window.close()


if __name__ == "__main__":
    main()
