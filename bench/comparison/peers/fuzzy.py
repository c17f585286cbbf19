"""Textbook fuzzy c-means with m = 2, every restart at once, as array operations."""

from typing import NamedTuple

import numpy as np

from comparison.peers.arrays import Array, ArrayLibrary, numpy_library
from comparison.point_sets import Floats

MAX_STEPS = 10_000


def random_starts(table: Floats, clusters: int, restarts: int) -> Floats:
    """Distinct rows as centres: (restarts, clusters, dimensions)."""
    random = np.random.default_rng(1)
    return table[[random.choice(len(table), clusters, replace=False) for _ in range(restarts)]]


def lift(table: Floats) -> Floats:
    """Rows [x, 1, |x|²], so that squared distances and weighted means each take one matrix product."""
    return np.column_stack([table, np.ones(len(table)), (table * table).sum(1)])


def step(library: ArrayLibrary, lifted: Array, centres: Array) -> tuple[Array, Array, Array]:
    """The memberships and objectives that these centres give, and the next centres."""
    xp, (restarts, clusters, dimensions) = library.xp, centres.shape
    norms = (centres * centres).sum(2)[..., None]
    probes = xp.concatenate([-2 * centres, norms, xp.ones_like(norms)], 2).reshape(restarts * clusters, -1)
    closeness = xp.reciprocal((probes @ lifted.T).clip(min=1e-12)).reshape(restarts, clusters, -1)
    costs = xp.reciprocal(closeness.sum(1))
    memberships = closeness * costs[:, None]
    sums = ((memberships * memberships).reshape(restarts * clusters, -1) @ lifted).reshape(restarts, clusters, -1)
    return memberships, costs.sum(1), sums[..., :dimensions] / sums[..., dimensions, None]


def run_restarts(library: ArrayLibrary, lifted: Array, centres: Array, tolerance: float) -> tuple[Array]:
    """The objective that each start reaches. One that has converged leaves the batch."""
    xp, finished = library.xp, []
    previous, objectives, centres = step(library, lifted, centres)
    for _ in range(MAX_STEPS):
        memberships, objectives, centres = step(library, lifted, centres)
        moving = xp.amax(xp.abs(memberships - previous), (1, 2)) >= tolerance
        previous = memberships
        if not moving.all():
            finished.append(objectives[~moving])
            previous, objectives, centres = previous[moving], objectives[moving], centres[moving]
            if len(centres) == 0:
                break
    return (xp.concatenate([*finished, objectives]),)


class StoppingRules(NamedTuple):
    """What other libraries watch, at the step where no membership moves by the tolerance any more."""

    membership_norm: float
    objective_change: float


def equivalent_rules(table: Floats, starts: Floats, tolerance: float) -> StoppingRules:
    """Given our figure as their tolerance, other libraries would stop at quite another accuracy."""
    library, lifted, rules = numpy_library(), lift(table), []
    for start in starts:
        previous, before, centres = step(library, lifted, start[None])
        for _ in range(MAX_STEPS):
            memberships, after, centres = step(library, lifted, centres)
            if np.abs(memberships - previous).max() < tolerance:
                break
            previous, before = memberships, after
        rules.append((np.linalg.norm(memberships - previous), abs(1 - after[0] / before[0])))
    return StoppingRules(*np.median(rules, axis=0).tolist())
