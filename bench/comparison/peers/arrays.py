"""NumPy, PyTorch and CuPy behind one face, so that each batched peer is written once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

Array = Any


@dataclass(frozen=True, eq=False)
class ArrayLibrary:
    xp: Any
    place: Callable[[Array], Array]
    to_host: Callable[[Array], Array]
    synchronise: Callable[[], None]
    tally: Callable[[Array, Array, int], Array]  # (bins, weights, number of bins) to the sum in each bin
    inverters: dict[str, Callable[[Array], Array]]


@cache
def numpy_library() -> ArrayLibrary:
    return ArrayLibrary(np, np.asarray, np.asarray, lambda: None, np.bincount, {"LU": np.linalg.inv})


@cache
def cupy_library() -> ArrayLibrary:
    import cupy

    wait = cupy.cuda.runtime.deviceSynchronize
    return ArrayLibrary(cupy, cupy.asarray, cupy.asnumpy, wait, cupy.bincount, {"LU": cupy.linalg.inv})


@cache
def torch_library(device: str = "cuda") -> ArrayLibrary:
    import torch

    def invert_by_cholesky(matrices: Array) -> Array:
        identity = torch.eye(matrices.shape[-1], dtype=matrices.dtype, device=device).expand_as(matrices)
        solved = torch.linalg.solve_triangular(torch.linalg.cholesky_ex(matrices).L, identity, upper=False)
        return solved.mT @ solved

    return ArrayLibrary(
        torch,
        lambda array: torch.as_tensor(array, device=device),
        lambda tensor: tensor.cpu().numpy(),
        torch.get_device_module(device).synchronize,
        lambda bins, weights, length: weights.new_zeros(length).index_add_(0, bins, weights),
        {"LU": lambda matrices: torch.linalg.inv_ex(matrices).inverse, "Cholesky": invert_by_cholesky},
    )
