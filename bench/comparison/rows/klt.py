"""Five principal components of packed energy matrices."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from comparison.bench import Bench
from comparison.contest import Contender, difference, judge, measure, race
from comparison.peers import kriging
from comparison.peers.arrays import numpy_library
from comparison.point_sets import RANGES, Floats
from comparison.records import Check, Line, Work
from comparison.rows.kriging_cases import STANDARD

COMPONENTS = 5
# Scores must be this near to those of a full decomposition: ours, and those of any solver that is to count.
ACCURACY = 1e-6

SOLVERS: dict[str, dict[str, Any]] = {
    **{f"arpack to {tol:g}": {"svd_solver": "arpack", "tol": tol} for tol in (1e-2, 1e-3, 1e-4, 0.0)},
    "covariance_eigh": {"svd_solver": "covariance_eigh"},
    **{
        f"randomized, {steps} steps": {"svd_solver": "randomized", "iterated_power": steps}
        for steps in (2, 4, 6, 8, 12, 20)
    },
}


def _score_error(scores: Floats, exact: Floats) -> float:
    return difference((scores * np.sign((scores * exact).sum(0))).T, exact.T)


def _with_scikit_learn(table: Floats, **solver: Any) -> Floats:
    return np.asarray(PCA(COMPONENTS, random_state=1, **solver).fit_transform(table))


def on_cpu(bench: Bench) -> Iterator[Line]:
    sets = bench.faces.sparsed(STANDARD, bench.count(10_000))
    table = kriging.energy_matrices(numpy_library(), sets.points, sets.sills, RANGES).copy(order="C")
    exact = _with_scikit_learn(table, svd_solver="covariance_eigh")
    solvers = [
        Contender("scikit-learn", partial(_with_scikit_learn, table, **solver), setting=name, starts_warm=True)
        for name, solver in SOLVERS.items()
    ]
    with threadpool_limits(bench.settings.threads):
        peers = race(solvers, bench.settings.repeats, lambda scores: _score_error(scores, exact) <= ACCURACY)
    for cpu in bench.cpus:
        scores = np.empty((sets.count, COMPONENTS))
        run = partial(cpu, "klt", table=cpu.upload(table), columns=table.shape[1], count=COMPONENTS, scores=scores)
        ours = measure(Contender(f"Facewright on {cpu.machine}", run), bench.settings.repeats)
        work = Work(4 * COMPONENTS * table.size, table.nbytes)
        line = Line(f"KLT of {sets.count:,} energy matrices", cpu.machine, target_ratio=2, work=work)
        line.checks.append(Check(_score_error(scores, exact), ACCURACY))
        yield judge(line, ours, peers, lambda *_: [])
