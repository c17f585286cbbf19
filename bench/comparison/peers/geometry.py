"""Reading, preparing and aligning whole populations in NumPy. The input must be clean: nothing is repaired."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute
import pyarrow.csv

from comparison.point_sets import Floats, Integers

DELINEATORS = 14
UPPER_RIDGE, NOSE_TIP = 1, 4
MIDLINE, RIGHT, LEFT = [1, 4, 7, 11, 12, 13], [0, 3, 6, 9], [2, 5, 8, 10]


@dataclass(frozen=True)
class Loops:
    """Closed lines of several lengths. Each row is filled out, by at least one point, by going round again."""

    points: Floats
    counts: Integers

    @property
    def occupied(self) -> Floats:
        return np.asarray(np.arange(self.points.shape[1]) < self.counts[:, None], float)

    def shifted(self, steps: int) -> Floats:
        places = (np.arange(self.points.shape[1]) + steps) % self.counts[:, None]
        return np.asarray(self.points[np.arange(len(places))[:, None], places])

    def arc_lengths(self) -> Floats:
        steps = np.diff(self.points, axis=1, prepend=self.points[:, :1])
        return np.asarray(np.sqrt(np.einsum("fpa,fpa->fp", steps, steps)).cumsum(1))


class Traces(NamedTuple):
    ids: list[str]
    seals: Loops
    delineators: Floats


class PaddedSets(NamedTuple):
    points: Floats
    sizes: Integers


@dataclass(frozen=True)
class Prepared:
    """Smoothed and oriented faces."""

    seals: Loops
    delineators: Floats
    bridges: Floats  # The arc length at which each line crosses the bridge
    directions: Floats  # 1 where the line runs clockwise, and otherwise -1

    def first(self, count: int) -> "Prepared":
        seals = Loops(self.seals.points[:count], self.seals.counts[:count])
        return Prepared(seals, self.delineators[:count], self.bridges[:count], self.directions[:count])

    def even_steps(self, steps: Integers | int) -> Floats:
        """Points at even steps of arc length, clockwise from the bridge."""
        lengths = self.seals.arc_lengths()
        perimeters = np.take_along_axis(lengths, self.seals.counts[:, None], 1)
        turns = np.arange(np.max(steps)) / np.reshape(steps, (-1, 1)) * self.directions[:, None]
        wanted = (self.bridges[:, None] + turns * perimeters) % perimeters
        # Laid end to end, all the lines take one call.
        offsets = np.arange(len(lengths))[:, None] * (lengths.max() + 1)
        axes = self.seals.points.reshape(-1, 3).T
        return np.stack([np.interp(wanted + offsets, (lengths + offsets).ravel(), axis) for axis in axes], -1)


def read_traces(file: Path) -> Traces:
    """Each face's rows must be together: its seal line, and then its delineators."""
    table = pyarrow.csv.read_csv(file, convert_options=pyarrow.csv.ConvertOptions(column_types={"face": "string"}))
    points = np.stack([table[axis].to_numpy() for axis in "xyz"], 1)
    on_seal = pyarrow.compute.equal(table["part"], "seal").to_numpy()
    starts = np.flatnonzero(np.diff(on_seal, prepend=False) & on_seal)
    counts = np.diff(starts, append=len(points)) - DELINEATORS
    counts -= np.linalg.norm(points[starts] - points[starts + counts - 1], axis=1) < 0.5
    seals = Loops(points[starts[:, None] + np.arange(counts.max() + 1) % counts[:, None]], counts)
    return Traces(table["face"].take(starts).to_pylist(), seals, points[~on_seal].reshape(-1, DELINEATORS, 3))


def _scatter(points: Floats) -> Floats:
    return points.swapaxes(1, 2) @ points


def _pointing(axes: Floats, towards: Floats) -> Floats:
    return np.asarray(axes * np.sign((axes * towards).sum(1, keepdims=True)))


