"""Seal areas filled with points at scan density, on a grid or scattered."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from comparison.faces import Faces
from comparison.peers.geometry import DELINEATORS
from comparison.point_sets import Floats
from comparison.settings import SetSize

LAYOUTS = ("grid", "scattered")


class DenseSet(NamedTuple):
    points: Floats  # (n, 3); heights reach the modes only through the sill
    sill: float


def _inside(outline: Floats, sites: Floats) -> NDArray[np.bool_]:
    inside = np.zeros(len(sites), dtype=bool)
    x, y = sites.T
    for (ax, ay), (bx, by) in zip(outline, np.roll(outline, 1, 0), strict=True):
        inside ^= ((ay > y) != (by > y)) & (((x - ax) * (by - ay) < (y - ay) * (bx - ax)) == (by > ay))
    return inside


def _area(outline: Floats) -> float:
    x, y = outline.T
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def _filled(outline: Floats, layout: str, step: float, seed: int) -> Floats:
    low, high = outline.min(0), outline.max(0)
    lines = [step * np.arange(np.floor(a / step), b / step + 1) for a, b in zip(low, high, strict=True)]
    sites = np.stack(np.meshgrid(*lines), -1).reshape(-1, 2)
    if layout == "scattered":
        sites = np.random.default_rng(seed).uniform(sites[0], sites[-1] + step, sites.shape)
    return np.pad(sites[_inside(outline, sites)], ((0, 0), (0, 1)))


def _outlines(faces: Faces, count: int) -> tuple[Floats, Floats]:
    sets = faces.sparsed(SetSize(53, 53), count)
    return sets.points[:, :-DELINEATORS, :2], sets.sills


def at_step(faces: Faces, count: int, layout: str, step: float) -> list[DenseSet]:
    """Scattered sets have about as many points as the grid of that step."""
    pairs = zip(*_outlines(faces, count), strict=True)
    return [DenseSet(_filled(outline, layout, step, seed), float(sill)) for seed, (outline, sill) in enumerate(pairs)]


def of_size(faces: Faces, layout: str, size: int) -> DenseSet:
    """The first face, at the widest step that gives enough points."""
    outlines, sills = _outlines(faces, 1)
    step = np.sqrt(_area(outlines[0]) / size)
    while len(points := _filled(outlines[0], layout, step, 0)) < size:
        step *= 0.999
    return DenseSet(points[:size], float(sills[0]))
