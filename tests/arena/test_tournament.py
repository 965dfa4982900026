import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import gamebatch
from tests.packs import card, hit, on, pack
from tests.support import GAMEBATCH, ROOT, read, write

DICE = """import pathlib, random
from lib import helper
stride = int(pathlib.Path(__file__).with_name("stride.txt").read_text())
def choose(view, moves):
    helper.calls += stride
    return moves[(helper.calls + random.randrange(2)) % len(moves)]
"""


def records(folder):
    return list(map(json.loads, Path(folder, "results.jsonl").read_text().splitlines()))


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def wait_for_games(folder, count, runner):
    results = Path(folder, "results.jsonl")
    while runner.poll() is None and not (results.exists() and results.read_bytes().count(b"\n") >= count):
        time.sleep(0.01)
    assert runner.poll() is None


@pytest.fixture
def with_own_bot_and_pack(cli):
    write("bots/dice.py", DICE)
    write("bots/lib/helper.py", "calls = 0")
    write("bots/stride.txt", "3")
    write("pack.json", pack(card("Imp", on("placed", hit({"from": "enemies", "random": 1})))))
    return (
        "tournament",
        "bots/dice.py",
        "random",
        "--pack",
        "pack.json",
        "--pack",
        "expansion",
        "--rounds",
        6,
        "--move-time",
        60_000,
        "--seed",
        0,
    )


def test_pairs_share_a_deal_and_every_game_replays(cli):
    write(
        "decks.json",
        {
            "playerOneDecks": {"decks": [[{"name": "Sentinel", "health": n} for n in range(1, 21)]]},
            "games": [],
        },
    )
    assert (
        cli(
            "tournament", "random", "random", "me=greedy", "--games", 4, "--decks", "decks.json", "--out", "t"
        ).exit_code
        == 0
    )
    played = records("t")
    assert {tuple(record["bots"]) for record in played} == {
        (a, b) for a in ("random", "random#2", "me") for b in ("random", "random#2", "me") if a != b
    }
    for first, second in zip(played[::2], played[1::2], strict=True):
        one, two = (
            gamebatch.create_game(f"t/input/game_{game['game']:06}.json").to_json()
            for game in (first, second)
        )
        assert (one, first["bots"]) == (two, second["bots"][::-1])
        assert len({tuple(held["health"] for held in side["deck"]) for side in one["players"]}) == 2
    assert cli("check", "t", "--strict").stdout == "12 passed, 0 failed\n"
    linked = set(re.findall(r'href="replays/(.*?)"', Path("t/index.html").read_text("utf-8")))
    assert linked == {path.name for path in Path("t/replays").iterdir()}
    assert len(linked) == 12


def test_results_are_the_same_whatever_jobs_is(cli, with_own_bot_and_pack):
    for jobs in (1, 2):
        assert cli(*with_own_bot_and_pack, "--games", 24, "--jobs", jobs, "--out", jobs).exit_code == 0
    assert contents("1") == contents("2")
    assert not any(record["faults"] for record in records("1"))
    Path("pack.json").unlink()
    assert (cli("check", "2").exit_code, len(list(Path("2/replays").iterdir()))) == (0, 20)


def test_a_killed_tournament_resumes_with_no_game_lost_or_doubled(cli):
    arguments = ("tournament", "random", "random", "--games", "1200", "--rounds", "8", "--jobs", "1", "--out")
    for reached in (3, 60):
        with subprocess.Popen([*GAMEBATCH, *arguments, "killed"], stderr=subprocess.DEVNULL) as runner:
            wait_for_games("killed", reached, runner)
            assert reached > 3 or "another tournament is running" in cli(*arguments, "killed").stderr
            runner.kill()
        with open("killed/results.jsonl", "ab") as results:
            results.write(b'{"formatVersion":1,"ga')
    assert cli(*arguments, "killed").exit_code == 0
    assert cli(*arguments, "whole", "--seed", read("killed/tournament.json")["seed"]).exit_code == 0
    assert contents("killed") == contents("whole")


def test_other_settings_other_folders_and_damage_are_refused(cli):
    def refusal(*flags, games=2, out="t"):
        result = cli(
            "tournament", "bot.py", "random", "--games", games, "--jobs", 1, "--no-save", "--out", out, *flags
        )
        return result.exit_code == 2 and result.stderr

    write("bot.py", "def choose(view, moves): return moves[0]")
    assert (refusal("--seed", 0), Path("t/input").exists()) == (False, False)
    assert "other settings (0, not 5)" in refusal("--seed", 5)
    assert "give an even number" in refusal(games=3)
    write("mine/index.html", "mine")
    assert "not a tournament's" in refusal(out="mine")
    write("t/results.jsonl", Path("t/results.jsonl").read_text().replace('"game":1', '"game":0'))
    assert "results.jsonl:2:1: error: this is not game 1" in refusal()
    write("bot.py", "def choose(view, moves): return moves[-1]")
    assert 'other settings ("bot" is new or edited)' in refusal()
    assert 'did you mean "greedy"' in cli("tournament", "gready", "random", "--out", "u").stderr


