"""Points in memory to sizes: the GPU beside our own CPU path."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from comparison.bench import Bench
from comparison.contest import Contender, SelfTimed, Timing, difference, judge, measure, race, timed
from comparison.native import Held
from comparison.product import Executor
from comparison.records import Check, Line


def _size(executor: Executor, population: Held) -> SelfTimed:
    sizing = executor("size", population=population)
    return SelfTimed(sizing["seconds"], sizing)


def _stages(timing: Timing) -> str:
    return ", ".join(f"{stage} {seconds:.3f}" for stage, seconds in timing.result["stages"])


def _agreement(ours: dict[str, Any], theirs: dict[str, Any]) -> list[Check]:
    # Rounding may move a face that lies between two sizes.
    tariffs = Check(difference(ours["tariffs"], theirs["tariffs"]), 1e-3)
    return [Check(difference(ours["mismatch"], theirs["mismatch"]), 1e-6), tariffs]


def on_gpu(bench: Bench) -> Iterator[Line]:
    cpu, count, repeats = bench.widest_cpu, bench.count(1_000_000), min(3, bench.settings.repeats)
    few = cpu.hold("synthesise", count=1000)
    opening = timed(lambda: bench.gpu)
    first, second = (_size(bench.gpu, few).seconds for _ in range(2))
    yield Line("start-up: opening the device", "gpu", opening.seconds, notes=["once, with its self-test"])
    yield Line("start-up: first job, 1,000 faces", "gpu", first, notes=[f"once; the second takes {second:.3f} s"])

    population = cpu.hold("synthesise", count=count)
    ours = measure(Contender("Facewright on the GPU", partial(_size, bench.gpu, population)), repeats)
    peers = race([Contender(f"Facewright, {cpu.description}", partial(_size, cpu, population))], repeats)
    notes = [f"seconds on the GPU: {_stages(ours)}", *(f"on the CPU: {_stages(peer)}" for peer in peers.timings)]
    line = Line(f"points to sizes, {count:,} simulated faces", "gpu", target_ratio=5, notes=notes)
    yield judge(line, ours, peers, _agreement)
