"""Bending modes at scan density."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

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


def _values(found: list[banded.Found]) -> Floats:
    return np.array([each.values for each in found])


def _fewest_solves(trials: list[DenseSet], guide: DenseSet, threads: int) -> banded.Setting:
    """The cheapest setting that is accurate on every trial, against eigsh run to machine precision.

    Solves take all the time that eigsh's settings can change, and counting them on the guide is not upset by noise.
    """

    def values(setting: banded.Setting) -> Floats:
        return _values(share_out(partial(banded.leading_modes, count=COUNT, setting=setting), trials, threads).result)

    exact = values(banded.Setting())
    settings = [banded.Setting(True, *each) for each in product((12, 20, 40, 80), (1e-3, 1e-4, 1e-5, 1e-6))]
    settings.sort(key=lambda setting: banded.leading_modes(*guide, COUNT, setting).solves)
    return next(each for each in settings if _agreement(values(each), exact)[0].error <= ACCURACY)


def _beside(bench: Bench, case: str, peers: Standings, entry: Callable[[Executor], Contender]) -> Iterator[Line]:
    for cpu in bench.cpus:
        ours = measure(entry(cpu), min(bench.settings.repeats, MOST_REPEATS))
        yield judge(Line(case, cpu.machine, target_ratio=2), ours, peers, _agreement)


def _scipy_alone(one: DenseSet, setting: banded.Setting, threads: int) -> Contender:
    from threadpoolctl import threadpool_limits  # A GPU machine need not have it

    def run() -> list[banded.Found]:
        with threadpool_limits(threads):
            return [banded.leading_modes(*one, COUNT, setting)]

    return Contender(SCIPY, run, _values, f"{setting}, BLAS threads {threads}", starts_warm=True)


def one_set(bench: Bench) -> Iterator[Line]:
    faces = bench.distinct_faces(1000)
    ways = list(product((True, False), sorted({1, bench.settings.threads})))
    # Scattered points are quick enough for heats at full size, whose winner then takes the grid.
    for layout in ("scattered", "grid"):
        one = dense_sets.of_size(faces, layout, 10_000)
        setting = _fewest_solves([one], dense_sets.of_size(faces, layout, 3000), 1)
        entries = {way: _scipy_alone(one, setting._replace(lower=way[0]), way[1]) for way in ways}
        peers = race(entries.values(), min(bench.settings.repeats, MOST_REPEATS))
        ways = [way for way in ways if any(entries[way] is best.contender for best in peers.timings)]
        yield from _beside(bench, f"five leading modes, n=10,000, {layout}", peers, partial(_leading, sets=[one]))


def many_scans(bench: Bench, *, on_gpu: bool) -> Iterator[Line]:
    count, threads = bench.count(1000), bench.settings.threads
    executor = bench.gpu if on_gpu else bench.widest_cpu

    def scipy(sample: list[DenseSet], setting: banded.Setting) -> Contender:
        run = partial(share_out, partial(banded.leading_modes, count=COUNT, setting=setting), sample, threads)
        return Contender(SCIPY, run, _values, str(setting), len(sample) / count)

    for layout in LAYOUTS:
        sets = dense_sets.at_step(bench.distinct_faces(1000), count, layout, SCAN_STEP)
        sample = sets[-max(12, threads) :]
        setting = _fewest_solves(sample, sample[0], threads)
        entries = [scipy(sample, setting._replace(lower=lower)) for lower in (True, False)]
        peers = race(entries, min(bench.settings.repeats, MOST_REPEATS))
        case = f"five leading modes, {count:,} scans at {SCAN_STEP} mm, {layout}"
        line = Line(case, executor.machine, target_ratio=2)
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
