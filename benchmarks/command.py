"""The textbook-qa command, timed from a cold start in a process of its own."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PROGRAM = Path(__file__).parents[1] / "run_pipeline.py"
RUNS = 3


@dataclass(frozen=True, slots=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak, which for a child starts at its parent's."""


def run_command(*arguments: object) -> Cost:
    started = time.perf_counter()
    command = [sys.executable, str(PROGRAM), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"`textbook-qa {arguments[0]}` failed; run it by itself to see why.")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - started, usage.ru_maxrss * bytes_per_unit / 1e6)


def told(values: Sequence[float]) -> str:
    """The median of some runs, and their range."""
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"
