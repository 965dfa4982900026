"""Tournaments: their use of cores and memory, and the strength of the built-in bots."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

import orjson
import psutil

from benchmarks.measure import GAMEBATCH, Cost, Figure
from gamebatch.games.boats.sea import TURN_MILLISECONDS


def _tournament(folder: Path, bots: str, games: int, *flags: str) -> Cost:
    """The time, and the peak memory of the runner alone."""
    shutil.rmtree(out := folder / "tournament", ignore_errors=True)
    command = [*GAMEBATCH, "tournament", *bots.split(), "--games", str(games), "--out", str(out), *flags]
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as runner:
        while runner.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(runner.pid).memory_info().rss)
            time.sleep(0.05)
    if runner.returncode:
        raise subprocess.CalledProcessError(runner.returncode, command)
    return Cost(time.perf_counter() - started, peak / 1e6)


def jobs(folder: Path) -> Iterator[Figure]:
    games = 1000
    rates = [
        [games / _tournament(folder, "greedy random", games, "--jobs", count).seconds for count in "21"]
        for _ in range(3)
    ]
    two, one = map(median, zip(*rates, strict=True))
    yield Figure("2 jobs against 1, greedy and random", two, one, "games/s", 1.7, higher_is_better=True)


def boats(folder: Path) -> Iterator[Figure]:
    """Whole tournaments, with saved games. A hunter ends a game early, and random bots play all of it."""
    for bots in ("hunter random", "one=random two=random"):
        cost = _tournament(folder, bots, 1000, "--rules", "boats", "--jobs", "1")
        records = (folder / "tournament" / "results.jsonl").read_bytes().splitlines()
        seconds_at_sea = sum(orjson.loads(record)["moves"] for record in records) * TURN_MILLISECONDS / 1000
        what = f"time at sea against time to play it, {bots}"
        yield Figure(what, seconds_at_sea, cost.seconds, "s", 1000, higher_is_better=True)


def memory(folder: Path) -> Iterator[Figure]:
    many, few = (
        _tournament(folder, "random random", games, "--jobs", "2", "--no-save") for games in (100_000, 10_000)
    )
    yield Figure(
        "the runner's peak for 100,000 games against 10,000", many.megabytes, few.megabytes, "MB", 1.5
    )


def strength(folder: Path) -> Iterator[Figure]:
    _tournament(folder, "greedy random", 2000, "--no-save")
    bots = orjson.loads((folder / "tournament" / "leaderboard.json").read_bytes())["bots"]
    wins = next(bot["wins"] for bot in bots if bot["name"] == "greedy")
    yield Figure(
        "greedy's wins over random",
        wins,
        2000,
        "games",
        0.9,
        higher_is_better=True,
    )
    for bot, rival, flags, pairs, least in (
        ("search", "greedy", "", 1000, 0.5),
        ("planner", "greedy", "", 1000, 0.65),
        ("planner", "greedy", "--pack expansion", 500, 0.5),
        ("planner", "search", "", 200, 0.5),
    ):
        _tournament(folder, f"{bot} {rival}", 2 * pairs, "--no-save", *flags.split())
        matchups = orjson.loads((folder / "tournament" / "leaderboard.json").read_bytes())["headToHead"]
        score = matchups[0]["score"]
        against = f"{rival} {flags}".strip()
        what = f"the low end of {bot}'s score against {against}, {score['value']:.1%}"
        what += f" (up to {score['high']:.1%})"
        yield Figure(what, score["low"], least, "points a game", 1.0, higher_is_better=True)
