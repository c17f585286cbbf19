"""A large population CSV, from the page cache into memory."""

import math
import tempfile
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


def _write_large_file(bench: Bench, file: Path) -> None:
    """The same thousand faces under new IDs, since drawing them all would take minutes. No reader gains by that."""
    header, *rows = bench.faces.file(1000).read_bytes().splitlines(keepends=True)
    bytes_per_face = (sum(map(len, rows)) + 2 * len(rows)) / 1000
    with file.open("wb") as output:
        output.write(header)
        for thousand in range(math.ceil(bench.count(round(FILE_BYTES / bytes_per_face)) / 1000)):
            prefix = b"%02d" % thousand
            output.write(prefix + prefix.join(rows))


def _compare(bench: Bench, file: Path) -> Line:
    cpu = bench.widest_cpu
    pyarrow.set_cpu_count(bench.settings.threads)
    read = partial(cpu.hold, "read", file=str(file))
    ours = Contender("Facewright", read, lambda population: cpu("sum_of_squares", population=population))
    size = file.stat().st_size
    return judge(
        Line(f"reading a CSV of {size / 1e6:.0f} MB", cpu.machine, target_ratio=1, work=Work(bytes=size)),
        measure(ours, bench.settings.repeats),
        race(_peers(file), bench.settings.repeats),
        lambda ours, theirs: [Check(difference(ours, theirs), 1e-10)],
    )


def on_cpu(bench: Bench) -> Iterator[Line]:
    with tempfile.TemporaryDirectory(dir=bench.settings.scratch) as folder:
        file = Path(folder, "population.csv")
        _write_large_file(bench, file)
        yield _compare(bench, file)
