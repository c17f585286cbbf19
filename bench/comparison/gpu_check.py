"""Checks Facewright on a real GPU: parity tests, compute-sanitizer and the benchmarks, and then one short table."""

import argparse
import os
import re
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import NamedTuple

from comparison import cli, table
from comparison.supervision import Ending, Supervisor, has_gpu

HOME = cli.PACKAGE_HOME
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
SANITIZER_TESTS = "*cuda*Sanitize*:*Sanitize*cuda*"


class Step(NamedTuple):
    command: list[str | Path]
    seconds: float
    needs_gpu: bool = True
    runs_tests: bool = True


def _steps(tests: str, scratch: str) -> dict[str, Step]:
    def run_tests(pattern: str) -> list[str | Path]:
        return [HOME / "facewright-tests", f"--gtest_filter={pattern}"]

    def sanitize(tool: str) -> list[str | Path]:
        sanitizer = shutil.which("compute-sanitizer") or TOOLKIT / "bin/compute-sanitizer"
        options = ["--kernel-name", "kns=facewright", "--error-exitcode", "1", "--print-limit", "20"]
        return [sanitizer, "--tool", tool, *options, *run_tests(SANITIZER_TESTS)]

    demo: list[str | Path] = [HOME / "facewright", "demo", "-o", scratch, "--device"]
    return {
        "cpu-demo": Step([*demo, "cpu"], 20, needs_gpu=False, runs_tests=False),
        "gpu-demo": Step([*demo, "cuda"], 40, runs_tests=False),
        "parity": Step(run_tests(tests), 90),
        "memcheck": Step(sanitize("memcheck"), 60),
        "racecheck": Step(sanitize("racecheck"), 60),
    }


def _find_libraries() -> None:
    """Our C++ library must load before NumPy brings in an older one, and PyTorch must have its own cuBLAS."""
    wheels = Path(sysconfig.get_path("purelib"), "nvidia/cu13/lib")
    search_path = [str(HOME), str(wheels), os.environ.get("LD_LIBRARY_PATH"), str(TOOLKIT / "lib64")]
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, search_path))


def _verdict(step: Step, ending: Ending) -> tuple[bool, str]:
    if not step.runs_tests:
        return not ending.fault, ending.fault and f"{ending.fault}: {ending.last_line():.200}"
    passed = len(re.findall(r"^\[ +OK \]", ending.output, re.MULTILINE))
    failed = re.findall(r"^\[ +FAILED +\] ([^\s,]+).* ms\)$", ending.output, re.MULTILINE)
    detail = [f"{passed} passed, {len(failed)} failed", *failed[:5]]
    detail += re.findall(r"^=+ ((?:ERROR|RACECHECK) SUMMARY.*)", ending.output, re.MULTILINE)
    if ending.fault and "tests ran" not in ending.output and (begun := re.findall(r"\[ RUN +\] (\S+)", ending.output)):
        detail.append(f"the last to start was {begun[-1]}")
    return passed > 0 and not ending.fault, "; ".join(filter(None, [ending.fault, *detail]))


def _run_step(name: str, step: Step, limit: float, supervisor: Supervisor) -> list[str]:
    if step.needs_gpu and not has_gpu():
        return [name, "skipped", "", "there is no GPU"]
    variables = {"FACEWRIGHT_DATASETS": str(HOME / "datasets"), "FACEWRIGHT_REQUIRE_GPU": "1"}
    ending = supervisor.run(step.command, f"{name}.log", limit, os.environ | variables)
    passed, detail = _verdict(step, ending)
    row = [name, "ok" if passed else "FAILED", f"{ending.seconds:.0f} s", detail]
    print(*row, file=sys.stderr, flush=True)
    return row


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [*_steps("", ""), "rows"]
    parser.add_argument("--steps", nargs="+", choices=names, default=names, metavar="STEP", help=", ".join(names))
    parser.add_argument("--tests", default="*cuda*", metavar="FILTER", help="the parity step's tests (*cuda*)")
    parser.add_argument("--budget", type=float, default=470, metavar="SECONDS", help="for the whole run (470)")
    cli.add_options(parser, ["gpu"])
    options = parser.parse_args()

    _find_libraries()
    supervisor = Supervisor(options.logs or HOME / "logs", options.budget)
    with tempfile.TemporaryDirectory() as scratch:
        steps = {name: step for name, step in _steps(options.tests, scratch).items() if name in options.steps}
        rows = [_run_step(name, step, options.limit or step.seconds, supervisor) for name, step in steps.items()]
    text, sound = cli.run_rows(options, HOME, supervisor) if "rows" in options.steps else ("", True)
    cli.report("\n".join([text, "", *table.columns(rows)]).strip(), supervisor.logs)
    return 0 if sound and all(row[1] != "FAILED" for row in rows) else 1
