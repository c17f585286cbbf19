"""What the rows for energy matrices and their spectra share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from comparison.contest import Contender, difference
from comparison.point_sets import Floats, Integers, PointSets
from comparison.product import Buffer, Executor
from comparison.records import Check
from comparison.settings import SetSize

CPU_SIZES = [*(SetSize(n, n) for n in (30, 47, 53, 64, 97, 141, 200)), SetSize(130, 200)]
STANDARD, LARGE = SetSize(53, 53), SetSize(141, 141)

# Peers take the end of a batch as their sample, and the last faces are compared: an index that overflows shows there.
COMPARED_FACES = 64


def faces_for(size: SetSize, at_standard_size: int, power: float) -> int:
    """A batch that costs about the same at any size, if a face costs n to that power."""
    return max(COMPARED_FACES, round(at_standard_size * (STANDARD.most / size.most) ** power / 64) * 64)


def cpu_target(size: SetSize, at_standard_size: float) -> float | None:
    return at_standard_size if size == STANDARD else 2 if size.least >= 130 else None


def fixed(sizes: list[SetSize]) -> list[SetSize]:
    """The GPU's batched libraries take one size at a time."""
    return [size for size in sizes if not size.varies]


def leading(array: Floats, used: Integers) -> Floats:
    """The last faces' rows, with whatever lies beyond the entries in use set to zero."""
    array, used = array[-COMPARED_FACES:], used[-COMPARED_FACES:]
    return np.where(np.arange(array.shape[1]) < used[:, None], array, 0)


def our_entry(
    executor: Executor, call: str, sets: PointSets, outputs: dict[str, Buffer | None], read: Callable[..., Any]
) -> Contender:
    """Times a call with its inputs and outputs in the executor's memory. `read` gets the last faces' outputs."""
    statuses = executor.allocate(sets.count, dtype=np.int32)

    def checked(_: None) -> Any:
        if failures := np.count_nonzero(statuses.download()):
            raise ArithmeticError(f"Facewright set {failures} of {sets.count} faces aside")
        return read(*(buffer and buffer.download(COMPARED_FACES) for buffer in outputs.values()))

    run = partial(executor, call, statuses=statuses, **sets.arguments(executor.upload), **outputs)
    return Contender(f"Facewright on {executor.machine}", run, checked)


def agreement(ours: list[Floats], theirs: list[Floats]) -> list[Check]:
    return [Check(difference(*pair), 1e-9) for pair in zip(ours, theirs, strict=True)]
