"""Timing whole processes, and stating a ratio beside its target."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import psutil

GAMEBATCH = (sys.executable, "-m", "gamebatch")
# A child's peak memory starts from its parent's, so a bare interpreter stands between us and it.
_LAUNCHER = """
import subprocess, sys, time
started = time.perf_counter()
run = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
if run.returncode != 0:
    sys.stderr.buffer.write(run.stderr)
    sys.exit(f"exit code {run.returncode}")
seconds, peak = time.perf_counter() - started, 0
if sys.platform != "win32":
    import resource
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(seconds, peak / 1e6)
"""
Command = Sequence[str | os.PathLike[str]]
# Set by --quick: a tenth of the work, and one round.
quick = False


class Cost(NamedTuple):
    seconds: float
    # 0 where the system does not tell.
    megabytes: float


class Figure(NamedTuple):
    what: str
    ours: float
    baseline: float
    unit: str
    target: float
    higher_is_better: bool = False

    @property
    def ratio(self) -> float:
        return self.ours / self.baseline

    @property
    def met(self) -> bool:
        return self.ratio >= self.target if self.higher_is_better else self.ratio <= self.target

    def __str__(self) -> str:
        bound = "at least" if self.higher_is_better else "at most"
        return (
            f"{self.what}: {self.ratio:.2f}x ({self.ours:.5g} against {self.baseline:.5g} {self.unit}); "
            f"target {bound} {self.target}x: {'met' if self.met else 'MISSED'}"
        )


def scaled(size: int) -> int:
    return size // 10 if quick else size


def peak_megabytes(command: Command, exit_code: int = 0) -> float:
    """The most private memory that any one of its processes is seen to hold. Mapped files do not count."""
    peak = 0
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                for each in (process, *process.children(recursive=True)):
                    memory = each.memory_info()
                    peak = max(peak, memory.rss - getattr(memory, "shared", 0))
            time.sleep(0.002)
        if process.returncode != exit_code:
            errors.seek(0)
            sys.exit(f"{errors.read().decode()}expected exit code {exit_code}, got {process.returncode}")
    return peak / 1e6


def costs(*commands: Command, rounds: int) -> list[Cost]:
    """Each command's median cost. They take turns, so a busy moment hits them alike."""
    samples = [[_cost(command) for command in commands] for _ in range(1 if quick else rounds)]
    return [Cost(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*samples, strict=True)]


def _cost(command: Command) -> Cost:
    # Without its bytecode cache a program would be timed compiling itself.
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    printed = subprocess.check_output([sys.executable, "-S", "-c", _LAUNCHER, *command], env=environment)
    return Cost(*map(float, printed.split()))