def test_a_tournament_stored_in_format_1_opens(cli):
    shutil.copytree(ROOT / "tests" / "stored" / "tournament-1", "t")
    assert (
        cli("tournament", "random", "greedy", "--games", 4, "--no-save", "--jobs", 1, "--out", "t").exit_code
        == 0
    )
    assert [(bot["name"], bot["wins"]) for bot in read("t/leaderboard.json")["bots"]] == [
        ("greedy", 4),
        ("random", 0),
    ]


def test_a_new_folder_mixes_the_seed_and_one_of_version_1_goes_on_without(cli):
    write("pack.json", pack(card("Imp", on("placed", hit({"from": "enemies", "random": 1})))))
    arguments = ("tournament", "random", "greedy", "--pack", "pack.json", "--games", 8, "--jobs", 1, "--out")
    # With a few seeds, both ways happen to give the same results.
    assert cli(*arguments, "new", "--seed", 0).exit_code == 0
    settings = read("new/tournament.json")
    assert settings["formatVersion"] == 3
    assert (settings.pop("mixesSeed"), settings.pop("hidesSeed")) == (True, True)
    assert read("new/input/game_000000.json")["formatVersion"] == 2

    write("old/tournament.json", settings | {"formatVersion": 1})
    assert cli(*arguments, "old", "--seed", settings["seed"]).exit_code == 0
    assert read("old/tournament.json")["formatVersion"] == 1
    assert read("old/input/game_000000.json")["formatVersion"] == 1
    assert records("old") != records("new")
    for folder in ("old", "new"):
        assert cli("check", folder).stdout == "8 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"formatVersion": 4}, "format version 4 is newer than this gamebatch reads (3)"),
        ({"formatVersion": 2}, '"mixesSeed" is missing'),
        ({}, '"formatVersion" is missing'),
        ([], "expected an object"),
    ],
)
def test_settings_of_a_newer_or_no_version_are_refused(cli, settings, message):
    write("t/tournament.json", settings)
    result = cli("tournament", "random", "greedy", "--out", "t")
    assert result.exit_code == 2
    assert message in result.stderr


def test_greedy_beats_random_and_search_beats_greedy(cli):
    """A short run, which is seeded. The benchmark plays a thousand pairs."""
    for weaker, stronger, games in (("random", "greedy", 60), ("greedy", "search", 120)):
        cli("tournament", weaker, stronger, "--games", games, "--seed", 0, "--no-save", "--out", stronger)
    greedy, search = (
        read(f"{name}/leaderboard.json")["headToHead"][1]["score"] for name in ("greedy", "search")
    )
    assert (greedy["value"] >= 0.9, search["low"] > 0.5) == (True, True)


def test_planner_beats_greedy(cli):
    cli("tournament", "greedy", "planner", "--games", 40, "--seed", 0, "--no-save", "--jobs", 1, "--out", "t")
    assert read("t/leaderboard.json")["headToHead"][1]["score"]["low"] > 0.5


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cli, with_own_bot_and_pack, tmp_path):
    def dask(part, *arguments):
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", f"distributed.cli.dask_{part}", *loopback, *arguments]
        # In a folder of their own, so that they can only have the bot and the pack if those are shipped.
        return subprocess.Popen(command, cwd=tmp_path / "cluster", stderr=subprocess.DEVNULL)

    (tmp_path / "cluster").mkdir()
    arguments = (*with_own_bot_and_pack, "--games", 48)
    started = [dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")]
    try:
        while not (
            Path("cluster/scheduler.json").exists()
            and Path("cluster/scheduler.json").read_text().endswith("}")
        ):
            assert started[0].poll() is None
            time.sleep(0.05)
        address = read("cluster/scheduler.json")["address"]
        started += [
            dask("worker", address, "--no-nanny", "--nthreads", "1", "--local-directory", ".")
            for _ in range(2)
        ]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        started.append(
            subprocess.Popen([*GAMEBATCH, *map(str, arguments), "--out", "far", "--scheduler", address])
        )
        wait_for_games("far", 4, started[-1])
        started[1].kill()
        assert Path("far/results.jsonl").read_bytes().count(b"\n") < 48
        assert started[-1].wait(300) == 0
    finally:
        for process in started:
            process.kill()
            process.wait()
    cli(*arguments, "--out", "near")
    assert contents("far") == contents("near")
