"""`run` and `check`, beside a process that only reads the same input and writes it back indented."""

import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from benchmarks.measure import GAMEBATCH, Command, Figure, costs, peak_megabytes, scaled
from benchmarks.workload import played_scenario
from gamebatch.system.compiled import IS_COMPILED
from gamebatch.system.cores import usable_cores

_COURSE = Path(__file__).resolve().parents[2] / "shared" / "course"
# The cyclic collector is off, as it is in gamebatch. It would take most of the time.
_BASELINE = """
import gc, sys, orjson
gc.disable()
with open(sys.argv[1], "rb") as file:
    value = orjson.loads(file.read())
with open(sys.argv[2], "wb") as file:
    file.write(orjson.dumps(value, option=orjson.OPT_INDENT_2))
"""


def _baseline(source: Path, folder: Path) -> Command:
    return [sys.executable, "-c", _BASELINE, source, folder / "copy.json"]


def _run(source: Path, folder: Path) -> Command:
    return [*GAMEBATCH, "run", source, "-o", folder / "out.json"]


@cache
def _workload() -> dict[str, Any]:
    return played_scenario(scaled(2000), edition="lite")


def write_workload(path: Path, repeats: int = 1) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    scenario = _workload() | {"games": _workload()["games"] * repeats}
    path.write_bytes(orjson.dumps(scenario, option=orjson.OPT_INDENT_2))
    return path


def small(folder: Path) -> Iterator[Figure]:
    source = next(_COURSE.glob("lite/input/test16*"), None)
    if source is None:
        print("small: skipped, since the course's files are not at ../shared/course")
        return
    ours, baseline = costs(_run(source, folder), _baseline(source, folder), rounds=41)
    yield Figure("time of lite test16", ours.seconds, baseline.seconds, "s", 1.5)


def large(folder: Path) -> Iterator[Figure]:
    source = write_workload(folder / "large.json")
    two_cores = [] if usable_cores() == 2 else ["--jobs", "2"]
    ours, baseline = costs([*_run(source, folder), *two_cores], _baseline(source, folder), rounds=15)
    commands = [action["command"] for game in _workload()["games"] for action in game["actions"]]
    queries = sum(name.startswith("get") for name in commands) / len(commands)
    read, written = (path.stat().st_size / 1e6 for path in (source, folder / "out.json"))
    print(f"large: {len(commands):,} commands, {queries:.0%} queries, {read:.0f} MB in, {written:.0f} MB out")
    yield Figure("time of the large file", ours.seconds, baseline.seconds, "s", 1.2 if IS_COMPILED else 1.7)


def flat(folder: Path) -> Iterator[Figure]:
    for repeats, what in ((1, "the large file"), (10, "ten times the large file")):
        suite = folder / f"flat{repeats}"
        source = write_workload(suite / "input" / "large.json", repeats)
        commands: dict[str, Command] = {
            "run": [*GAMEBATCH, "run", source, "-o", suite / "ref" / "ref_large.json"],
            "check": [*GAMEBATCH, "check", suite],
            "validate": [*GAMEBATCH, "validate", source],
        }
        for name, command in commands.items():
            yield within_flat_memory(f"{name} of {what}", peak_megabytes(command))


def within_flat_memory(what: str, megabytes: float) -> Figure:
    return Figure(f"peak memory of any one process, {what}", megabytes * 1e6 / 2**20, 100, "MiB", 1.0)


def scaling(folder: Path) -> Iterator[Figure]:
    sources = write_workload(folder / "huge.json", repeats=10), write_workload(folder / "large.json")
    huge, usual = costs(*(_run(source, folder) for source in sources), rounds=3)
    yield Figure("time of ten times the large file, against once", huge.seconds, usual.seconds, "s", 11)


def check(folder: Path) -> Iterator[Figure]:
    suite = folder / "suite"
    source = write_workload(suite / "input" / "large.json")
    subprocess.run([*GAMEBATCH, "check", suite, "--update"], check=True, capture_output=True)
    checking, running = costs([*GAMEBATCH, "check", suite], _run(source, folder), rounds=5)
    yield Figure("check against run, the large file", checking.seconds, running.seconds, "s", 1.5)
    if _COURSE.is_dir():
        lite = _COURSE / "lite"
        run: Command = [*GAMEBATCH, "run", lite / "input", "--out", folder / "result"]
        checking, running = costs([*GAMEBATCH, "check", lite], run, rounds=21)
        yield Figure("check against run, the lite course suite", checking.seconds, running.seconds, "s", 1.5)
