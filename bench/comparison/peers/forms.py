"""Procrustes analysis and EDMA in vectorised NumPy, on blocks of forms that threads share."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from comparison.peers.geometry import best_rotations
from comparison.point_sets import Floats

TOLERANCE = 1e-10


@dataclass(frozen=True)
class Blocks:
    size: int
    threads: int

    def map(self, task: Callable[[slice], Any], count: int) -> list[Any]:
        parts = [slice(first, first + self.size) for first in range(0, count, self.size)]
        if self.threads == 1:
            return [task(part) for part in parts]
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(task, parts))


def _centred(forms: Floats) -> Floats:
    """A product finds the centres faster than `mean` does."""
    landmarks = forms.shape[1]
    if forms.shape[2] == 2:
        points = forms.view(complex)[..., 0]
        centres = points @ np.full(landmarks, 1 / landmarks, complex)
        return np.asarray((points - centres[:, None])[..., None].view(float))
    return np.asarray(forms - (np.full(landmarks, 1 / landmarks) @ forms)[:, None])


def _turns(forms: Floats, target: Floats) -> Any:
    """In the plane, unit complex numbers; in space, matrices."""
    if target.shape[1] == 3:
        return best_rotations(forms, target)
    products = forms.view(complex)[..., 0] @ target.view(complex)[:, 0].conj()
    return products.conj() / np.abs(products)


def _sum_turned(forms: Floats, target: Floats) -> Floats:
    turns = _turns(forms, target)
    if target.shape[1] == 3:
        return np.asarray((forms @ turns).sum(0))
    return np.asarray((turns @ forms.view(complex)[..., 0])[:, None].view(float))


def _superimpose(centred: Callable[[slice], Floats], shape: tuple[int, ...], target: Floats, blocks: Blocks) -> Floats:
    aligned, sizes, distances = np.empty(shape), np.empty(shape[0]), np.empty(shape[0])

    def lay(part: slice) -> None:
        forms = centred(part)
        turns = _turns(forms, target)
        if shape[2] == 3:
            np.matmul(forms, turns, out=aligned[part])
        else:
            np.multiply(forms.view(complex)[..., 0], turns[:, None], out=aligned[part].view(complex)[..., 0])
        flat = aligned[part].reshape(len(forms), -1)
        gaps = flat - target.ravel()
        sizes[part] = np.sqrt(np.einsum("ij,ij->i", flat, flat))
        distances[part] = np.sqrt(np.einsum("ij,ij->i", gaps, gaps) / shape[1])

    blocks.map(lay, shape[0])
    return np.concatenate([distances, aligned[-1].ravel()])


def ordinary(forms: Floats, blocks: Blocks) -> Floats:
    """Each form's distance from the first, and then the last form as it is aligned."""
    return _superimpose(lambda part: _centred(forms[part]), forms.shape, _centred(forms[:1])[0], blocks)


def generalised(forms: Floats, blocks: Blocks) -> Floats:
    """The same, against their mean."""
    centred = blocks.map(lambda part: _centred(forms[part]), len(forms))
    mean = centred[0][0].copy()

    def add(part: slice) -> Floats:
        return _sum_turned(centred[part.start // blocks.size], mean)

    while True:
        last, mean = mean, np.sum(blocks.map(add, len(forms)), 0) / len(forms)
        if np.linalg.norm(mean - last) <= TOLERANCE * np.linalg.norm(mean):
            return _superimpose(lambda part: centred[part.start // blocks.size], forms.shape, mean, blocks)


def _moments_by_differences(forms: Floats) -> Floats:
    points = np.ascontiguousarray(forms.transpose(1, 2, 0))
    moments = []
    for first in range(len(points) - 1):
        steps = points[first + 1 :] - points[first]
        squares = np.einsum("pan,pan->pn", steps, steps)
        moments.append([np.sqrt(squares).sum(1), squares.sum(1)])
    return np.concatenate(moments, 1)


def _moments_by_product(forms: Floats) -> Floats:
    first, second = np.triu_indices(forms.shape[1], 1)
    products = (forms @ forms.swapaxes(1, 2)).reshape(len(forms), -1)
    lengths = products[:, :: forms.shape[1] + 1]
    squares = lengths[:, first] + lengths[:, second] - 2 * products[:, first * forms.shape[1] + second]
    return np.array([np.sqrt(squares).sum(0), squares.sum(0)])


def mean_form_matrix(forms: Floats, blocks: Blocks, *, by_product: bool = False) -> Floats:
    """The mean of each distance, and then its standard deviation."""
    moments = _moments_by_product if by_product else _moments_by_differences
    sums, squares = np.sum(blocks.map(lambda part: moments(forms[part]), len(forms)), 0)
    return np.concatenate([sums / len(forms), np.sqrt((squares - sums * sums / len(forms)) / (len(forms) - 1))])
