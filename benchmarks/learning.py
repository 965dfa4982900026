"""The learning environment's speed, and the strength of the example's policy."""

import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import orjson

from benchmarks.floors import OUR_SCRIPTS, RELEASE, released_scripts
from benchmarks.measure import GAMEBATCH, Command, Figure, scaled

_EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
_EPISODES = Path(__file__).resolve().with_name("episodes.py")


def steps(folder: Path) -> Iterator[Figure]:
    """The same random episodes here and in the release, which must show the same observations."""
    released = released_scripts(folder) / "python"
    wanted = [f"{name}=={version(name)}" for name in ("numpy", "gymnasium", "pettingzoo")]
    subprocess.run([released, "-m", "pip", "install", "--quiet", *wanted], check=True, capture_output=True)

    def run(python: Path, packs: list[str]) -> list[float]:
        command: Command = [python, _EPISODES, str(scaled(100)), *packs]
        return list(map(float, subprocess.check_output(command, cwd=folder).split()))

    for packs in ([], ["expansion", "arcana"]):
        rounds = [[run(python, packs) for python in (OUR_SCRIPTS / "python", released)] for _ in range(5)]
        if len({digest for pair in rounds for _, digest in pair}) > 1:
            sys.exit(f"the observations differ from those of {RELEASE}")
        ours, theirs = (statistics.median(rate for rate, _ in runs) for runs in zip(*rounds, strict=True))
        what = f"steps with {' and '.join(packs) or 'no packs'}, against {RELEASE}"
        yield Figure(what, ours, theirs, "a second", 1 if packs else 4, higher_is_better=True)


def policy(folder: Path) -> Iterator[Figure]:
    """The example, trained afresh, in a tournament."""
    for name in ("train.py", "policy.py"):
        shutil.copy(_EXAMPLES / name, folder)
    subprocess.run([sys.executable, folder / "train.py"], check=True, capture_output=True)
    games, out = scaled(1000), folder / "policy-cup"
    flags = ["--games", str(games), "--no-save", "--out", str(out)]
    command = [*GAMEBATCH, "tournament", str(folder / "policy.py"), "random", *flags]
    subprocess.run(command, check=True, capture_output=True)
    records = map(orjson.loads, (out / "results.jsonl").read_bytes().splitlines())
    wins = sum(record["winner"] == "policy" for record in records)
    yield Figure("the example's wins against random", wins, games, "games", 0.8, higher_is_better=True)
