"""The bootstrap of a growth trajectory in NumPy: counts of each person, times one matrix for all ages and columns."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from comparison.point_sets import Floats


def weights(ages: Floats, centres: Floats, width: float, kernel: str) -> Floats:
    offsets = np.abs(ages[:, None] - centres) / width
    return np.asarray(np.maximum(1 - offsets, 0) if kernel == "triangular" else np.exp(-3 * offsets**2))


def standard_errors(
    table: Floats, centres: Floats, width: float, kernel: str, resamples: int, block: int, threads: int
) -> Floats:
    """The first column is the age. Each resample's mean is taken back to the wanted age along the trajectory."""
    people, ages = len(table), table[:, 0]

    def means_at(places: Floats) -> Floats:
        weight = weights(ages, places, width, kernel)
        return np.asarray(weight.T @ table / weight.sum(0)[:, None])

    change = means_at(centres + width / 20) - means_at(centres - width / 20)
    residuals = table[:, None] - means_at(centres)
    residuals = residuals[..., 1:] - residuals[..., :1] * (change[:, 1:] / change[:, :1])
    weight = weights(ages, centres, width, kernel)
    matrix = np.hstack([weight, (weight[..., None] * residuals).reshape(people, -1)])

    def moments(first: int) -> Floats:
        count = min(block, resamples - first)
        draws = np.random.default_rng(first).integers(people, size=(count, people), dtype=np.int32)
        draws += people * np.arange(count, dtype=np.int32)[:, None]
        sums = np.bincount(draws.ravel(), minlength=count * people).reshape(count, people).astype(float) @ matrix
        means = sums[:, len(centres) :].reshape(count, len(centres), -1) / sums[:, : len(centres), None]
        return np.stack([means.sum(0), np.einsum("rac,rac->ac", means, means)])

    with ThreadPoolExecutor(threads) as pool:
        total, squares = np.sum(list(pool.map(moments, range(0, resamples, block))), axis=0)
    return np.asarray(np.sqrt((squares - total**2 / resamples) / (resamples - 1)))
