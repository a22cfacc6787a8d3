"""ID3-k's entropy k levels below each candidate split (Figure 3 of the anytime paper)."""

import numpy as np

from learners.arrays import Ints, Records
from learners.kernels.atomics import claim_task, stopped
from learners.kernels.gains import list_tests, score_attributes
from learners.kernels.growing import ROUNDING, may_split, visit
from learners.kernels.jit import kernel, routine
from learners.kernels.size_lookahead import Bench, Question, start_task
from learners.kernels.splitting import split_node
from learners.kernels.structures import Coded, Limits

FRAME = np.dtype(
    [(name, np.int64) for name in ("node", "attribute", "next_test", "next_child", "end")]
    + [("total", np.float64), ("least", np.float64)]
)
"""One level of the search: the split being tried at `node`, and the least impurity that any has left."""


@routine
def _try_next_split(data: Coded, limits: Limits, frames: Records, level: int, bench: Bench) -> bool:
    frame, trial = frames[level], bench.trial
    census = visit(data, limits, trial, frame["node"], bench.tally)
    while frame["attribute"] < len(data.attributes):
        if frame["next_test"] < list_tests(data, limits, trial.rows, census, frame["attribute"], bench.tally):
            test, first = bench.tally.tests[frame["next_test"]]["test"], frames[level - 1]["end"]
            frame["end"] = split_node(data, limits, trial, frame["node"], frame["attribute"], test, first, bench.tally)
            frame["next_child"] = first
            frame["next_test"] += 1
            return True
        frame["attribute"] += 1
        frame["next_test"] = 0
    return False


@routine
def _least_impurity(data: Coded, limits: Limits, n_nodes: int, frames: Records, bench: Bench, control: Ints) -> float:
    """What remains below the trial's split after `len(frames)` more levels of the best splits."""
    trial = bench.trial
    # Each split costs a trifle, so that of two equally good lookahead trees the smaller wins.
    split_cost = 10 * ROUNDING * trial.nodes[0]["weight"]
    frames[0]["next_child"], frames[0]["end"], frames[0]["total"] = 1, n_nodes, 0.0
    level = 0
    while not stopped(control):
        frame = frames[level]
        if frame["next_child"] < frame["end"]:
            child = frame["next_child"]
            frame["next_child"] += 1
            census = visit(data, limits, trial, child, bench.tally)
            if not may_split(limits, census, trial.nodes[child]["depth"]):
                frame["total"] += census.impurity
            elif level + 1 == len(frames):
                gain = score_attributes(data, limits, trial.rows, census, None, bench.tally, control)
                frame["total"] += census.impurity - max(gain - split_cost, 0.0)
            else:
                level += 1
                below = frames[level]
                below["node"], below["attribute"], below["next_test"] = child, 0, 0
                below["next_child"], below["end"] = 0, 0
                below["total"], below["least"] = census.impurity, census.impurity
        elif level == 0:
            break
        else:
            frame["least"] = min(frame["least"], frame["total"])
            frame["total"] = split_cost
            if not _try_next_split(data, limits, frames, level, bench):
                level -= 1
                frames[level]["total"] += frame["least"]
    return float(frames[0]["total"])


@kernel
def look_ahead(data: Coded, limits: Limits, frames: Records, question: Question, bench: Bench, control: Ints) -> None:
    """Answers `question` for k = `len(frames) + 1`, sharing its tasks with other threads."""
    for _ in range(question.verdicts.size):
        task = claim_task(control, question.verdicts.size)
        if task < 0:
            return
        index, attribute = divmod(task, len(data.attributes))
        verdict = question.verdicts[index, attribute]
        for test in bench.tests[: start_task(data, limits, question, task, bench)]:
            if stopped(control):
                return
            n_nodes = split_node(data, limits, bench.trial, 0, attribute, test["test"], 1, bench.tally)
            root = bench.trial.nodes[0]
            remaining = _least_impurity(data, limits, n_nodes, frames, bench, control)
            cost = np.rint(remaining / (ROUNDING * root["weight"]))
            if cost < verdict["cost"] or (cost == verdict["cost"] and test["gain"] > verdict["gain"]):
                verdict["test"], verdict["gain"], verdict["cost"] = test["test"], test["gain"], cost
