"""Commands that may crash or hang without stopping the run."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Ending(NamedTuple):
    seconds: float
    fault: str  # Empty if all went well
    output: str

    def last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2]


class Supervisor:
    """Holds each command to its own limit, and all of them to one budget."""

    def __init__(self, logs: Path, budget: float) -> None:
        logs.mkdir(parents=True, exist_ok=True)
        self.logs = logs
        self._deadline = time.monotonic() + budget
        self._begun: set[Path] = set()

    def run(self, command: Sequence[str | Path], log_name: str, limit: float, environment: Mapping[str, str]) -> Ending:
        start, log = time.monotonic(), self.logs / log_name
        limit = min(limit, self._deadline - start)
        if limit <= 0:
            return Ending(0, "no time was left", "")
        if log not in self._begun:
            log.write_text("")
            self._begun.add(log)
        with log.open("a+", errors="replace") as file:
            print("$", *command, file=file, flush=True)
            beginning = file.tell()
            try:
                fault = _wait(
                    subprocess.Popen(command, stdout=file, stderr=file, env=environment, process_group=0), limit
                )
            except OSError as error:
                fault = str(error)
            file.seek(beginning)
            return Ending(time.monotonic() - start, fault, file.read())


def _wait(process: subprocess.Popen[bytes], limit: float) -> str:
    try:
        status = process.wait(limit)
    except subprocess.TimeoutExpired:
        return f"stopped after {limit:.0f} s"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return "" if status == 0 else f"exit status {status}" if status > 0 else f"signal {signal.Signals(-status).name}"


def has_gpu() -> bool:
    """Asks NVIDIA's own tool, so that a fault of ours can never pass for the lack of a GPU."""
    tool = shutil.which("nvidia-smi")
    return tool is not None and subprocess.run([tool, "-L"], capture_output=True, check=False).stdout.startswith(b"GPU")
