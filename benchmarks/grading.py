"""Grading a class: its use of cores and memory."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import GAMEBATCH, Cost, Figure, costs, scaled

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
