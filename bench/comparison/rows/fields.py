"""Variograms and kriging of one field of scattered points."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from comparison.bench import Bench
from comparison.contest import Contender, difference, judge, measure, race
from comparison.peers import geostatistics as peers
from comparison.peers.geostatistics import Model
from comparison.point_sets import Floats
from comparison.product import Executor
from comparison.records import Check, Line

SIDE = 1000.0
SHAPES = ["spherical", "exponential"]
# PyKrige keeps a table of every pair, even for a moving neighbourhood.
MOST_PYKRIGE_POINTS = 5000
# GSTools takes over a minute for 2,000 points, which PyKrige does in a second.
MOST_GSTOOLS_POINTS = 500


def _field(count: int, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    x, y = random.uniform(0, SIDE, (2, count))
    return np.column_stack([x, y, np.sin(x / 70) * np.cos(y / 110) + 0.2 * random.standard_normal(count)])


def _same_lags(ours: Floats, theirs: Floats) -> list[Check]:
    return [Check(difference([ours], [theirs]), 1e-9)]


def _same_surface(ours: Floats, theirs: Floats) -> list[Check]:
    # gstat ranks neighbours in single precision, so at a rare place it takes another.
    errors = np.abs(ours - theirs) / np.abs(theirs).max(1, keepdims=True)
    return [Check(float(np.quantile(errors, 0.999)), 1e-9)]


def variograms(bench: Bench) -> Iterator[Line]:
    settings, cutoff, lags = bench.settings, SIDE / 2, 15
    for count in (200, 20_000):
        points = _field(count, 1)
        entrants = [Contender("gstat", partial(peers.gstat_variogram, settings.scratch, points, cutoff, lags))]
        entrants.append(Contender("GSTools", partial(peers.gstools_variogram, points, cutoff, lags, settings.threads)))
        standings = race(entrants, min(3, settings.repeats))
        for cpu in bench.cpus:
            ours = Contender("Facewright", partial(cpu, "semivariances", points=points, cutoff=cutoff, lags=lags))
            line = Line(f"variogram, {count:,} points", cpu.machine, target_ratio=3)
            yield judge(line, measure(ours, settings.repeats), standings, _same_lags)


def _krige(cpu: Executor, points: Floats, places: Floats, model: Model, neighbours: int) -> Floats:
    results = np.empty((2, len(places)))
    terms = {"shape": SHAPES.index(model.shape), "nugget": model.nugget, "sill": model.sill}
    cpu(
        "krige", points=points, places=places, ranges=[model.range] * 2, neighbours=neighbours, results=results, **terms
    )
    return results


def _contest(bench: Bench, count: int, wanted: int, shape: str, neighbours: int) -> Iterator[Line]:
    settings, model = bench.settings, Model(shape, 0.04, 0.3, 300)
    case = (_field(count, 1), _field(wanted, 2), model)
    entrants = []
    for processes in {1, settings.threads}:
        run = partial(peers.gstat_kriging, settings.scratch, *case, neighbours, processes)
        entrants.append(Contender("gstat", run, setting=f"processes={processes}", starts_warm=True))
    if count <= MOST_PYKRIGE_POINTS:
        backend = "C" if neighbours else "vectorized"
        entrants.append(
            Contender("PyKrige", partial(peers.pykrige_kriging, *case, neighbours, backend), setting=backend)
        )
    if not neighbours and count <= MOST_GSTOOLS_POINTS:
        entrants.append(Contender("GSTools", partial(peers.gstools_kriging, *case, settings.threads)))
    standings = race(entrants, min(3, settings.repeats))
    name = f"kriging {wanted:,} places from {neighbours or 'all'} of {count:,} points, {shape}"
    for cpu in bench.cpus:
        ours = measure(Contender("Facewright", partial(_krige, cpu, *case, neighbours)), settings.repeats)
        yield judge(Line(name, cpu.machine, target_ratio=3), ours, standings, _same_surface)


def from_every_point(bench: Bench) -> Iterator[Line]:
    yield from _contest(bench, 150, 3000, "spherical", 0)
    yield from _contest(bench, 2000, 2000, "exponential", 0)


def from_neighbours(bench: Bench) -> Iterator[Line]:
    yield from _contest(bench, 1000, 3000, "spherical", 32)
    yield from _contest(bench, bench.count(1_000_000), 50_000, "exponential", 32)
