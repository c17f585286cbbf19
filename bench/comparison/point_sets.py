"""The input to the kriging rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

# About the means that are fitted to adult faces, in mm.
RANGES = (26.0, 19.0)


@dataclass(frozen=True)
class PointSets:
    points: Floats  # (count, capacity, 3)
    sizes: Integers
    sills: Floats

    @property
    def count(self) -> int:
        return len(self.points)

    @property
    def capacity(self) -> int:
        return int(self.points.shape[1])

    def __getitem__(self, faces: slice | Integers) -> "PointSets":
        return PointSets(self.points[faces], self.sizes[faces], self.sills[faces])

    def last(self, count: int) -> "PointSets":
        return self[-count:]

    def arguments(self, place: Callable[[NDArray[Any]], object] = np.ascontiguousarray) -> dict[str, Any]:
        """What the native calls take, with each array put where it will be used."""
        full = (self.sizes == self.capacity).all()
        return {
            "count": self.count,
            "capacity": self.capacity,
            "points": place(self.points),
            "sizes": None if full else place(self.sizes.astype(np.int32)),
            "sills": place(self.sills),
            "ranges": RANGES,
        }
