"""The speed that gamebatch must keep, beside an install of release e9e179a that is built the same way."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import orjson

from benchmarks.measure import Command, Figure, costs, scaled
from benchmarks.replay import COURSE, workload, write_workload
from benchmarks.workload import unplayed_scenario
from gamebatch.system.compiled import IS_COMPILED
from gamebatch.system.cores import usable_cores

RELEASE = "e9e179a"
_ROOT = Path(__file__).resolve().parents[1]
OUR_SCRIPTS = Path(sysconfig.get_path("scripts"))
_PLAYOUTS = Path(__file__).resolve().with_name("playouts.py")


@cache
def released_scripts(folder: Path, release: str = RELEASE) -> Path:
    archive, source, environment = (folder / f"{release}{end}" for end in (".tar", "", "-venv"))
    subprocess.run(["git", "archive", "-o", archive, release], cwd=_ROOT, check=True)
    shutil.unpack_archive(archive, source)
    venv.create(environment, with_pip=True, symlinks=sys.platform != "win32")
    scripts = environment / OUR_SCRIPTS.name
    install: Command = [scripts / "python", "-m", "pip", "install", "--quiet", source]
    variables = os.environ | {"GAMEBATCH_COMPILE": str(int(IS_COMPILED))}
    subprocess.run(install, env=variables, check=True, capture_output=True)
    return scripts


def _times(folder: Path, source: Path, *flags: str, rounds: int) -> list[float]:
    """Ours, and the release's."""
    commands: list[Command] = [
        [scripts / "gamebatch", "run", source, "-o", folder / "out.json", *flags]
        for scripts in (OUR_SCRIPTS, released_scripts(folder))
    ]
    return [cost.seconds for cost in costs(*commands, rounds=rounds)]


def small(folder: Path) -> Iterator[Figure]:
    source = next(COURSE.glob("lite/input/test16*"), None)
    if source is None:
        print("small: skipped, since the course's files are not at ../shared/course")
        return
    ours, released = _times(folder, source, rounds=41)
    yield Figure(f"time of lite test16, against {RELEASE}", ours, released, "s", 1.3)


def large(folder: Path) -> Iterator[Figure]:
    source = write_workload(folder / "large.json")
    two_cores = [] if usable_cores() == 2 else ["--jobs", "2"]
    ours, released = _times(folder, source, *two_cores, rounds=15)
    commands = [action["command"] for game in workload()["games"] for action in game["actions"]]
    queries = sum(name.startswith("get") for name in commands) / len(commands)
    read, written = (path.stat().st_size / 1e6 for path in (source, folder / "out.json"))
    print(f"large: {len(commands):,} commands, {queries:.0%} queries, {read:.0f} MB in, {written:.0f} MB out")
    yield Figure(f"time of the large file, against {RELEASE}", ours, released, "s", 1.2)


def playout_rates(folder: Path, scenario: dict[str, Any], release: str) -> list[float]:
    """Our moves a second, and those of a release. Each is its best round, since noise only slows one down."""
    source = folder / "openings.json"
    source.write_bytes(orjson.dumps(scenario))

    def moves_a_second(scripts: Path) -> float:
        command: Command = [scripts / "python", _PLAYOUTS, source, str(len(scenario["games"]))]
        return float(subprocess.check_output(command, cwd=folder))

    theirs = released_scripts(folder, release)
    pairs = [(moves_a_second(OUR_SCRIPTS), moves_a_second(theirs)) for _ in range(21)]
    return list(map(max, zip(*pairs, strict=True)))


def playouts(folder: Path) -> Iterator[Figure]:
    ours, released = playout_rates(
        folder, unplayed_scenario(Random(1), scaled(40), "lite", deck_size=20), RELEASE
    )
    yield Figure(
        f"random playouts, against {RELEASE}", ours, released, "moves/s", 0.85, higher_is_better=True
    )
