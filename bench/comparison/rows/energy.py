"""Points to packed energy matrices."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from comparison.bench import Bench
from comparison.contest import Contender, judge, measure, race, timed
from comparison.peers import kriging, lapack
from comparison.peers.arrays import Array, ArrayLibrary, numpy_library
from comparison.peers.on_device import device_contender
from comparison.point_sets import RANGES, Floats, PointSets
from comparison.product import Executor
from comparison.records import Line, Work
from comparison.rows import kriging_cases as cases


def packed_size(n: Array) -> Array:
    return n * (n + 1) // 2


def _read(sets: PointSets, packed: Floats) -> list[Floats]:
    return [cases.leading(packed, packed_size(sets.sizes))]


def _ours(executor: Executor, sets: PointSets) -> Contender:
    packed = executor.allocate(sets.count, packed_size(sets.capacity))
    return cases.our_entry(executor, "energy", sets, {"packed": packed}, partial(_read, sets))


def _work(sets: PointSets, share_of_dense: float = 1) -> Work:
    n = sets.sizes.astype(float)
    return Work((share_of_dense * n**3 + 15 * n**2).sum(), 8 * (3 * n + packed_size(n)).sum())


def _share_of_dense(sets: PointSets) -> float:
    """What is left of the n³ operations when the zeros of the Cholesky factor are passed over, as on the CPU."""
    operations = 0
    for points, n in zip(sets.points, sets.sizes, strict=True):
        (matrix,), _ = kriging.correlations(numpy_library(), points[None, :n], RANGES)
        below = np.count_nonzero(np.linalg.cholesky(matrix), axis=0) - 1
        operations += (below * below + 2 * below * np.arange(n, 0, -1)).sum()
    return float(operations / (sets.sizes**3).sum())


def _lapack_peers(bench: Bench, sets: PointSets) -> Iterator[Contender]:
    packed = np.empty((sets.count, packed_size(sets.capacity)))
    request = sets.arguments() | {"packed": packed}
    return lapack.loops(bench, "lapack_energy", request, ["potrf+potri"], lambda _: _read(sets, packed))


def on_cpu(bench: Bench) -> Iterator[Line]:
    for size in bench.settings.sizes or cases.CPU_SIZES:
        sets = bench.faces.sparsed(size, bench.count(cases.faces_for(size, 4096 * bench.settings.threads, 2)))
        peers = race(_lapack_peers(bench, sets), bench.settings.repeats)
        work = _work(sets, _share_of_dense(sets.last(cases.COMPARED_FACES)))
        for cpu in bench.cpus:
            target = cases.cpu_target(size, 6 if cpu.machine == "avx512" else 3)
            line = Line(f"energy, n={size}, {sets.count:,} faces", cpu.machine, target_ratio=target, work=work)
            yield judge(line, measure(_ours(cpu, sets), bench.settings.repeats), peers, cases.agreement)


def _gpu_peers(bench: Bench, sets: PointSets) -> Iterator[Contender]:
    packed = bench.gpu.allocate(sets.count, packed_size(sets.capacity))
    run = partial(bench.cuda_peers, "energy", packed=packed, **sets.arguments(bench.gpu.upload))
    for triangle in "LU":
        for chunk in (1024, 8192, 32768):
            yield Contender(
                "potrfBatched+trsmBatched",
                partial(run, triangle=triangle, chunk=chunk),
                lambda _: _read(sets, packed.download(cases.COMPARED_FACES)),
                f"{triangle} by {chunk}",
            )

    def solve(inverter: str, library: ArrayLibrary, points: Array, sills: Array) -> list[Array]:
        return [kriging.energy_matrices(library, points, sills, RANGES, inverter)[-cases.COMPARED_FACES :]]

    for name, inverter in [("PyTorch", "Cholesky"), ("PyTorch", "LU"), ("CuPy", "LU")]:
        inputs = [sets.points, sets.sills]
        read = partial(_read, sets)
        yield device_contender(name, partial(solve, inverter), inputs, read, setting=inverter)


def on_gpu(bench: Bench) -> Iterator[Line]:
    for size in cases.fixed(bench.settings.sizes) or [cases.STANDARD, cases.LARGE]:
        sets = bench.gpu_faces.sparsed(size, bench.count(cases.faces_for(size, 65_536, 1.5)))
        ours = measure(_ours(bench.gpu, sets), bench.settings.repeats)
        peers = race(_gpu_peers(bench, sets), bench.settings.repeats)
        target = 4 if size in (cases.STANDARD, cases.LARGE) else None
        line = Line(f"energy, n={size}, {sets.count:,} faces", "gpu", target_ratio=target, work=_work(sets))
        yield judge(line, ours, peers, cases.agreement)


def million_on_gpu(bench: Bench) -> Iterator[Line]:
    """The matrices stay on the device. What the transfers would cost is reported apart."""
    sets = bench.gpu_faces.sparsed(cases.STANDARD, bench.count(1_000_000))
    ours = measure(_ours(bench.gpu, sets), bench.settings.repeats)
    reference = measure(_ours(bench.widest_cpu, sets.last(cases.COMPARED_FACES)), 1)
    upload = measure(Contender("upload", partial(bench.gpu.upload, sets.points)), 3)
    download = timed(bench.gpu.allocate(sets.count // 8, packed_size(sets.capacity)).download)
    yield Line(
        f"energy left on the device, n=53, {sets.count:,} faces",
        "gpu",
        ours.seconds,
        target_seconds=0.1 if sets.count == 1_000_000 else None,
        work=_work(sets),
        checks=cases.agreement(ours.result, reference.result),
        notes=[
            f"points go up in {upload.seconds:.3f} s",
            f"matrices would come down in {8 * download.seconds:.3f} s (scaled from an eighth)",
            "checked against our CPU path",
        ],
    )
