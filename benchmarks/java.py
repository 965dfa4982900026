"""Checking and grading Java projects, beside release e9e179a, and what diagnosis adds to a class."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.floors import OUR_SCRIPTS, RELEASE, released_scripts
from benchmarks.measure import GAMEBATCH, Command, Figure, costs, scaled

_ENGINE = Path(__file__).resolve().with_name("java_engine")
_JACKSON = [Path(f"/usr/share/java/jackson-{part}.jar") for part in ("core", "databind", "annotations")]
_CLASSPATH = ("--classpath", os.pathsep.join(map(str, _JACKSON)))
# Each is a piece of the engine's text, and what takes its place.
_FAULTS = [
    ('is("Goliath", "Warden")', 'is("Goliath")'),
    ("since row is full", "since the row is full"),
    ("        user.spent = true;", "        user.spent = target.health > 0;"),
    ("card.health <= 0", "card.health < 0"),
    ("Math.max(0, target.attack - 2)", "target.attack - 2"),
    ("Refused.when(hero.spent,", "player.mana -= hero.spent ? 1 : 0; Refused.when(hero.spent,"),
    ("if (!player.deck.isEmpty())", "if (true)"),
]


def _write_class(folder: Path, students: int, has_faults: bool) -> Path:
    """With faults, a third of the class has none, a third has one and a third has two."""
    for number in range(students):
        faults = [_FAULTS[(number + at) % len(_FAULTS)] for at in range(number % 3 if has_faults else 0)]
        home = shutil.copytree(_ENGINE, folder / f"student-{number}")
        for source in home.rglob("*.java"):
            text = source.read_text("utf-8")
            for old, new in faults:
                text = text.replace(old, new)
            # No two builds are alike, so none comes from a cache.
            source.write_text(f"{text}// {folder.name} {number}\n", "utf-8")
    return folder


def _grade(scripts: Path, suite: Path, submissions: Path) -> tuple[float, list[list[str]]]:
    """The time of a run from nothing, and each student's verdict in each test."""
    out = submissions.with_name("java-grades")
    shutil.rmtree(out, ignore_errors=True)
    shutil.rmtree(os.environ["GAMEBATCH_CACHE"], ignore_errors=True)
    command: Command = [
        scripts / "gamebatch",
        "grade",
        suite,
        submissions,
        "--out",
        out,
        "--java",
        *_CLASSPATH,
    ]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    graded = json.loads((out / "grades.json").read_bytes())["submissions"]
    return seconds, [[test["status"] for test in student["tests"]] for student in graded]


def java(folder: Path) -> Iterator[Figure]:
    if not (shutil.which("javac") and all(jar.exists() for jar in _JACKSON)):
        print("java: skipped, since it needs a JDK and Debian's Jackson")
        return
    os.environ["GAMEBATCH_CACHE"] = str(folder / "java-cache")
    suite, released = folder / "java-suite", released_scripts(folder)
    subprocess.run([*GAMEBATCH, "generate", "--out", suite, "--graded"], check=True, capture_output=True)
    # The release does not know the setting.
    settings = suite / "gamebatch.toml"
    settings.write_text("".join(line for line in settings.open() if "maxFaultCost" not in line))
    checks: list[Command] = [
        [scripts / "gamebatch", "check", suite, "--java", _ENGINE, *_CLASSPATH]
        for scripts in (OUR_SCRIPTS, released)
    ]
    # This builds the project.
    costs(*checks, rounds=1)
    ours, theirs = (cost.seconds for cost in costs(*checks, rounds=3))
    yield Figure(f"speed on a built project, against {RELEASE}", 1 / ours, 1 / theirs, "a second", 10, True)

    students = scaled(20)
    faulty = _write_class(folder / "faulty", students, has_faults=True)
    sound = _write_class(folder / "sound", students, has_faults=False)
    rounds = [[_grade(OUR_SCRIPTS, suite, each) for each in (faulty, sound)] for _ in range(3)]
    with_faults, without = (median(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True))
    theirs, verdicts = _grade(released, suite, faulty)
    if verdicts != rounds[0][0][1]:
        sys.exit(f"java: the verdicts differ from those of {RELEASE}")
    what = f"speed on a class of {students} from nothing, against {RELEASE}"
    yield Figure(what, students / with_faults, students / theirs, "a second", 4, True)
    yield Figure("time of that class, against one with nothing to diagnose", with_faults, without, "s", 2)
