"""Runs each row in a process of its own, and prints the table."""

import argparse
import math
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from comparison import catalogue, table
from comparison.faces import find_sampler
from comparison.records import Line, Record
from comparison.settings import SetSize, Settings
from comparison.supervision import Supervisor, has_gpu

PACKAGE_HOME = Path(__file__).resolve().parent.parent


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def add_options(parser: argparse.ArgumentParser, rows: list[str]) -> None:
    add = parser.add_argument
    names = [*catalogue.GROUPS, *catalogue.ROWS]
    add("--rows", nargs="+", choices=names, default=rows, metavar="ROW", help=f"{', '.join(names)} ({' '.join(rows)})")
    add("--sizes", nargs="+", type=SetSize.parse, default=[], metavar="N", help="points in a set: 53, or 130-200")
    add("--instructions", nargs="+", choices=["baseline", "avx2", "avx512"], default=[], help="for our CPU kernels")
    add("--faces", type=_positive, help="in place of each row's own number; the most that scaling goes to")
    add("--threads", type=_positive, default=len(os.sched_getaffinity(0)), help="for us and the peers (every core)")
    add("--repeats", type=_positive, default=5, help="timed runs behind each median (5)")
    add("--limit", type=_positive, metavar="SECONDS", help="in place of each row's or step's own time limit")
    add("--logs", type=Path, metavar="DIR", help="where the logs and the table go (logs, beside the binaries)")


def _environment(threads: int) -> dict[str, str]:
    """Every peer gets our number of threads, and OpenBLAS is left to choose its own kernels."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    limits = dict.fromkeys(["IGL_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS"], str(threads))
    search_path = os.pathsep.join(filter(None, [str(PACKAGE_HOME), os.environ.get("PYTHONPATH")]))
    return kept | limits | {"PYTHONPATH": search_path}


def _run_row(name: str, settings: Settings, limit: float, supervisor: Supervisor) -> list[Record]:
    with tempfile.TemporaryDirectory() as folder:
        settings_file, records_file = Path(folder, "settings"), Path(folder, "records")
        settings_file.write_bytes(pickle.dumps(settings))
        command: list[str | Path] = [sys.executable, "-um", "comparison.worker", name, settings_file, records_file]
        ending = supervisor.run(command, "rows.log", limit, _environment(settings.threads))
        records: list[Record] = pickle.loads(records_file.read_bytes()) if records_file.exists() else []
    print(f"{name}: {ending.fault or 'done'} ({ending.seconds:.0f} s)", file=sys.stderr, flush=True)
    if ending.fault:
        records.append(Line(name, notes=[f"{ending.fault}: {ending.last_line().strip():.200}"], failed=True))
    return records


def run_rows(options: argparse.Namespace, build: Path, supervisor: Supervisor) -> tuple[str, bool]:
    """The table, and whether every row ran and agreed with its peers."""
    scratch = build.resolve() / "bench-faces"
    scratch.mkdir(exist_ok=True)
    chosen = (options.threads, options.repeats, options.faces, options.sizes, options.instructions)
    settings, gpu = Settings(build.resolve(), scratch, *chosen), has_gpu()
    records: list[Record] = []
    for name in catalogue.select(options.rows):
        if name in catalogue.GPU_ROWS and not gpu:
            records.append(Line(name, notes=["there is no GPU"]))
        else:
            records += _run_row(name, settings, options.limit or catalogue.ROWS[name].seconds, supervisor)
    source = "drawn from a model of real scans" if find_sampler() else "simulated by Facewright"
    text = f"{table.render(records)}\nFaces are {source}. Times are medians."
    return text, all(record.sound for record in records if isinstance(record, Line))


def report(text: str, logs: Path) -> None:
    (logs / "table.txt").write_text(f"{text}\n")
    print(f"\n{text}")


def _build() -> Path:
    root = PACKAGE_HOME.parent
    subprocess.run([root / "tools/build", "--bench", "facewright-compare"], stdout=sys.stderr, check=True)
    return root / "build"


def main() -> int:
    parser = argparse.ArgumentParser(description="Times Facewright beside the best alternatives.")
    add_options(parser, ["all"])
    parser.add_argument("--build", type=Path, metavar="DIR", help="use the binaries there, and build nothing")
    options = parser.parse_args()
    build = options.build or _build()
    supervisor = Supervisor(options.logs or build / "logs", math.inf)
    text, sound = run_rows(options, build, supervisor)
    report(text, supervisor.logs)
    return 0 if sound else 1
