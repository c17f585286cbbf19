"""The C++ loops of bench/native/lapack_loops.cpp, on each OpenBLAS at hand."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import scipy

from comparison.bench import Bench
from comparison.contest import Contender
from comparison.native import Held, NativeError

EIGEN_DRIVERS = ["syevd", "syevr", "syev", "syev unblocked"]


def _installed(bench: Bench) -> Iterator[tuple[Held, str]]:
    """SciPy's wheel holds a recent one; the system may have another."""
    bundled = Path(scipy.__file__).parent.with_suffix(".libs").glob("libscipy_openblas*.so")
    for library in [*map(str, bundled), "libopenblas.so.0"]:
        try:
            opened = bench.bridge("open_lapack", library=library)
            yield Held(bench.bridge, opened["handle"]), opened["description"]
        except NativeError as error:
            print(f"    passing over {library}: {error}")


def loops(
    bench: Bench, call: str, request: dict[str, Any], drivers: list[str], read: Callable[[Any], Any]
) -> Iterator[Contender]:
    for lapack, description in _installed(bench):
        run = partial(bench.bridge, call, lapack=lapack, threads=bench.settings.threads, **request)
        for driver in drivers:
            for triangle in "LU":
                loop = partial(run, driver=driver, triangle=triangle)
                yield Contender(description, loop, read, f"{driver} {triangle}", starts_warm=True)
