"""The bootstrap of growth trajectories."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, judge, measure, race
from comparison.peers import bootstrap
from comparison.point_sets import Floats
from comparison.records import Check, Line

RESAMPLES, WIDTH = 10_000, 20
# People in the group, columns, and the kernel. The paper has 200 of each sex and 43 modes.
CASES = [(200, 43, "triangular"), (200, 43, "gaussian"), (200, 3, "triangular"), (4000, 10, "triangular")]


def _ours(bench: Bench, table: Path, columns: int, kernel: str) -> SelfTimed:
    output = table.with_suffix(".out")
    command = [
        str(bench.settings.build / "facewright"),
        "growth",
        str(table),
        "-o",
        str(output),
        "--json",
        "--device",
        "cpu",
    ]
    options = ["--columns", ",".join(f"c{k}" for k in range(columns)), "--kernel", kernel]
    run = subprocess.run(
        [*command, *options, "--threads", str(bench.settings.threads)], capture_output=True, check=True
    )
    regions = np.loadtxt(output / "regions.csv", delimiter=",", skiprows=1, usecols=[2, *range(8, 8 + columns)])
    return SelfTimed(json.loads(run.stdout)["seconds"]["bootstrap"], regions)


def _agreement(regions: Floats, errors: Floats) -> list[Check]:
    """Two sets of 10,000 resamples differ by 1% RMS."""
    return [Check(float(np.sqrt(np.square(regions[:, 1:] / errors - 1).mean())), 0.02)]


def on_cpu(bench: Bench) -> Iterator[Line]:
    random = np.random.default_rng(1)
    for people, columns, kernel in CASES:
        ages = random.uniform(0, 50, (people, 1)).round(2)
        table = np.hstack([ages, random.normal(random.normal(0, 3, columns) * np.exp(-ages / 6))])
        with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as folder:
            file = Path(folder, "people.csv")
            np.savetxt(
                file, table, delimiter=",", comments="", header="age," + ",".join(f"c{k}" for k in range(columns))
            )
            ours = measure(
                Contender("Facewright", partial(_ours, bench, file, columns, kernel)), bench.settings.repeats
            )
        numpy = partial(bootstrap.standard_errors, table, ours.result[:, 0], WIDTH, kernel, RESAMPLES)
        entrants = [
            Contender("NumPy", partial(numpy, block, bench.settings.threads), setting=f"blocks of {block}")
            for block in (100, 250, 1000)
        ]
        with threadpool_limits(1):
            peers = race(entrants, bench.settings.repeats)
        case = f"bootstrap, {people:,} people, {columns} columns, {len(ours.result)} ages, {kernel}"
        yield judge(Line(case, bench.widest_cpu.machine, target_ratio=5), ours, peers, _agreement)
