"""Structure analysis and energy matrices as whole-batch array operations. Sets are padded to one capacity."""

from functools import cache

import numpy as np

from comparison.peers.arrays import Array, ArrayLibrary
from comparison.point_sets import Floats

LAGS = 400


def spherical(h: Array) -> Array:
    h = h.clip(max=1)
    return h * (1.5 - 0.5 * h * h)


def _occupied(library: ArrayLibrary, points: Array, sizes: Array) -> Array:
    return library.place(np.arange(points.shape[1])) < sizes[:, None]


def detrend(library: ArrayLibrary, points: Array, sizes: Array) -> tuple[Array, Array]:
    """The residuals from the quadratic trend, and their variance."""
    xp, occupied = library.xp, _occupied(library, points, sizes)
    x, y, z = points[..., 0] / 50, points[..., 1] / 50, points[..., 2] * occupied
    terms = xp.stack([xp.ones_like(x), x, y, x * x, y * y, x * y], 1) * occupied[:, None]
    coefficients = xp.linalg.solve(terms @ terms.swapaxes(1, 2), terms @ z[..., None])
    residuals = z - (coefficients * terms).sum(1)
    return residuals, (residuals * residuals).sum(1) / sizes


@cache
def _pairs(library: ArrayLibrary, capacity: int) -> Array:
    return library.place(np.array(np.triu_indices(capacity, 1)))


def variograms(library: ArrayLibrary, points: Array, sizes: Array, residuals: Array) -> tuple[Array, Array]:
    """Pair counts and semivariances in 1 mm bins, in the 90° windows about x and y: each (count, 2, LAGS)."""
    xp, count = library.xp, len(points)
    first, second = _pairs(library, points.shape[1])
    dx, dy, de = (values[:, first] - values[:, second] for values in (points[..., 0], points[..., 1], residuals))
    dx, dy = dx * dx, dy * dy
    lags = xp.asarray(xp.sqrt(dx + dy), dtype=xp.int64).clip(max=LAGS - 1)
    bins = (lags + LAGS * (dy > dx) + library.place(2 * LAGS * np.arange(count))[:, None]).ravel()
    real = xp.asarray(_occupied(library, points, sizes), dtype=xp.float64)[:, second]
    pairs, squares = (library.tally(bins, weights.ravel(), 2 * LAGS * count) for weights in (real, real * de * de))
    return pairs.reshape(count, 2, LAGS), (0.5 * squares / pairs.clip(min=1)).reshape(count, 2, LAGS)


@cache
def _trial_ranges(library: ArrayLibrary) -> tuple[Array, Array]:
    """Ranges half a percent apart, and the model of unit sill that each gives at every lag."""
    ranges = np.geomspace(2, 200, 1024)
    return library.place(ranges), library.place(spherical((np.arange(LAGS)[:, None] + 0.5) / ranges))


def fit_ranges(library: ArrayLibrary, pairs: Array, semivariances: Array, sills: Array) -> Array:
    """Least squares weighted by pair count. Two matrix products give the misfit at every trial range."""
    ranges, models = _trial_ranges(library)
    observed = (pairs * semivariances / sills[:, None, None]).reshape(-1, LAGS)
    misfits = pairs.reshape(-1, LAGS) @ (models * models) - 2 * (observed @ models)
    return ranges[misfits.argmin(1)].reshape(-1, 2)


def analyse_structure(library: ArrayLibrary, points: Array, sizes: Array) -> tuple[Array, Array, Array]:
    """Sills, ranges and semivariances."""
    residuals, sills = detrend(library, points, sizes)
    pairs, semivariances = variograms(library, points, sizes, residuals)
    return sills, fit_ranges(library, pairs, semivariances, sills), semivariances


def correlations(library: ArrayLibrary, points: Array, ranges: tuple[float, float]) -> tuple[Array, Array]:
    """R, and the drift P = [1 x y]."""
    xp = library.xp
    x, y = points[..., 0] / ranges[0], points[..., 1] / ranges[1]
    dx, dy = x[:, :, None] - x[:, None], y[:, :, None] - y[:, None]
    return 1 - spherical(xp.sqrt(dx * dx + dy * dy)), xp.stack([xp.ones_like(x), x, y], 2)


def reduced_correlations(library: ArrayLibrary, points: Array, ranges: tuple[float, float]) -> tuple[Array, Array]:
    """ZᵀRZ, and Z: an orthonormal basis of what is orthogonal to the drift."""
    matrices, drift = correlations(library, points, ranges)
    basis = library.xp.linalg.qr(drift, mode="complete")[0][..., 3:]
    return basis.swapaxes(1, 2) @ matrices @ basis, basis


@cache
def _lower_triangle(library: ArrayLibrary, n: int) -> Array:
    return library.place(np.flatnonzero(np.tri(n)))


def energy_matrices(
    library: ArrayLibrary, points: Array, sills: Array, ranges: tuple[float, float], inverter: str = "LU"
) -> Array:
    """E = (R⁻¹P (PᵀR⁻¹P)⁻¹ PᵀR⁻¹ - R⁻¹) / C, as packed lower triangles."""
    matrices, drift = correlations(library, points, ranges)
    inverses = library.inverters[inverter](matrices)
    weighted = inverses @ drift
    corrections = weighted @ library.xp.linalg.inv(drift.swapaxes(1, 2) @ weighted) @ weighted.swapaxes(1, 2)
    count, n, _ = matrices.shape
    return (corrections - inverses).reshape(count, -1)[:, _lower_triangle(library, n)] / sills[:, None]


def energy_eigenvalues(reduced_eigenvalues: Floats, sills: Floats) -> Floats:
    return -1 / (reduced_eigenvalues * sills[:, None])
