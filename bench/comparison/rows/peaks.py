"""The most that each machine computes and moves in a second."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from comparison.bench import Bench
from comparison.contest import timed
from comparison.records import Peak, Work

GIBIBYTE = 1 << 30


def _best_rate(work: Callable[[], float]) -> float:
    runs = [timed(work) for _ in range(5)]
    return float(max(amount / seconds for seconds, amount in runs))


def on_cpu(bench: Bench) -> Iterator[Peak]:
    call = partial(bench.bridge, threads=bench.settings.threads)
    bandwidth = _best_rate(partial(call, "memory_peak", memory=np.ones(GIBIBYTE, np.uint8)))
    for cpu in {cpu.machine: cpu for cpu in [*bench.cpus, bench.widest_cpu]}.values():
        arithmetic = _best_rate(partial(call, "arithmetic_peak", instructions=cpu.machine))
        yield Peak(cpu.machine, cpu.description, Work(arithmetic, bandwidth))


def on_gpu(bench: Bench) -> Iterator[Peak]:
    source = bench.gpu.upload(np.random.default_rng(1).random(GIBIBYTE // 8))
    target = bench.gpu.allocate(*source.shape)
    bandwidth = _best_rate(partial(bench.cuda_peers, "copy", source=source, target=target))
    arithmetic = _best_rate(partial(bench.cuda_peers, "arithmetic_peak", sink=target))
    yield Peak("gpu", bench.gpu.description, Work(arithmetic, bandwidth))
