"""Modes at scan density in SciPy and NumPy."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.sparse.linalg import LinearOperator, eigsh
from scipy.spatial.distance import cdist

from comparison.point_sets import RANGES, Floats

# Columns that are built at once, so that NumPy's temporaries stay in the cache.
CHUNK = 32


class Setting(NamedTuple):
    lower: bool = True
    basis: int = 80
    tolerance: float = 0

    def __str__(self) -> str:
        return f"{'lower' if self.lower else 'upper'}, ncv {self.basis}, tol {self.tolerance:g}"


class Found(NamedTuple):
    values: Floats
    solves: int


def _correlate(h: Floats) -> Floats:
    """Spoils h."""
    np.minimum(h, 1, out=h)
    correlations = h * h
    correlations -= 3
    correlations *= h
    correlations *= 0.5
    correlations += 1
    return correlations


def _narrowest_order(sites: Floats) -> tuple[Floats, int]:
    """The sites, sorted along whichever axis gives the narrower band, and that band's width."""
    choices = []
    for axis in (0, 1):
        ordered = sites[np.lexsort((sites[:, 1 - axis], sites[:, axis]))]
        along = ordered[:, axis]
        choices.append((ordered, int((np.searchsorted(along, along + 1) - np.arange(len(along))).max())))
    return min(choices, key=lambda choice: choice[1])


def _band(sites: Floats, width: int, lower: bool) -> Floats:
    """In LAPACK's own layout, so that nothing is copied."""
    padding = np.full((width - 1, 2), 1e6)
    padded = np.vstack([sites, padding] if lower else [padding, sites])
    band = np.empty((len(sites), width))
    for first in range(0, len(sites), CHUNK):
        columns = sites[first : first + CHUNK]
        block = _correlate(cdist(columns, padded[first : first + len(columns) + width - 1]))
        band[first : first + CHUNK] = sliding_window_view(block.ravel(), width)[:: block.shape[1] + 1]
    return band.T


def leading_modes(points: Floats, sill: float, count: int, setting: Setting) -> Found:
    lower, basis, tolerance = setting
    sites, width = _narrowest_order(points[:, :2] / RANGES)
    factor = cholesky_banded(_band(sites, width, lower), overwrite_ab=True, lower=lower, check_finite=False)
    solves = 0

    def solve(vectors: Floats) -> Floats:
        nonlocal solves
        solves += 1
        return np.asarray(cho_solve_banded((factor, lower), vectors, check_finite=False))

    drift = np.column_stack([np.ones(len(sites)), sites])
    weighted = solve(drift)
    correction = np.linalg.solve(drift.T @ weighted, weighted.T)
    energy = LinearOperator((len(sites),) * 2, lambda v: solve(v) - weighted @ (correction @ v), dtype=float)
    start = np.random.default_rng(1).normal(size=len(sites))
    values = eigsh(energy, count, which="LA", v0=start, ncv=basis, tol=tolerance, return_eigenvectors=False)
    return Found(np.sort(-values / sill), solves)


def whole_spectrum(points: Floats, sill: float) -> Floats:
    sites = points[:, :2] / RANGES
    inverse = np.linalg.inv(_correlate(cdist(sites, sites)))
    drift = np.column_stack([np.ones(len(sites)), sites])
    weighted = inverse @ drift
    inverse -= weighted @ np.linalg.solve(drift.T @ weighted, weighted.T)
    return np.asarray(-np.linalg.eigvalsh(inverse)[:2:-1] / sill)
