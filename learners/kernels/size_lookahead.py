"""LSID3's estimate of the smallest tree under each candidate split (Figures 8 and 9 of the anytime paper)."""

import math
from typing import NamedTuple, Self

import numpy as np

from learners.arrays import Flags, Ints, Records
from learners.kernels.atomics import claim_task, load, lower_to, stopped
from learners.kernels.chance import derive, uniform
from learners.kernels.gains import best_test, list_tests
from learners.kernels.growing import ZERO_GAIN_CHANCE, grow, visit
from learners.kernels.jit import kernel, routine
from learners.kernels.settling import settle
from learners.kernels.splitting import plant, split_node
from learners.kernels.structures import STOCHASTIC, UNLIMITED, Coded, Growth, Limits, Tally

VERDICT = np.dtype([("cost", np.float64), ("gain", np.float64), ("test", np.int64)])
"""An attribute's best test at a node. The lowest cost wins, then the highest gain."""


_SID3 = (STOCHASTIC, STOCHASTIC)


class Sampling(NamedTuple):
    """`r` samples for each test; but an attribute with more than `most_tests` tests has them drawn by gain:
    `r * most_tests` draws or, if `p` is positive, `p` draws for each row.
    """

    r: int
    most_tests: int = UNLIMITED
    p: float = 0.0
    pruned: bool = False


class Bench(NamedTuple):
    """One thread's space for trying splits and sampling the trees under them."""

    trial: Growth
    sample: Growth
    tests: Records
    tally: Tally

    @classmethod
    def for_data(cls, data: Coded) -> Self:
        tally, n_rows = Tally.for_data(data), len(data.labels)
        return cls(Growth.for_rows(n_rows), Growth.for_rows(n_rows), np.empty_like(tally.tests), tally)


class Question(NamedTuple):
    """Which of the `candidates` is best at each of the first `len(verdicts)` nodes in `growth.pending`?

    A candidate is dropped once it passes its node's cell of `bounds`. With no cells, all are judged in full.
    """

    growth: Growth
    candidates: Flags
    bounds: Ints
    verdicts: Records


@routine
def start_task(data: Coded, limits: Limits, question: Question, task: int, bench: Bench) -> int:
    """Plants the task's node in `bench.trial` and lists its attribute's tests; returns how many."""
    index, attribute = divmod(task, len(data.attributes))
    if not question.candidates[attribute]:
        return 0
    node = question.growth.nodes[question.growth.pending[index]]
    plant(bench.trial, question.growth.rows, node["start"], node["stop"], node["depth"])
    census = visit(data, limits, bench.trial, 0, bench.tally)
    n_tests = list_tests(data, limits, bench.trial.rows, census, attribute, bench.tally)
    for place in range(n_tests):
        bench.tests[place] = bench.tally.tests[place]
    return n_tests


@routine
def _allot_samples(sampling: Sampling, n_rows: int, tests: Records, best: int, seed: int, control: Ints) -> None:
    drawn, total = len(tests) > sampling.most_tests, 0.0
    for test in tests:
        # A size lookahead has no use for the spread, so that field holds the chances up to each test.
        total += test["gain"] + ZERO_GAIN_CHANCE
        test["samples"], test["spread"] = 0 if drawn else sampling.r, total
    if not drawn:
        return
    tests[best]["samples"] = 1
    for draw in range(math.ceil(sampling.p * n_rows) if sampling.p > 0 else sampling.r * sampling.most_tests):
        if stopped(control):
            return
        point, low, high = uniform(derive(seed, -2 - draw)) * total, 0, len(tests) - 1
        while low < high:
            middle = (low + high) >> 1
            low, high = (middle + 1, high) if tests[middle]["spread"] <= point else (low, middle)
        tests[low]["samples"] += 1


@routine
def _smallest_sample(
    data: Coded,
    limits: Limits,
    pruned: bool,
    child: int,
    samples: int,
    most: int,
    seed: int,
    bench: Bench,
    control: Ints,
) -> int:
    """The fewest leaves among the SID3 trees for a child of the trial, or `most + 1` if all have more."""
    node, smallest = bench.trial.nodes[child], most + 1
    for sample in range(samples):
        plant(bench.sample, bench.trial.rows, node["start"], node["stop"], node["depth"])
        limit = UNLIMITED if pruned else smallest - 1
        leaves, n_nodes = grow(
            data, limits, _SID3, derive(seed, sample), limit, bench.sample, None, bench.tally, control
        )
        if pruned and not stopped(control):
            leaves = settle(bench.sample.nodes, n_nodes, pruned)
        smallest = min(smallest, leaves)
        if smallest <= 2 - pruned or stopped(control):
            break
    return smallest


@kernel
def estimate_sizes(
    data: Coded, limits: Limits, sampling: Sampling, seed: int, question: Question, bench: Bench, control: Ints
) -> None:
    """Answers `question`, sharing its (node, attribute) tasks with the other threads that do the same."""
    tests, trial = bench.tests, bench.trial
    for _ in range(question.verdicts.size):
        task = claim_task(control, question.verdicts.size)
        if task < 0:
            return
        index, attribute = divmod(task, len(data.attributes))
        n_tests = start_task(data, limits, question, task, bench)
        if n_tests == 0:
            continue
        node = question.growth.nodes[question.growth.pending[index]]
        task_seed, greediest = (
            derive(derive(seed, question.growth.pending[index]), attribute),
            best_test(bench.tally, n_tests),
        )
        _allot_samples(sampling, node["stop"] - node["start"], tests[:n_tests], greediest, task_seed, control)
        verdict, own_bound = question.verdicts[index, attribute], UNLIMITED
        for turn in range(n_tests):
            place = (greediest + turn) % n_tests
            test = tests[place]
            if test["samples"] == 0:
                continue
            plant(trial, question.growth.rows, node["start"], node["stop"], node["depth"])
            n_nodes = split_node(data, limits, trial, 0, attribute, test["test"], 1, bench.tally)
            # Each child starts at one leaf. Only a test that is sure to lose is dropped, so the winner
            # does not depend on when other threads lower the bound.
            total, bound = n_nodes - 1, own_bound
            for child in range(1, n_nodes):
                if len(question.bounds):
                    bound = min(bound, load(question.bounds, index))
                if total > bound:
                    break
                child_seed, most = derive(derive(task_seed, place), child), bound - total + 1
                total += (
                    _smallest_sample(
                        data, limits, sampling.pruned, child, test["samples"], most, child_seed, bench, control
                    )
                    - 1
                )
            if stopped(control):
                return
            if total <= bound and (total < verdict["cost"] or test["gain"] > verdict["gain"]):
                verdict["test"], verdict["gain"], verdict["cost"] = test["test"], test["gain"], total
                own_bound = total
                if len(question.bounds):
                    lower_to(question.bounds, index, total)
