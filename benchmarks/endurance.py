"""Edits and searches in the real window for a long time, and prints its memory as it goes."""

import argparse
import itertools
import threading
import time
from pathlib import Path

import psutil

from benchmarks.common import print_table
from benchmarks.driving import empty_window, idle, is_drawn, open_table, wait
from pbc_app.model.best_splits import best_draft
from pbc_app.ui.main_window import MainWindow


def work_a_round(window: MainWindow, turn: int) -> None:
    """Splits twice, asks in each way, accepts a subtree, and takes it all back."""
    bench, workspace = window.bench, window.bench.workspace
    bench.show_dock(list(bench.docks)[turn % len(bench.docks)])
    for depth in range(2):
        segment = workspace.data.segment(workspace.shown[(turn + depth) % len(workspace.shown)])
        workspace.set_draft(best_draft(workspace.table, segment, 2))
        workspace.apply_draft()
        workspace.select_next_open_leaf()
        wait(lambda: is_drawn(window))
    bench.show_page(bench.suggest)
    bench.suggest.start()
    idle(300)
    bench.show_page(bench.improve)
    bench.improve.controls.learner.setCurrentText(("Compact", "IIDT")[turn % 2])
    bench.improve.start()
    idle(500)
    bench.improve.stop()
    if found := bench.improve.answer:
        workspace.accept("improve", workspace.path, found.best.root, validation_used=False)
    bench.improve.forget()
    idle(200)
    while workspace.history.to_undo:
        workspace.undo()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("--minutes", type=float, default=60)
    arguments = parser.parse_args()
    with empty_window() as (window, _):
        open_table(window, arguments.csv)
        started, turns = time.monotonic(), itertools.count(1)

        def after(minutes: float) -> list[object]:
            while (turn := next(turns)) and time.monotonic() < started + 60 * minutes:
                work_a_round(window, turn)
            return [f"{minutes:g}", turn, f"{psutil.Process().memory_info().rss / 1e6:.0f}", threading.active_count()]

        print_table(["Minutes", "Rounds", "MB", "Threads"], (after(arguments.minutes * n / 12) for n in range(1, 13)))


if __name__ == "__main__":
    main()
