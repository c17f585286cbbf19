"""The whole command, from a file to its tables, start-up included."""

import csv
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from comparison import footprint
from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, difference, judge, measure, race
from comparison.records import Check, Line

SCALING_COUNTS = [99, 1000, 10_000, 100_000, 1_000_000]
TARGET_MEBIBYTES = {100_000: 2048, 1_000_000: 8192}


class Outcome(NamedTuple):
    mean_mismatch: float
    mebibytes: float


def _entry(bench: Bench, name: str, program: list[str], population: Path, output: Path) -> Contender:
    def run() -> SelfTimed:
        arguments = [*program, str(population), "-o", str(output), "--threads", str(bench.settings.threads)]
        seconds, mebibytes = subprocess.check_output([sys.executable, "-IS", footprint.__file__, *arguments]).split()
        return SelfTimed(float(seconds), float(mebibytes))

    def read(mebibytes: float) -> Outcome:
        with (output / "assignments.csv").open(newline="") as file:
            return Outcome(statistics.fmean(float(row["mismatch_mm"]) for row in csv.DictReader(file)), mebibytes)

    return Contender(name, run, read)


def _ours(bench: Bench, population: Path, folder: Path, *options: str) -> Contender:
    program = [str(bench.settings.build / "facewright"), "size", "--device", "cpu", "--quiet", *options]
    return _entry(bench, "Facewright", program, population, folder / "ours")


def beside_script(bench: Bench) -> Iterator[Line]:
    count = bench.count(10_000)
    population, program = bench.faces.file(count), [sys.executable, "-m", "comparison.peers.sizing_script"]
    with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as folder:
        script = _entry(bench, "NumPy, SciPy and scikit-fuzzy", program, population, Path(folder, "script"))
        yield judge(
            Line(f"the whole command, {count:,} faces", bench.widest_cpu.machine, target_ratio=30),
            measure(_ours(bench, population, Path(folder)), bench.settings.repeats),
            race([script], bench.settings.repeats),
            lambda ours, theirs: [Check(difference(ours.mean_mismatch, theirs.mean_mismatch), 1e-2)],
        )


def scaling(bench: Bench) -> Iterator[Line]:
    for count in SCALING_COUNTS:
        if count > bench.count(count):
            break
        with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as folder:
            population = Path(folder, "population.csv")
            bench.faces.synthesise(count, population)
            ours = measure(_ours(bench, population, Path(folder)), bench.settings.repeats)
            if count == SCALING_COUNTS[0]:
                tables = measure(_ours(bench, population, Path(folder), "--no-plugs"), bench.settings.repeats)
                yield Line(
                    f"{count} faces, with no plugs", bench.widest_cpu.machine, tables.seconds, target_seconds=0.1
                )
        memory = f"{ours.result.mebibytes:,.0f} MiB at most"
        if limit := TARGET_MEBIBYTES.get(count):
            memory += f", {'within' if ours.result.mebibytes <= limit else 'OVER'} the target of {limit:,}"
        yield Line(
            f"the whole command, {count:,} simulated faces",
            bench.widest_cpu.machine,
            ours.seconds,
            notes=[memory, f"{1e6 * ours.seconds / count:.1f} µs a face", *["ran once"] * (ours.runs == 1)],
        )
