"""Shares work over processes, for libraries that hold the interpreter's lock."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from joblib import Parallel, delayed, parallel_config

from comparison.contest import SelfTimed, timed


def share_out(task: Callable[..., Any], arguments: Iterable[tuple[Any, ...]], processes: int) -> SelfTimed:
    """The results, and the time as if sharing were perfect: a small sample would overstate its cost."""
    with parallel_config("loky", inner_max_num_threads=1):
        runs = Parallel(processes)(delayed(timed)(partial(task, *each)) for each in arguments)
    return SelfTimed(sum(run.seconds for run in runs) / processes, [run.result for run in runs])
