"""A large population CSV, from the page cache into memory."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow
import pyarrow.csv

from comparison.bench import Bench
from comparison.contest import Contender, difference, judge, measure, race
from comparison.records import Check, Line, Work

FILE_BYTES = 500_000_000


def _with_pyarrow(file: Path, block_size: int) -> Any:
    types = {"face": pyarrow.string(), "part": pyarrow.string()} | dict.fromkeys("xyz", pyarrow.float64())
    return pyarrow.csv.read_csv(
        pyarrow.memory_map(str(file)),
        read_options=pyarrow.csv.ReadOptions(block_size=block_size),
        convert_options=pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
    )


def _with_polars(file: Path) -> Any:
    import polars

    schema = {"face": polars.String, "part": polars.String} | dict.fromkeys("xyz", polars.Float64)
    return polars.read_csv(file, schema=polars.Schema(schema))


def _sum_of_squares(table: Any) -> float:
    return sum(float(np.square(table[axis].to_numpy()).sum()) for axis in "xyz")


def _peers(file: Path) -> Iterator[Contender]:
    yield Contender("polars", partial(_with_polars, file), _sum_of_squares)
    for megabytes in (1, 8):
        run = partial(_with_pyarrow, file, megabytes << 20)
        yield Contender("pyarrow", run, _sum_of_squares, f"{megabytes} MiB blocks")


def on_cpu(bench: Bench) -> Iterator[Line]:
    thousands = round(FILE_BYTES / bench.faces.file(1000).stat().st_size)
    file, cpu = bench.faces.file(bench.count(1000 * thousands)), bench.widest_cpu
    pyarrow.set_cpu_count(bench.settings.threads)
    read = partial(cpu.hold, "read", file=str(file))
    ours = Contender("Facewright", read, lambda population: cpu("sum_of_squares", population=population))
    size = file.stat().st_size
    yield judge(
        Line(f"reading a CSV of {size / 1e6:.0f} MB", cpu.machine, target_ratio=1, work=Work(bytes=size)),
        measure(ours, bench.settings.repeats),
        race(_peers(file), bench.settings.repeats),
        lambda ours, theirs: [Check(difference(ours, theirs), 1e-10)],
    )
