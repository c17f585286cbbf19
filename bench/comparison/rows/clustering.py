"""Fuzzy c-means: every restart in full, on every row."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, Standings, Timing, difference, judge, measure, race
from comparison.peers import fuzzy, scikit_fuzzy
from comparison.peers.on_device import device_contender
from comparison.peers.processes import share_out
from comparison.point_sets import Floats
from comparison.product import Executor
from comparison.records import Check, Line, Work

ROWS, CLUSTERS, RESTARTS, TOLERANCE = 4096, 6, 256, 1e-6


def _measure_ours(bench: Bench, executor: Executor, table: Floats) -> list[Timing]:
    """With textbook steps, as the peers take, and with momentum, which is our default."""
    request = {"clusters": CLUSTERS, "restarts": RESTARTS, "tolerance": TOLERANCE, "dimensions": table.shape[1]}
    run = partial(executor, "fuzzy_c_means", table=executor.upload(table), **request)
    return [
        measure(Contender("Facewright", partial(run, accelerate=accelerate), setting=setting), bench.settings.repeats)
        for accelerate, setting in [(False, "plain"), (True, "accelerated")]
    ]


def _agreement(ours: dict[str, float], objectives: Floats) -> list[Check]:
    return [Check(difference(ours["objective"], objectives.min()), 1e-8)]


def _lines(table: Floats, machine: str, target: float, timings: list[Timing], peers: Standings) -> Iterator[Line]:
    rows, dimensions = table.shape
    for ours in timings:
        steps = ours.result["steps"]
        line = Line(
            f"fuzzy c-means, {ours.contender.setting}, {rows:,} rows",
            machine,
            target_ratio=target,
            work=Work(steps * rows * CLUSTERS * (5 * dimensions + 5), table.nbytes),
            notes=[f"{RESTARTS} restarts of {steps / RESTARTS:.0f} steps on average"],
        )
        yield judge(line, ours, peers, _agreement)


def _objectives(runs: list[tuple[float, int]]) -> Floats:
    print(f"    {np.mean([run[1] for run in runs]):.0f} steps a restart")
    return np.array([run[0] for run in runs])


def _with_e1071(bench: Bench, table: Floats, starts: Floats, objective_change: float) -> SelfTimed:
    files = [bench.settings.scratch / name for name in ("e1071-table.txt", "e1071-starts.txt")]
    for file, rows in zip(files, [table, np.concatenate(starts)], strict=True):
        np.savetxt(file, rows)
    script = Path(fuzzy.__file__).with_name("e1071.R")
    command = ["Rscript", script, *files, CLUSTERS, objective_change, fuzzy.MAX_STEPS, bench.settings.threads]
    runs = np.loadtxt(subprocess.check_output(list(map(str, command)), text=True).splitlines())
    return SelfTimed(runs[:, 0].sum() / bench.settings.threads, runs[:, 1:].tolist())


def on_cpu(bench: Bench) -> Iterator[Line]:
    table, threads = bench.distinct_faces(ROWS).form_scores(bench.count(ROWS)), bench.settings.threads
    starts = fuzzy.random_starts(table, CLUSTERS, min(RESTARTS, 16 * threads))
    rules = fuzzy.equivalent_rules(table, starts[:5], TOLERANCE)
    descents = [(table, start, rules.membership_norm) for start in starts]
    runs = {
        "scikit-fuzzy": partial(share_out, scikit_fuzzy.descend, descents, threads),
        "e1071": partial(_with_e1071, bench, table, starts, rules.objective_change),
    }
    entrants = [Contender(name, run, _objectives, share=len(starts) / RESTARTS) for name, run in runs.items()]
    peers = race(entrants, min(3, bench.settings.repeats))
    for cpu in bench.cpus:
        yield from _lines(table, cpu.machine, 50, _measure_ours(bench, cpu, table), peers)


def on_gpu(bench: Bench) -> Iterator[Line]:
    table = bench.distinct_faces(ROWS).form_scores(bench.count(ROWS))
    ours = _measure_ours(bench, bench.gpu, table)
    inputs = [fuzzy.lift(table), fuzzy.random_starts(table, CLUSTERS, RESTARTS)]
    torch = device_contender("PyTorch", partial(fuzzy.run_restarts, tolerance=TOLERANCE), inputs, np.asarray)
    yield from _lines(table, "gpu", 10, ours, race([torch], min(3, bench.settings.repeats)))
