"""Grading a class: its use of cores and memory, and what the sandbox costs."""

import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import GAMEBATCH, Command, Cost, Figure, costs, scaled
from gamebatch.system.programs import Program
from gamebatch.system.sandbox import Sandbox, mechanism

_TESTS = 10
_ENGINE = "import sys\nsys.stdout.write(sys.stdin.read())\n"
_SETTINGS = 'rules = "none"\nlate = {deadline = 2026-11-02 23:59:00, timeZone = "UTC", perDay = 1, cap = 5}'
_WORKSHEET_HEADER = "Identifier,Name,Email,Status,Grade,Maximum,Open,Submitted,Graded,Comments"


def _write_class(home: Path, students: int) -> Path:
    """Moodle's download and a roster."""
    home.mkdir()
    with zipfile.ZipFile(home / "download.zip", "w") as download:
        for number in range(students):
            download.writestr(f"Student_{number}_assignsubmission_file/main.py", f"# {number}\n{_ENGINE}")
    time = '"Monday, 2 November 2026, 11:58 PM"'
    rows = [f"Participant {number},Student,,,,100,Yes,{time},-," for number in range(students)]
    (home / "worksheet.csv").write_text("\n".join([_WORKSHEET_HEADER, *rows]))
    return home


def _command(home: Path, jobs: int) -> Command:
    engine = subprocess.list2cmdline([sys.executable, "-S", "main.py"])
    flags = ("--roster", home / "worksheet.csv", "--engine", engine, "--jobs", str(jobs))
    return [
        *GAMEBATCH,
        "grade",
        home.with_name("echo"),
        home / "download.zip",
        "--out",
        home / "grades",
        *flags,
    ]


def _from_nothing(home: Path, jobs: int) -> Cost:
    """The memory is that of its largest process."""
    shutil.rmtree(home / "grades", ignore_errors=True)
    return costs(_command(home, jobs), rounds=1)[0]


def grading(folder: Path) -> Iterator[Figure]:
    for part in ("input", "ref"):
        (folder / "echo" / part).mkdir(parents=True)
        for number in range(_TESTS):
            (folder / "echo" / part / f"test_{number}.json").write_text(f"[{number}]")
    (folder / "echo" / "gamebatch.toml").write_text(_SETTINGS)
    students = scaled(300)
    many, few = _write_class(folder / "many", students), _write_class(folder / "few", students // 10)
    one, two, small = _from_nothing(many, 1), _from_nothing(many, 2), _from_nothing(few, 2)
    what = f"2 jobs against 1, {students} submissions"
    yield Figure(what, students / two.seconds, students / one.seconds, "a second", 1.7, higher_is_better=True)
    if small.megabytes:
        what = f"the peak for {students} submissions against {students // 10}"
        yield Figure(what, two.megabytes, small.megabytes, "MB", 1.2)

    (many / "grades" / "adjustments.csv").write_text("submission,points,reason\n0,-1,design\n")
    started = time.perf_counter()
    printed = subprocess.run(_command(many, 2), check=True, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - started
    if "from 10 to 9" not in printed or "; 0 graded" not in printed:
        sys.exit(f"grading: an adjustment must change a score and run no test, but: {printed}")
    yield Figure("a rerun after one adjustment, against the first run", seconds, two.seconds, "s", 0.25)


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