def _plane_of_symmetry(marks: Floats) -> tuple[Floats, Floats]:
    """A point and a normal: along it the midline should vary least, and the pairs most."""
    centres, halves = marks.mean(1, keepdims=True), (marks[:, RIGHT] - marks[:, LEFT]) / 2
    # A pair counts for both of its points.
    spread = 2 * (_scatter(halves) - _scatter(marks[:, LEFT] + halves - centres)) - _scatter(
        marks[:, MIDLINE] - centres
    )
    return centres, np.linalg.eigh(spread).eigenvectors[..., -1]


def _find_bridges(seals: Loops, sides: Floats, ridges: Floats) -> Floats:
    """Where each line crosses the plane of symmetry nearest to the ridge of the nose."""
    crosses = (sides[:, :-1] > 0) != (sides[:, 1:] > 0)
    distances = np.linalg.norm(seals.points[:, :-1] - ridges[:, None], axis=2)
    face, step = np.arange(len(sides)), np.where(crosses, distances, np.inf).argmin(1)
    share = sides[face, step] / (sides[face, step] - sides[face, step + 1])
    lengths = seals.arc_lengths()
    return np.asarray(lengths[face, step] * (1 - share) + lengths[face, step + 1] * share)


def prepare(traces: Traces) -> Prepared:
    counts, occupied = traces.seals.counts, traces.seals.occupied[..., None]
    line = (traces.seals.shifted(-1) + traces.seals.points + traces.seals.shifted(1)) / 3
    origins = ((line * occupied).sum(1) + traces.delineators.sum(1)) / (counts + DELINEATORS)[:, None]
    line, marks = line - origins[:, None], traces.delineators - origins[:, None]

    z = _pointing(np.linalg.eigh(_scatter(line * occupied) + _scatter(marks)).eigenvectors[..., 0], marks[:, NOSE_TIP])
    centres, normals = _plane_of_symmetry(marks)
    x = _pointing(np.cross(normals, z), marks[:, UPPER_RIDGE])
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    frames = np.stack([x, np.cross(z, x), z], 2)

    sides = ((line - centres) @ normals[..., None])[..., 0]
    seals, marks = Loops(line @ frames, counts), marks @ frames
    following = seals.shifted(1)
    areas = (seals.points[..., 0] * following[..., 1] - seals.points[..., 1] * following[..., 0]) * occupied[..., 0]
    return Prepared(seals, marks, _find_bridges(seals, sides, marks[:, UPPER_RIDGE]), -np.sign(areas.sum(1)))


def with_delineators(lines: Floats, counts: Integers, faces: Prepared) -> PaddedSets:
    """Puts each face's delineators straight after the points of its line."""
    points = np.concatenate([lines[:, : counts.max()], faces.delineators], 1)
    points[np.arange(len(points))[:, None], counts[:, None] + np.arange(DELINEATORS)] = faces.delineators
    return PaddedSets(points, counts + DELINEATORS)


def centred(shapes: Floats) -> Floats:
    return np.asarray(shapes - shapes.mean(-2, keepdims=True))


def best_rotations(shapes: Floats, targets: Floats) -> Floats:
    """The proper rotation that takes each centred shape nearest to its centred target."""
    left, _, right = np.linalg.svd(shapes.swapaxes(-1, -2) @ targets)
    left[..., -1] *= np.sign(np.linalg.det(left) * np.linalg.det(right))[..., None]
    return np.asarray(left @ right)


def gaps(shapes: Floats, targets: Floats) -> Floats:
    """The distances between corresponding points, once centred shapes are turned onto their centred targets."""
    offsets = shapes @ best_rotations(shapes, targets) - targets
    return np.asarray(np.sqrt(np.einsum("...a,...a->...", offsets, offsets)))


def root_mean_square(distances: Floats) -> Floats:
    return np.asarray(np.sqrt((distances * distances).mean(-1)))


def procrustes_rotations(shapes: Floats, rounds: int = 3) -> Floats:
    """Generalised Procrustes on centred shapes that start in much the same pose."""
    rotations = np.eye(3)
    for _ in range(rounds):
        rotations = best_rotations(shapes, (shapes @ rotations).mean(0))
    return rotations
