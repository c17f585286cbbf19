"""Bending modes at scan density."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from comparison import dense_sets
from comparison.bench import Bench
from comparison.contest import Contender, Standings, judge, measure, race
from comparison.dense_sets import LAYOUTS, DenseSet
from comparison.peers import banded
from comparison.peers.processes import share_out
from comparison.point_sets import RANGES, Floats
from comparison.product import Executor
from comparison.records import Check, Line

COUNT = 5
ACCURACY = 1e-8
SCAN_STEP = 2
# Runs here take seconds each.
MOST_REPEATS = 3
SCIPY = "SciPy cholesky_banded + eigsh"
NUMPY = "NumPy inv + eigvalsh"


def _agreement(ours: Floats, theirs: Floats) -> list[Check]:
    """Each eigenvalue against its own size. A peer's sample is the last sets."""
    return [Check(float(np.abs(ours[-len(theirs) :] / theirs - 1).max()), ACCURACY)]


def _ours(executor: Executor, sets: list[DenseSet], call: str, **counts: int) -> Contender:
    request = [{"points": each.points, "sill": each.sill} for each in sets]
    run = partial(executor, call, sets=request, ranges=RANGES, **counts)
    return Contender(f"Facewright on {executor.machine}", run, np.array)


def _leading(executor: Executor, sets: list[DenseSet]) -> Contender:
    return _ours(executor, sets, "bending_modes", leading=COUNT, most_global=0)


def _in_turn(sets: list[DenseSet], **setting: Any) -> list[Floats]:
    return [banded.leading_modes(*each, COUNT, **setting) for each in sets]


def _best_setting(trial: DenseSet, solve: Callable[..., Any]) -> dict[str, Any]:
    """The fastest that is accurate enough on one set, where heats are affordable."""
    exact = banded.leading_modes(*trial, COUNT, lower=True, basis=80, tolerance=0)
    grid = product((True, False), (20, 40, 80), (1e-4, 1e-6))
    settings = [dict(zip(("lower", "basis", "tolerance"), each, strict=True)) for each in grid]
    timings = [
        (measure(Contender(SCIPY, partial(solve, [trial], **each), np.array, str(each)), 1), each) for each in settings
    ]
    # A tenth of the allowance, since other sets converge less well.
    accurate = [pair for pair in timings if _agreement(pair[0].result, exact[None])[0].error <= ACCURACY / 10]
    return min(accurate, key=lambda pair: pair[0].seconds)[1]


def _describe(setting: dict[str, Any]) -> str:
    return f"{'lower' if setting['lower'] else 'upper'}, ncv {setting['basis']}, tol {setting['tolerance']:g}"


def _beside(bench: Bench, case: str, peers: Standings, entry: Callable[[Executor], Contender]) -> Iterator[Line]:
    for cpu in bench.cpus:
        ours = measure(entry(cpu), min(bench.settings.repeats, MOST_REPEATS))
        yield judge(Line(case, cpu.machine, target_ratio=2), ours, peers, _agreement)


def one_set(bench: Bench) -> Iterator[Line]:
    faces = bench.distinct_faces(1000)
    for layout in LAYOUTS:
        sets = [dense_sets.of_size(faces, layout, 10_000)]
        setting = _best_setting(dense_sets.of_size(faces, layout, 3000), _in_turn)
        peer = Contender(SCIPY, partial(_in_turn, sets, **setting), np.array, _describe(setting))
        peers = race([peer], min(bench.settings.repeats, MOST_REPEATS))
        yield from _beside(bench, f"five leading modes, n=10,000, {layout}", peers, partial(_leading, sets=sets))


def many_scans(bench: Bench, *, on_gpu: bool) -> Iterator[Line]:
    count, threads = bench.count(1000), bench.settings.threads
    executor = bench.gpu if on_gpu else bench.widest_cpu

    def shared(sets: list[DenseSet], **setting: Any) -> Any:
        return share_out(partial(banded.leading_modes, count=COUNT, **setting), sets, threads)

    for layout in LAYOUTS:
        sets = dense_sets.at_step(bench.distinct_faces(1000), count, layout, SCAN_STEP)
        setting = _best_setting(sets[0], shared)
        sample = sets[-max(16, 2 * threads) :]
        peer = Contender(SCIPY, partial(shared, sample, **setting), np.array, _describe(setting), len(sample) / count)
        peers = race([peer], min(bench.settings.repeats, MOST_REPEATS))
        line = Line(
            f"five leading modes, {count:,} scans at {SCAN_STEP} mm, {layout}", executor.machine, target_ratio=2
        )
        line.notes.append(f"{np.mean([len(each.points) for each in sets]):,.0f} points a scan")
        line.notes += [f"the peer runs on {threads} CPU cores"] if on_gpu else []
        yield judge(line, measure(_leading(executor, sets), 1), peers, _agreement)


def whole_spectrum(bench: Bench) -> Iterator[Line]:
    for layout in LAYOUTS:
        one = dense_sets.of_size(bench.distinct_faces(1000), layout, 4000)
        peer = Contender(NUMPY, partial(banded.whole_spectrum, *one), np.atleast_2d)
        peers = race([peer], min(bench.settings.repeats, MOST_REPEATS))
        entry = partial(_ours, sets=[one], call="whole_spectrum")
        yield from _beside(bench, f"whole spectrum, n=4,000, {layout}", peers, entry)


def beside_dense_solve(bench: Bench) -> Iterator[Line]:
    def both_ends(values: Floats) -> Floats:
        return np.hstack([values[:COUNT], values[: -COUNT - 1 : -1]])[None]

    cpu = bench.widest_cpu
    for layout in LAYOUTS:
        one = dense_sets.of_size(bench.distinct_faces(1000), layout, 3000)
        ours = measure(_ours(cpu, [one], "bending_modes", leading=COUNT, most_global=COUNT), 1)
        peers = race([Contender(NUMPY, partial(banded.whole_spectrum, *one), both_ends)], 1)
        yield judge(Line(f"five modes at each end, n=3,000, {layout}", cpu.machine), ours, peers, _agreement)
