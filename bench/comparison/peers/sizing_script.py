"""What `facewright size` does by default, in NumPy, SciPy and scikit-fuzzy, on every core."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow
import pyarrow.csv
from scipy.sparse.linalg import svds
from threadpoolctl import threadpool_limits

from comparison.peers import fuzzy, geometry, kriging, scikit_fuzzy
from comparison.peers.arrays import numpy_library
from comparison.peers.processes import share_out
from comparison.point_sets import Floats, Integers

SIZES, COMPONENTS, RESTARTS, SEARCH_ROWS, TOLERANCE, FITS_MM = 6, 5, 256, 4096, 1e-6, 4
SPARSED_POINTS, CURVE_POINTS, PROTOTYPE_POINTS = 39, 64, 128
CHUNK = 32  # Faces whose pairs fit in the cache together


@dataclass(frozen=True)
class Measured:
    sparsed: Floats
    curves: Floats
    outlines: Floats  # A seal line of PROTOTYPE_POINTS, and the delineators
    extents: Floats
    sills: Floats
    ranges: Floats
    energy: Floats
    eigenvalues: Floats


class Candidate(NamedTuple):
    name: str
    memberships: Floats  # (sizes, faces)
    mismatch_to_representative: float
    mismatch_to_mean_form: float


def in_chunks(task: Any, arrays: list[Any], threads: int) -> list[Floats]:
    """NumPy lets go of the interpreter's lock, so threads will do."""
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        parts = pool.map(
            lambda at: task(*(array[at : at + CHUNK] for array in arrays)), range(0, len(arrays[0]), CHUNK)
        )
        return [np.concatenate(outputs) for outputs in zip(*parts, strict=True)]


def krige(ranges: tuple[float, float], points: Floats, sills: Floats) -> tuple[Floats, Floats]:
    reduced, _ = kriging.reduced_correlations(numpy_library(), points, ranges)
    eigenvalues = kriging.energy_eigenvalues(np.linalg.eigvalsh(reduced), sills)
    return kriging.energy_matrices(numpy_library(), points, sills, ranges), eigenvalues


