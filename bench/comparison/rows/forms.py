"""Procrustes analysis and EDMA over many forms, from the host's memory to the host's."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, difference, judge, measure, race
from comparison.peers import forms as numpy_forms
from comparison.point_sets import Floats
from comparison.product import Executor
from comparison.records import Check, Line

SHAPES = [(8, 2), (9, 3), (53, 3)]  # Landmarks and dimensions
METHODS: dict[str, tuple[str, list[Callable[..., Floats]]]] = {
    "ordinary": ("ordinary Procrustes", [numpy_forms.ordinary]),
    "generalised": ("generalised Procrustes", [numpy_forms.generalised]),
    "edma": ("EDMA", [numpy_forms.mean_form_matrix, partial(numpy_forms.mean_form_matrix, by_product=True)]),
}


def _sample(count: int, landmarks: int, dimensions: int) -> Floats:
    """One form with 5% of noise, in any pose."""
    random = np.random.default_rng(landmarks)
    forms = random.normal(0, 40, (landmarks, dimensions)) + random.normal(0, 2, (count, landmarks, dimensions))
    turns = np.linalg.qr(random.normal(size=(count, dimensions, dimensions))).Q
    turns[..., 0] *= np.linalg.det(turns)[:, None]
    return np.asarray(forms @ turns + random.normal(0, 100, (count, 1, dimensions)))


def _ours(cpu: Executor, method: str, forms: Floats) -> SelfTimed:
    count, landmarks, dimensions = forms.shape
    results = np.empty(landmarks * (landmarks - 1) if method == "edma" else count + landmarks * dimensions)
    seconds = cpu("forms", method=method, forms=forms, landmarks=landmarks, dimensions=dimensions, results=results)
    return SelfTimed(seconds, results)


def _agreement(ours: Floats, theirs: Floats) -> list[Check]:
    return [Check(difference(ours[None], theirs[None]), 1e-9)]


def on_cpu(bench: Bench) -> Iterator[Line]:
    threads = bench.settings.threads
    settings = [numpy_forms.Blocks(*each) for each in [(4096, threads), (1024, threads), (16384, threads), (2048, 1)]]
    for landmarks, dimensions in SHAPES:
        forms = _sample(bench.count(100_000), landmarks, dimensions)
        for method, (title, ways) in METHODS.items():
            entrants = [
                Contender("NumPy", partial(way, forms, blocks), setting=f"way {number}, {blocks}", starts_warm=True)
                for number, way in enumerate(ways, 1)
                for blocks in settings
            ]
            with threadpool_limits(1):
                peers = race(entrants, bench.settings.repeats)
            for cpu in bench.cpus:
                ours = measure(Contender("Facewright", partial(_ours, cpu, method, forms)), bench.settings.repeats)
                line = Line(
                    f"{title}, {len(forms):,} forms of {landmarks} in {dimensions}D", cpu.machine, target_ratio=5
                )
                yield judge(line, ours, peers, _agreement)
