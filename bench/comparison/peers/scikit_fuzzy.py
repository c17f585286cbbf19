"""One restart of scikit-fuzzy's c-means."""

from typing import NamedTuple

from comparison.peers import fuzzy
from comparison.peers.arrays import numpy_library
from comparison.point_sets import Floats


class Optimum(NamedTuple):
    objective: float
    steps: int
    centres: Floats


def descend(table: Floats, start: Floats, membership_norm: float) -> Optimum:
    from skfuzzy.cluster import cmeans

    memberships = fuzzy.step(numpy_library(), fuzzy.lift(table), start[None])[0][0]
    found = cmeans(table.T, len(start), m=2, error=membership_norm, maxiter=fuzzy.MAX_STEPS, init=memberships)
    centres, *_, objectives, steps, _ = found
    return Optimum(objectives[-1], steps, centres)
