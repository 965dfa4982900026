"""`run` and `check`: their memory, and how their time grows."""

import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import orjson

from benchmarks.measure import GAMEBATCH, Command, Figure, costs, peak_megabytes, scaled
from benchmarks.workload import played_scenario

COURSE = Path(__file__).resolve().parents[2] / "shared" / "course"


def _run(source: Path, folder: Path) -> Command:
    return [*GAMEBATCH, "run", source, "-o", folder / "out.json"]


@cache
def workload() -> dict[str, Any]:
    return played_scenario(scaled(2000), edition="lite")


def write_workload(path: Path, repeats: int = 1) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    scenario = workload() | {"games": workload()["games"] * repeats}
    path.write_bytes(orjson.dumps(scenario, option=orjson.OPT_INDENT_2))
    return path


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
    return Figure(f"peak private memory of any one process, {what}", megabytes * 1e6 / 2**20, 100, "MiB", 1.0)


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
    if COURSE.is_dir():
        lite = COURSE / "lite"
        run: Command = [*GAMEBATCH, "run", lite / "input", "--out", folder / "result"]
        checking, running = costs([*GAMEBATCH, "check", lite], run, rounds=21)
        yield Figure("check against run, the lite course suite", checking.seconds, running.seconds, "s", 1.5)
