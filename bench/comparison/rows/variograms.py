"""The trend, the variograms along x and y, and the ranges fitted to them."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from comparison.bench import Bench
from comparison.contest import Contender, difference, judge, measure, race
from comparison.peers import kriging
from comparison.peers.arrays import Array, ArrayLibrary, numpy_library
from comparison.peers.on_device import LIBRARIES, device_contender
from comparison.peers.processes import share_out
from comparison.point_sets import Floats, PointSets
from comparison.product import Executor
from comparison.records import Check, Line, Work
from comparison.rows.kriging_cases import COMPARED_FACES

STRUCTURE = np.dtype([("sill", "f8"), ("ranges", "f8", 2), ("status", "i4")], align=True)


class Found(NamedTuple):
    ranges: Floats
    semivariances: Floats


def _ours(executor: Executor, sets: PointSets) -> Contender:
    structures = executor.allocate(sets.count, dtype=STRUCTURE)

    def read(_: None) -> Found:
        # The timed call keeps only the fits, as sizing does. A second shows the variograms behind them.
        last = sets.last(COMPARED_FACES)
        bins, fits = executor.allocate(last.count, 2, kriging.LAGS, 2), executor.allocate(last.count, dtype=STRUCTURE)
        binned = bins.as_argument() | {"size": last.count * 2 * kriging.LAGS}
        executor("structure", structures=fits, variograms=binned, **last.arguments(executor.upload))
        return Found(structures.download(COMPARED_FACES)["ranges"], bins.download()[..., 1])

    run = partial(executor, "structure", structures=structures, variograms=None, **sets.arguments(executor.upload))
    return Contender(f"Facewright on {executor.machine}", run, read)


def _agreement(ours: Found, theirs: Found) -> list[Check]:
    # A misfit can have several minima, and peers stop short of them, so ranges are compared by the median.
    ranges = np.median(np.abs(ours.ranges / theirs.ranges[-COMPARED_FACES:] - 1))
    semivariances = difference(ours.semivariances, theirs.semivariances[-COMPARED_FACES:])
    return [Check(semivariances, 1e-8), Check(float(ranges), 1e-2)]


def _line(sets: PointSets, machine: str) -> Line:
    n = sets.sizes.astype(float)
    work = Work(10 * (n * (n - 1) / 2).sum(), 24 * n.sum())
    return Line(f"variograms and ranges, {sets.count:,} faces", machine, target_ratio=10, work=work)


def _with_gstools(points: Floats) -> Found:
    import gstools

    gstools.config.NUM_THREADS = 1
    (residuals,), (sill,) = kriging.detrend(numpy_library(), points[None], np.array([len(points)]))
    lags, semivariances, pairs = gstools.vario_estimate(
        points[:, :2].T,
        residuals,
        # Bins that no pair can reach would only slow it down.
        np.arange(np.hypot(*np.ptp(points[:, :2], axis=0)) + 1),
        direction=np.eye(2),
        angles_tol=np.pi / 4,
        return_counts=True,
    )
    ranges = []
    for window, counts in zip(semivariances, pairs, strict=True):
        model, used = gstools.Spherical(dim=1, var=sill, len_scale=25), counts > 0
        weights, guess = np.sqrt(counts[used]), "current"
        model.fit_variogram(
            lags[used], window[used], var=False, nugget=False, weights=weights, init_guess=guess, loss="linear"
        )
        ranges.append(model.len_scale)
    return Found(np.array(ranges), np.pad(semivariances, [(0, 0), (0, kriging.LAGS - len(lags))]))


def on_cpu(bench: Bench) -> Iterator[Line]:
    sets = bench.faces.traced(bench.count(10_000))
    sample = sets.last(COMPARED_FACES * bench.settings.threads)
    faces = [(points[:size],) for points, size in zip(sample.points, sample.sizes, strict=True)]
    gstools = Contender(
        "GSTools",
        partial(share_out, _with_gstools, faces, bench.settings.threads),
        lambda found: Found(*map(np.array, zip(*found, strict=True))),
        share=sample.count / sets.count,
    )
    peers = race([gstools], bench.settings.repeats)
    for cpu in bench.cpus:
        yield judge(_line(sets, cpu.machine), measure(_ours(cpu, sets), bench.settings.repeats), peers, _agreement)


def _in_chunks(chunk: int, library: ArrayLibrary, points: Array, sizes: Array) -> list[Array]:
    """Every chunk is solved, and the last is kept."""
    for end in reversed(range(len(points), 0, -chunk)):
        faces = slice(max(end - chunk, 0), end)
        _, ranges, semivariances = kriging.analyse_structure(library, points[faces], sizes[faces])
    return [ranges, semivariances]


def on_gpu(bench: Bench) -> Iterator[Line]:
    sets = bench.gpu_faces.traced(bench.count(16_384))
    ours = measure(_ours(bench.gpu, sets), bench.settings.repeats)
    inputs = [sets.points, sets.sizes]
    peers = [
        device_contender(name, partial(_in_chunks, chunk), inputs, Found, setting=f"by {chunk}")
        for name in LIBRARIES
        for chunk in (1024, 8192)
    ]
    yield judge(_line(sets, "gpu"), ours, race(peers, bench.settings.repeats), _agreement)
