"""What follows from a saved system: new faces, a library of plugs, the coverage objective, and the extra outputs."""

import csv
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, difference, judge, measure, race, timed
from comparison.faces import find_sampler, sample_faces
from comparison.peers import geometry
from comparison.peers.sizing_script import in_chunks
from comparison.point_sets import Floats
from comparison.records import Check, Line

MATCHES = 5
WIDE_SPREAD = 1.3


class Commands:
    """Runs facewright in a scratch folder."""

    def __init__(self, bench: Bench, folder: Path) -> None:
        self.bench, self.folder = bench, folder
        self.machine = bench.widest_cpu.machine

    def __call__(self, *words: object) -> Any:
        settings = self.bench.settings
        command = [settings.build.resolve() / "facewright", *words, "--json", "-q", "--threads", settings.threads]
        return json.loads(subprocess.check_output(list(map(str, command)), cwd=self.folder))

    def faces(self, count: int, seed: int, spread: float = 1) -> Path:
        file, options = self.folder / f"{count}-{seed}-{spread}.csv", ["--seed", str(seed), "--spread", str(spread)]
        if sampler := find_sampler():
            return sample_faces(sampler, "seals", file, count, *options)
        self("synth", "-o", file, "--count", count, *options)
        return file


def _stages(run: Commands, stages: list[str], *words: object) -> SelfTimed:
    seconds = run(*words)["seconds"]
    return SelfTimed(sum(seconds[stage] for stage in stages), None)


def _rank_in_numpy(person: geometry.Traces, library: geometry.Traces, threads: int) -> Floats:
    target = geometry.centred(geometry.prepare(person).even_steps(64))
    lines = geometry.centred(geometry.prepare(library).even_steps(64))
    (mismatches,) = in_chunks(lambda some: (geometry.root_mean_square(geometry.gaps(some, target)),), [lines], threads)
    return np.sort(mismatches)[:MATCHES]


def _speed(run: Commands) -> Iterator[Line]:
    count, repeats = run.bench.count(10_000), run.bench.settings.repeats
    crew, one = run.bench.faces.file(count).resolve(), run.faces(1, 2)
    extras = Contender("Facewright", lambda: _stages(run, ["plugs", "report"], "size", crew, "-o", "system"))
    yield Line(f"report and plugs, {count:,} faces", run.machine, measure(extras, repeats).seconds, target_seconds=0.5)

    alone = Contender("Facewright", lambda: timed(lambda: run("assign", "system", one, "-o", "alone")))
    yield Line(
        "assigning one face, with start-up", run.machine, measure(alone, 10 * repeats).seconds, target_seconds=0.02
    )

    def best_matches(_: None) -> list[float]:
        with (run.folder / "ranked/library.csv").open(newline="") as file:
            return [float(row["mismatch_mm"]) for row in csv.DictReader(file)]

    words = ["assign", "system", one, "-o", "ranked", "--library", crew, "--matches", MATCHES]
    traces = geometry.read_traces(one), geometry.read_traces(crew)
    yield judge(
        Line(f"ranking {count:,} plugs, once read", run.machine, target_ratio=2, target_seconds=0.1),
        measure(Contender("Facewright", lambda: _stages(run, ["ranking plugs"], *words), best_matches), repeats),
        race([Contender("NumPy", lambda: _rank_in_numpy(*traces, run.bench.settings.threads))], repeats),
        lambda ours, theirs: [Check(difference(ours, theirs), 1e-9)],
    )


def _new_faces(run: Commands) -> Iterator[Line]:
    trained = run("size", run.faces(1000, 1), "-o", "usual", "--no-plugs")["mean_mismatch_mm"]
    new = run("assign", "usual", run.faces(1000, 2), "-o", "new")
    yield Line(
        "assigning 1,000 new faces",
        run.machine,
        new["seconds"]["total"],
        checks=[Check(difference(new["mean_mismatch_mm"], trained), 0.05)],
        notes=[f"mean mismatch {new['mean_mismatch_mm']:.3f} mm, against {trained:.3f} in training", "ran once"],
    )

    training, arrivals = run.faces(2000, 1, WIDE_SPREAD), run.faces(4000, 2, WIDE_SPREAD)
    seconds, unfitted = {}, {}
    for aim in ("mean", "coverage"):
        seconds[aim] = run("size", training, "-o", aim, "--objective", aim, "--no-plugs")["seconds"]["total"]
        unfitted[aim] = run("assign", aim, arrivals, "-o", "new")["custom"]
    yield Line(
        "the coverage objective, 2,000 faces",
        run.machine,
        seconds["coverage"],
        checks=[Check(unfitted["coverage"] / unfitted["mean"], 0.9)],
        notes=[f"{unfitted['coverage']} of 4,000 new faces unfitted, against {unfitted['mean']}", "ran once"],
    )


def on_cpu(bench: Bench) -> Iterator[Line]:
    with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as folder:
        run = Commands(bench, Path(folder).resolve())
        yield from _speed(run)
        yield from _new_faces(run)
