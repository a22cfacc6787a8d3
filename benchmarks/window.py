"""Times each feature in the real window on one table. Figures are seconds, unless their name gives a unit."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.common import print_table, timed
from benchmarks.driving import answering, click, empty_window, finished, idle, is_drawn, move_mouse, open_table, wait
from benchmarks.memory import peak_megabytes
from learners.catalogue import learn, settings_for
from learners.fitting import fit
from learners.task import Task
from pbc_app.model.draft import Draft
from pbc_app.model.jobs import Job
from pbc_app.model.segments import Segment
from pbc_app.ui.dialogs.export_dialog import OFFERED
from pbc_app.ui.judging import JUDGING
from pbc_app.ui.main_window import MainWindow

REPEATS = 15
LEAVES = 60

type Figures = Iterator[tuple[str, float]]


def redrawn(window: MainWindow, act: Callable[[], object]) -> tuple[float, float]:
    return finished(act, partial(is_drawn, window))


def repeated(name: str, runs: list[tuple[float, float]]) -> Figures:
    yield name, median(seconds for seconds, _ in runs)
    yield f"{name}, longest pause", max(pause for _, pause in runs)


def awaited(name: str, act: Callable[[], object], until: Callable[[], object]) -> Figures:
    yield from zip((name, f"{name}, longest pause"), finished(act, until), strict=True)


def n_values(segment: Segment) -> int:
    return len(np.unique(segment.column[:1000]))


def looking(window: MainWindow) -> Figures:
    workspace, view = window.bench.workspace, window.bench.data.view
    n_rows, viewport = len(workspace.data.rows), view.viewport()
    index = max(range(len(view.picture.segments)), key=lambda i: n_values(view.picture.segments[i]))

    def place(share: float, segment: int = index) -> QPointF:
        return view.to_screen().map(QPointF(*view.picture.centre_of(segment, int(share * n_rows))))

    def zoom(step: int) -> None:
        at, button, modifier = place(0.5), Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier
        wheel = QWheelEvent(
            at,
            viewport.mapToGlobal(at),
            QPoint(),
            QPoint(0, step),
            button,
            modifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(viewport, wheel)

    shares = np.linspace(0.2, 0.8, REPEATS).tolist()
    places = [place(share, turn % len(view.picture.segments)) for turn, share in enumerate(shares)]
    yield from repeated("hover", [redrawn(window, partial(move_mouse, viewport, at)) for at in places])
    yield from repeated("zoom", [redrawn(window, partial(zoom, 40)) for _ in shares])
    yield from repeated("draw", [redrawn(window, view.fit) for _ in shares])
    QTest.mouseDClick(viewport, Qt.MouseButton.LeftButton, pos=place(0.5).toPoint())
    ends = [view.to_screen().map(QPointF(*p)) for p in view.picture.border_path(index, workspace.draft.borders[0])]
    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=(ends[0] * 0.3 + ends[1] * 0.7).toPoint())
    yield from repeated(
        "drag a cut",
        [redrawn(window, partial(move_mouse, viewport, place(share), Qt.MouseButton.LeftButton)) for share in shares],
    )
    if workspace.draft.borders[0] < 0.6 * n_rows and not workspace.draft.segment.n_missing:
        raise AssertionError("The cut did not follow the mouse")
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton)
    workspace.discard_draft()


def editing(window: MainWindow, when: str = "") -> Figures:
    """Selects either branch of the root in turn, and splits it in three on one attribute after another."""
    workspace, tree = window.bench.workspace, window.bench.knowledge.view
    selecting, splitting, undoing = [], [], []
    for turn in range(REPEATS):
        workspace.select((turn % 2,))
        wait(partial(is_drawn, window))
        selecting.append(redrawn(window, partial(tree.picked.emit, (1 - turn % 2,))))
        segment = workspace.data.segment(workspace.shown[turn % len(workspace.shown)])
        borders = {segment.nearest_border(segment.n_present * share) for share in (0.25, 0.75)} - {None}
        workspace.set_draft(Draft.at_borders(workspace.table, segment, sorted(borders)))
        if workspace.can_apply_draft:
            splitting.append(redrawn(window, window.named_actions["apply"].trigger))
            undoing.append(redrawn(window, window.named_actions["undo"].trigger))
    for name, times in (("select", selecting), ("split", splitting), ("undo", undoing)):
        yield from repeated(name + when, times)


def halve(window: MainWindow) -> None:
    workspace = window.bench.workspace
    segment = max(workspace.data.segments(workspace.shown[:50]), key=n_values)
    workspace.set_draft(Draft.at_borders(workspace.table, segment, [segment.nearest_border(segment.n_present / 2)]))
    workspace.apply_draft()


def asking(window: MainWindow) -> Figures:
    bench, workspace = window.bench, window.bench.workspace
    workspace.select(())
    hints = bench.docks["hints"]
    yield from awaited("hints", window.named_actions["hints"].trigger, lambda: hints.panel.is_known)
    hints.hide()
    yield from awaited("suggest, first answer", window.named_actions["ask"].trigger, lambda: bench.suggest.answer)
    yield from awaited(
        "suggest, by lookahead", tuple, lambda: bench.suggest.answer[0].samples or not bench.suggest.is_running
    )
    bench.suggest.stop()
    bench.show_page(bench.improve)
    bench.improve.controls.seconds.setValue(0)
    for learner in ("Compact", "IIDT"):
        workspace.select(())
        bench.improve.controls.learner.setCurrentText(learner)
        yield from awaited(f"{learner}, first tree", bench.improve.start, lambda: bench.improve.answer)
        yield f"{learner}, longest pause in two more seconds", finished(partial(idle, 2000), lambda: True)[1]
        yield f"{learner}, stop", redrawn(window, partial(click, bench.improve.stop_button))[0]
        bench.improve.forget()
    bench.machine.hide()
    # This search runs outside the panel, which would drop it at the first edit of its subtree.
    task = Task.at(workspace.tree, (), workspace.table)
    search = Job(learn(task, settings_for("iidt", seconds=3600, n_jobs=-1)))
    yield from editing(window, " while IIDT runs")
    yield "IIDT, until its threads have ended", finished(search.stop, lambda: not search.is_running)[0]


def judging(window: MainWindow) -> Figures:
    bench = window.bench
    bench.workspace.select(())
    bench.show_page(bench.prune)
    yield from awaited("prune, first answer", bench.prune.start, lambda: bench.prune.answer)
    bench.prune.forget()
    bench.machine.hide()
    for dock in JUDGING:
        widget = bench.docks[dock.name]
        yield from awaited(dock.name, window.named_actions[dock.name].trigger, lambda w=widget: not w.panel.is_busy)
        widget.hide()


def writing(window: MainWindow, csv: Path, folder: Path, fits_a_png: bool) -> Figures:
    def written(name: str, action: str, *paths: Path, form: int = 0) -> Figures:
        with answering(*paths, form=form):
            yield from awaited(name, window.named_actions[action].trigger, paths[-1].exists)
            idle(100)

    yield from written("save", "save", folder / "work.pbc")
    yield from written("export json", "export", folder / "tree.json")
    for form, (name, offer) in enumerate(OFFERED.items()):
        if fits_a_png or name != "png":
            yield from written(f"export {name}", "export as", folder / f"{name}{offer.suffix}", form=form)
    yield from written("score", "score", csv, folder / "scored.csv")


def in_this_process(csv: Path, leaves: int | None) -> Figures:
    with empty_window() as (window, folder):
        process, figures = psutil.Process(), list[tuple[str, float]]()
        empty = process.memory_info().rss / 1e6

        def open_and_edit() -> None:
            figures.extend(zip(("open", "open, longest pause"), open_table(window, csv), strict=True))
            figures.extend(looking(window))
            halve(window)
            figures.extend(editing(window))

        yield "memory beyond the empty app, MB", peak_megabytes(process, open_and_edit) - empty
        yield from figures
        workspace = window.bench.workspace
        yield "the table as float64, MB", workspace.table.values.nbytes / 1e6
        columns = [np.ascontiguousarray(column[workspace.data.rows]) for column in workspace.table.values]
        yield "stable argsort of that node", timed(lambda: [np.argsort(c, kind="stable")[0] for c in columns])[0]
        yield from asking(window)
        grown = fit(workspace.table, settings_for("id3", max_leaves=leaves or LEAVES, binary=True, n_jobs=-1))
        workspace.accept("grow", (), grown.root, validation_used=False)
        if leaves:
            yield from editing(window, f" among {grown.root.n_leaves:,} leaves")
        yield from judging(window)
        yield from writing(window, csv, folder, fits_a_png=not leaves)


def whole_processes(csv: Path) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        commands = {
            "first picture, whole process": ["-m", "benchmarks.first_picture"],
            "pandas.read_csv, whole process": ["-c", "import pandas, sys; pandas.read_csv(sys.argv[1])"],
        }
        run = partial(subprocess.run, check=True, env=os.environ | {"PBC_STATE_DIR": folder}, stderr=subprocess.DEVNULL)
        rounds = [[timed(partial(run, [sys.executable, *words, csv]))[0] for words in commands.values()] for _ in "123"]
        yield from zip(commands, map(median, zip(*rounds, strict=True)), strict=True)


def measure(csv: Path, leaves: int | None = None) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.window", csv, "--json", *(["--leaves", str(leaves)] if leaves else [])]
    inside = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return dict(whole_processes(csv)) | inside


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--leaves", type=int, help="the size of the tree that is judged and exported")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    figures = in_this_process(arguments.csv, arguments.leaves)
    if arguments.json:
        print(json.dumps(dict(figures)))
    else:
        print_table(["Feature", "Figure"], ((name, f"{figure:.3f}") for name, figure in figures))


if __name__ == "__main__":
    main()
