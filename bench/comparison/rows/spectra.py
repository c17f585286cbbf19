"""Points to the eigenvalues of the energy matrices, with or without their eigenvectors."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, judge, measure, race, timed
from comparison.faces import DISTINCT_GPU_FACES
from comparison.peers import kriging, lapack
from comparison.peers.arrays import numpy_library
from comparison.point_sets import RANGES, Floats, PointSets
from comparison.product import Executor
from comparison.records import Line, Work
from comparison.rows import kriging_cases as cases
from comparison.settings import SetSize


def _read(sets: PointSets, values: Floats, vectors: Floats | None) -> list[Floats]:
    """Signs and near ties leave eigenvectors open, so the matrices that they rebuild are compared."""
    values = cases.leading(values, sets.sizes - 3)
    if vectors is None:
        return [values]
    in_set = np.arange(sets.capacity) < sets.sizes[-len(values) :, None, None]
    vectors = np.where(in_set & (values != 0)[..., None], vectors[-len(values) :], 0)
    return [values, vectors.swapaxes(1, 2) @ (values[..., None] * vectors)]


def _ours(executor: Executor, sets: PointSets, with_vectors: bool) -> Contender:
    shape = (sets.count, sets.capacity - 3)
    vectors = executor.allocate(*shape, sets.capacity) if with_vectors else None
    outputs = {"values": executor.allocate(*shape), "vectors": vectors}
    return cases.our_entry(executor, "spectra", sets, outputs, partial(_read, sets))


def _line(size: SetSize, sets: PointSets, with_vectors: bool, machine: str, target: float | None) -> Line:
    n = sets.sizes.astype(float)
    # Tridiagonalising takes 4n³/3, and carrying the vectors back takes 2n³ more.
    work = Work(((4 / 3 + 2 * with_vectors) * n**3).sum(), 8 * (4 * n + with_vectors * n**2).sum())
    case = f"{'eigenvectors' if with_vectors else 'eigenvalues'}, n={size}, {sets.count:,} faces"
    return Line(case, machine, target_ratio=target, work=work)


def _lapack_peers(bench: Bench, sets: PointSets, with_vectors: bool) -> Iterator[Contender]:
    values = np.empty((sets.count, sets.capacity - 3))
    vectors = np.empty((*values.shape, sets.capacity)) if with_vectors else None
    request = sets.arguments() | {"values": values, "vectors": vectors}
    return lapack.loops(bench, "lapack_spectra", request, lapack.EIGEN_DRIVERS, lambda _: _read(sets, values, vectors))


def on_cpu(bench: Bench, *, with_vectors: bool) -> Iterator[Line]:
    for size in bench.settings.sizes or cases.CPU_SIZES:
        faces = cases.faces_for(size, 512 if with_vectors else 1024, 2) * bench.settings.threads
        sets = bench.faces.sparsed(size, bench.count(faces))
        peers = race(_lapack_peers(bench, sets, with_vectors), bench.settings.repeats)
        for cpu in bench.cpus:
            line = _line(size, sets, with_vectors, cpu.machine, cases.cpu_target(size, 3 if with_vectors else 6))
            yield judge(line, measure(_ours(cpu, sets, with_vectors), bench.settings.repeats), peers, cases.agreement)


def _syev_batched(bench: Bench, sets: PointSets, with_vectors: bool) -> Iterator[Contender]:
    """Only the library call is timed: it is handed ZᵀRZ ready made, and its vectors are carried back for it."""
    reduced, bases = kriging.reduced_correlations(numpy_library(), sets.last(DISTINCT_GPU_FACES).points, RANGES)
    reduced = reduced[np.arange(-sets.count, 0) % len(reduced)]
    original, matrices = bench.gpu.upload(reduced), bench.gpu.allocate(*reduced.shape)
    values = bench.gpu.allocate(*reduced.shape[:2])
    request = {"count": sets.count, "order": sets.capacity - 3, "matrices": matrices, "values": values}

    def run(triangle: str) -> SelfTimed:
        bench.cuda_peers("copy", source=original, target=matrices)
        return timed(partial(bench.cuda_peers, "syev_batched", vectors=with_vectors, triangle=triangle, **request))

    def read(_: None) -> list[Floats]:
        last = cases.COMPARED_FACES
        vectors = matrices.download(last) @ bases[-last:].swapaxes(1, 2) if with_vectors else None
        return _read(sets, kriging.energy_eigenvalues(values.download(last), sets.sills[-last:]), vectors)

    for triangle in "LU":
        yield Contender("XsyevBatched", partial(run, triangle), read, triangle)


def on_gpu(bench: Bench, *, with_vectors: bool) -> Iterator[Line]:
    for size in cases.fixed(bench.settings.sizes) or [cases.STANDARD, cases.LARGE]:
        sets = bench.gpu_faces.sparsed(size, bench.count(cases.faces_for(size, 32_768, 1.5)))
        ours = measure(_ours(bench.gpu, sets, with_vectors), bench.settings.repeats)
        peers = race(_syev_batched(bench, sets, with_vectors), bench.settings.repeats)
        line = _line(size, sets, with_vectors, "gpu", 2 if with_vectors else 3)
        line.notes.append("the peer is handed its matrices ready made")
        yield judge(line, ours, peers, cases.agreement)
