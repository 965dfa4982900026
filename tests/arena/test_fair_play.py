"""A bot cannot learn a deal, and a folder's results cannot be changed unnoticed."""

import json
import re
import sys
from pathlib import Path

from tests.arena.test_tournament import records
from tests.support import read, write

QUICK = ("--games", 4, "--rounds", 3, "--jobs", 1, "--move-time", 20_000, "--start-time", 60)
# At each start it tells the seats that it remembers, those in its file, and its seed.
REMEMBERER = """import json, sys
seats = ""
for request in map(json.loads, sys.stdin):
    if request["type"] == "start":
        seats += str(request["player"])
        with open("seats", "a") as file:
            file.write(seats[-1])
        print("remembers", seats, open("seats").read(), request["seed"], file=sys.stderr, flush=True)
    if "id" in request:
        print(json.dumps({"id": request["id"], "move": request.get("moves", [None])[0]}), flush=True)
"""


def remembered(cli, *flags):
    bot = f'"{sys.executable}" {write("bot.py", REMEMBERER)}'
    printed = cli("tournament", bot, "random", *QUICK, "--bot-output", *flags).stderr
    return sorted(re.findall(r"remembers (\d+) (\d+) (\d+)", printed))


def test_with_no_seed_a_secret_one_is_drawn_and_resumed(cli):
    for out in ("one", "two", "one"):
        assert cli("tournament", "random", "greedy", *QUICK, "--out", out).exit_code == 0
    assert read("one/tournament.json")["seed"] != read("two/tournament.json")["seed"]
    assert len(records("one")) == 4


def test_no_process_and_no_file_meets_a_deal_twice_and_a_seed_tells_nothing(cli):
    told = remembered(cli, "--seed", 1, "--out", "one")
    # A deal's second game has the bot in the other seat.
    assert [each[:2] for each in told] == [("1", "1"), ("11", "11"), ("2", "2"), ("22", "22")]
    assert told == remembered(cli, "--seed", 2, "--out", "two")


def test_a_record_that_contradicts_its_saved_game_is_refused(cli):
    words = ("tournament", "random", "greedy", "--games", 4, "--seed", 1, "--jobs", 1, "--out", "cup")
    cli(*words)
    forged = [each | {"winner": "random"} for each in records("cup")]
    write("cup/results.jsonl", "".join(json.dumps(each) + "\n" for each in forged))
    assert "this record contradicts input/game_" in cli(*words).stderr


def test_a_melees_replay_ends_on_the_recorded_result(cli):
    write("quitter.py", "def choose(view, moves): raise SystemExit")
    flags = ("--rules", "boats", "--players", 3, "--games", 3, "--seed", 0, "--jobs", 1, "--start-time", 60)
    assert cli("tournament", "quitter.py", "hunter", "idle", *flags, "--out", "cup").exit_code == 0
    page = Path("cup/replays/game_000000.html").read_text("utf-8")
    assert '"hunter won; 1. hunter, 2. idle, 3. quitter (forfeited)"' in page


def test_too_few_bots_for_the_players_is_a_usage_error(cli):
    result = cli("tournament", "hunter", "idle", "--rules", "boats", "--players", 4, "--out", "cup")
    assert (result.exit_code, "Usage:" in result.stderr, "game failed" in result.stderr) == (2, True, False)
