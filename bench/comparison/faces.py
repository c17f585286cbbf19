"""The faces that rows are timed on."""

import os
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import numpy as np

from comparison.peers import geometry, kriging
from comparison.peers.arrays import numpy_library
from comparison.point_sets import Floats, PointSets
from comparison.product import Executor
from comparison.settings import SetSize

# Batches that are larger than this repeat these faces. No kernel gains by that.
DISTINCT_FACES = 10_000
# Preparing faces in NumPy would otherwise take longer than most of the GPU's rows.
DISTINCT_GPU_FACES = 2048


def find_sampler() -> Path | None:
    """The script that draws faces from a model of real scans, if FACEWRIGHT_DATA holds it."""
    data = os.environ.get("FACEWRIGHT_DATA")
    sampler = Path(data or "", "tools", "sample_faces.py")
    return sampler if data and sampler.is_file() else None


def sample_faces(sampler: Path, kind: str, target: Path, count: int, *options: str) -> Path:
    subprocess.run([sys.executable, sampler, kind, target, "--count", str(count), *options], check=True)
    return target


class Faces:
    def __init__(self, executor: Executor, scratch: Path, distinct: int) -> None:
        self._executor, self._scratch, self._distinct = executor, scratch, distinct

    def synthesise(self, count: int, file: Path) -> None:
        self._executor("write", population=self._executor.hold("synthesise", count=count), file=str(file))

    def file(self, count: int) -> Path:
        """A population in a CSV, which is kept for later runs."""
        sampler = find_sampler()
        file = self._scratch / f"{'sampled' if sampler else 'simulated'}-{count}.csv"
        if not file.exists():
            unfinished = file.with_suffix(".unfinished.csv")
            if sampler:
                sample_faces(sampler, "seals", unfinished, count)
            else:
                self.synthesise(count, unfinished)
            unfinished.rename(file)
        return file

    @cached_property
    def _prepared(self) -> geometry.Prepared:
        return geometry.prepare(geometry.read_traces(self.file(self._distinct)))

    def sparsed(self, size: SetSize, count: int) -> PointSets:
        """Even steps along each seal line, and the delineators."""
        faces = self._prepared.first(count)
        sizes = np.random.default_rng(1).integers(size.least, size.most + 1, len(faces.delineators))
        seal_points = sizes - geometry.DELINEATORS
        return _repeated(geometry.with_delineators(faces.even_steps(seal_points), seal_points, faces), count)

    def traced(self, count: int) -> PointSets:
        """Every smoothed point of each seal line, and the delineators."""
        faces = self._prepared.first(count)
        return _repeated(geometry.with_delineators(faces.seals.points, faces.seals.counts, faces), count)

    def form_scores(self, count: int) -> Floats:
        """Five principal components of the faces' forms: what sizing clusters."""
        forms = self.sparsed(SetSize(53, 53), count).points.reshape(count, -1)
        forms -= forms.mean(0)
        return np.ascontiguousarray(forms @ np.linalg.eigh(forms.T @ forms).eigenvectors[:, -5:])


def _repeated(sets: geometry.PaddedSets, count: int) -> PointSets:
    _, sills = kriging.detrend(numpy_library(), *sets)
    return PointSets(*sets, sills)[np.arange(count) % len(sills)]
