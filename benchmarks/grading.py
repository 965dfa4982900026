"""Grading a class: its use of cores and memory, and what the sandbox costs."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import GAMEBATCH, Cost, Figure, costs, scaled
from gamebatch.system.programs import Program
from gamebatch.system.sandbox import Sandbox, mechanism

_TESTS = 10
_ENGINE = "import sys\nsys.stdout.write(sys.stdin.read())\n"


def _grade(folder: Path, students: int, jobs: int) -> Cost:
    """A whole run from nothing. The memory is that of its largest process."""
    submissions, out = folder / f"class-{students}", folder / "grades"
    for number in range(students):
        (home := submissions / f"student-{number}").mkdir(parents=True, exist_ok=True)
        (home / "main.py").write_text(f"# {number}\n{_ENGINE}")
    shutil.rmtree(out, ignore_errors=True)
    engine = subprocess.list2cmdline([sys.executable, "-S", "main.py"])
    flags = ("--rules", "none", "--engine", engine, "--jobs", str(jobs))
    [cost] = costs([*GAMEBATCH, "grade", folder / "echo", submissions, "--out", out, *flags], rounds=1)
    return cost


def grading(folder: Path) -> Iterator[Figure]:
    for part in ("input", "ref"):
        (folder / "echo" / part).mkdir(parents=True)
        for number in range(_TESTS):
            (folder / "echo" / part / f"test_{number}.json").write_text(f"[{number}]")
    students = scaled(200)
    one, two, few = (
        _grade(folder, students, 1),
        _grade(folder, students, 2),
        _grade(folder, students // 10, 2),
    )
    what = f"2 jobs against 1, {students} submissions"
    yield Figure(what, students / two.seconds, students / one.seconds, "a second", 1.7, higher_is_better=True)
    if few.megabytes:
        what = f"the peak for {students} submissions against {students // 10}"
        yield Figure(what, two.megabytes, few.megabytes, "MB", 1.2)


def sandbox(folder: Path) -> Iterator[Figure]:
    if mechanism() is None:
        print("sandbox: skipped, since this machine has none")
        return
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for is_confined in [False, True] * scaled(200):
        started = time.perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with Program(["true"], Sandbox() if is_confined else None, {}, **streams) as program:
            program.wait(60, lambda: False)
        seconds[is_confined].append(time.perf_counter() - started)
    added = 1000 * (median(seconds[True]) - median(seconds[False]))
    yield Figure("what it adds to a program's start and end, against the 20 ms allowed", added, 20, "ms", 1.0)