def measure_faces(faces: geometry.Prepared, threads: int) -> Measured:
    whole = geometry.with_delineators(faces.seals.points, faces.seals.counts, faces)
    sills, ranges, _ = in_chunks(partial(kriging.analyse_structure, numpy_library()), list(whole), threads)
    sparsed = np.concatenate([faces.even_steps(SPARSED_POINTS), faces.delineators], 1)
    energy, eigenvalues = in_chunks(partial(krige, tuple(ranges.mean(0))), [sparsed, sills], threads)
    outlines = np.concatenate([faces.even_steps(PROTOTYPE_POINTS), faces.delineators], 1)
    curves = geometry.centred(outlines[:, : PROTOTYPE_POINTS : PROTOTYPE_POINTS // CURVE_POINTS])
    return Measured(sparsed, curves, outlines, np.ptp(whole.points, axis=1)[:, :2], sills, ranges, energy, eigenvalues)


def klt(table: Floats) -> Floats:
    left, values, _ = svds(table - table.mean(0), COMPONENTS, tol=1e-4, random_state=1)
    return np.asarray(left * values)


def feature_sets(faces: Measured) -> dict[str, Floats]:
    rows, columns = np.tril_indices(faces.sparsed.shape[1])
    forms = geometry.centred(faces.sparsed)
    return {
        "energy-klt": klt(faces.energy * np.where(rows == columns, 1, np.sqrt(2))),
        "length-width": faces.extents - faces.extents.mean(0),
        "form": klt((forms @ geometry.procrustes_rotations(forms)).reshape(len(forms), -1)),
    }


def cluster(table: Floats, threads: int) -> Floats:
    """Searches a subsample, finishes each distinct optimum on everyone, and returns the best one's memberships."""
    table = table / table.std()
    sample = np.random.default_rng(1).permutation(table)[:SEARCH_ROWS]
    starts = fuzzy.random_starts(sample, SIZES, RESTARTS)
    tolerance = fuzzy.equivalent_rules(sample, starts[:3], TOLERANCE).membership_norm
    optima = share_out(scikit_fuzzy.descend, [(sample, start, tolerance) for start in starts], threads).result
    distinct = {f"{optimum.objective:.6g}": optimum.centres for optimum in optima}.values()
    optima = share_out(scikit_fuzzy.descend, [(table, centres, tolerance) for centres in distinct], threads).result
    best = min(optima, key=lambda optimum: optimum.objective)
    return np.asarray(fuzzy.step(numpy_library(), fuzzy.lift(table), best.centres[None])[0][0])


def mean_forms(aligned: Floats, labels: Integers) -> Floats:
    return np.array([aligned[labels == size].mean(0) for size in range(SIZES)])


def mean_mismatch(curves: Floats, masks: Floats) -> float:
    return float(geometry.root_mean_square(geometry.gaps(curves, masks)).mean())


def assess(name: str, memberships: Floats, curves: Floats) -> Candidate:
    labels = memberships.argmax(0)
    representatives, means = curves[memberships.argmax(1)], mean_forms(curves, labels)
    return Candidate(name, memberships, *(mean_mismatch(curves, masks[labels]) for masks in (representatives, means)))


def write_table(file: Path, **columns: Any) -> None:
    pyarrow.csv.write_csv(pyarrow.table(columns), file)


def write_fits(folder: Path, ids: list[str], memberships: Floats, curves: Floats, masks: Floats) -> Integers:
    """Issues each face the mask of least mismatch, and returns those sizes."""
    gaps = geometry.gaps(curves[:, None], masks)
    mismatches = geometry.root_mean_square(gaps)
    face, sizes = np.arange(len(ids)), mismatches.argmin(1)
    write_table(
        folder / "assignments.csv",
        face=ids,
        size=sizes + 1,
        membership=memberships[sizes, face],
        mismatch_mm=mismatches[face, sizes],
        max_gap_mm=gaps[face, sizes].max(1),
        fits=mismatches[face, sizes] <= FITS_MM,
        **{f"membership_{size + 1}": column for size, column in enumerate(memberships)},
    )
    return np.asarray(sizes)


def write_sizes(folder: Path, representatives: list[str], prototypes: Floats, sizes: Integers) -> None:
    numbers, counts = np.arange(1, SIZES + 1), np.bincount(sizes, minlength=SIZES)
    lengths, widths, _ = np.ptp(prototypes, axis=1).T
    shares = {"count": counts, "tariff_percent": 100 * counts / len(sizes), "representative": representatives}
    write_table(folder / "sizes.csv", size=numbers, **shares, length_mm=lengths, width_mm=widths)
    parts = ["seal"] * PROTOTYPE_POINTS + ["delineator"] * geometry.DELINEATORS
    x, y, z = prototypes.reshape(-1, 3).T
    write_table(folder / "prototypes.csv", face=numbers.repeat(len(parts)), part=parts * SIZES, x=x, y=y, z=z)


def write_forms(folder: Path, ids: list[str], faces: Measured) -> None:
    (lengths, widths), (range_x, range_y) = faces.extents.T, faces.ranges.T
    measures = {"length_mm": lengths, "width_mm": widths, "sill": faces.sills, "range_x": range_x, "range_y": range_y}
    write_table(folder / "forms.csv", face=ids, **measures)
    np.save(folder / "eigenvalues.npy", faces.eigenvalues)


def size_population(population: Path, folder: Path, threads: int) -> None:
    traces = geometry.read_traces(population)
    faces = measure_faces(geometry.prepare(traces), threads)
    rotations = geometry.procrustes_rotations(faces.curves)
    curves = faces.curves @ rotations
    candidates = [assess(name, cluster(table, threads), curves) for name, table in feature_sets(faces).items()]
    for name, _, to_representative, to_mean_form in candidates:
        print(f"    {name}: {to_representative:.3f} mm to representatives, {to_mean_form:.3f} mm to mean forms")

    memberships = min(candidates, key=lambda candidate: candidate.mismatch_to_mean_form).memberships
    prototypes = mean_forms(faces.outlines @ rotations, memberships.argmax(0))
    shortest_first = np.ptp(prototypes[..., 0], axis=1).argsort()
    memberships, prototypes = memberships[shortest_first], prototypes[shortest_first]

    folder.mkdir(parents=True, exist_ok=True)
    sizes = write_fits(folder, traces.ids, memberships, curves, mean_forms(curves, memberships.argmax(0)))
    write_sizes(folder, [traces.ids[face] for face in memberships.argmax(1)], prototypes, sizes)
    write_forms(folder, traces.ids, faces)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("population", type=Path)
    parser.add_argument("-o", dest="folder", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    pyarrow.set_cpu_count(options.threads)
    with threadpool_limits(options.threads):
        size_population(options.population, options.folder, options.threads)
