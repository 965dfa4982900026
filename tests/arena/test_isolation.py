"""The faults that other arenas have had. Each bot here plays two games against `random`."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gamebatch.tools.arena.channel import Channel
from tests.support import GAMEBATCH, ROOT, family_once_it_runs, has_ended, require, write

PATIENT = ("--move-time", 20_000)
PROGRAM = f'"{sys.executable}" -u program.py'
BOT = """import os, subprocess, sys, time
calls = 0
{top}
def choose(view, moves):
    global calls
    calls += 1
    {body}
    return moves[0]
"""
SPEAKER = """import json, os, sys, time
for line in sys.stdin:
    request = json.loads(line)
    {}
    if "id" in request:
        print(json.dumps({{"id": request["id"], "move": request.get("moves", [None])[0]}}))
"""


@pytest.fixture
def games(cli):
    def games(*flags, body=None, top="", bots=("bot.py", "random")):
        write("bot.py", BOT.format(top=top, body=body))
        result = cli("tournament", *bots, "--games", 2, "--rounds", 4, "--jobs", 1, "--out", "out", *flags)
        assert (result.exit_code, cli("check", "out").exit_code) == (0, 0), result.output
        return list(map(json.loads, Path("out/results.jsonl").read_text().splitlines()))

    return games


def causes(records):
    return [[fault["cause"] for fault in record["faults"]] for record in records]


def test_a_bot_keeps_its_state_through_a_game_and_sees_no_secret(games):
    records = games(
        *PATIENT,
        body="assert calls > 1 or view['round'] == 1\n    assert 'Seed' not in str(view) and calls < 60",
    )
    assert (causes(records), [record["end"] for record in records]) == ([[], []], ["round-limit"] * 2)
    assert "a draw at the round limit" in Path("out/input/game_000000.json").read_text()


def test_a_late_reply_is_not_taken_for_the_next_one(games):
    # The late answer is illegal, so taking it for the next would show as a second fault.
    records = games("--move-time", 600, body="if calls == 1: time.sleep(1); return 'stale'")
    assert causes(records) == [["late"], ["late"]]


def test_a_reply_to_an_earlier_request_is_dropped(cli):
    write("program.py", SPEAKER.format("time.sleep(request['wait'])"))
    channel = Channel([sys.executable, "-u", "program.py"], 1024)
    try:
        assert channel.ask({"wait": 0.5, "moves": ["old"]}, 0.01) is None
        assert channel.ask({"wait": 0, "moves": ["new"]}, 30)["move"] == "new"
    finally:
        channel.close()


def test_a_bot_that_never_reads_cannot_block_the_runner():
    channel = Channel([sys.executable, "-c", "import time; time.sleep(60)"], 1024)
    try:
        assert [channel.ask({"view": "x" * 2**20}, 0.05) for _ in range(3)] == [None] * 3
    finally:
        channel.close()


@pytest.mark.parametrize("noise", ["print('x' * 3_000_000)", "print('{\"id\": 0}\\n' * 9000)"])
def test_a_bot_that_fills_its_output_pipe_is_not_blocked(games, noise):
    write("program.py", SPEAKER.format(noise))
    assert causes(games(*PATIENT, bots=(PROGRAM, "random"))) == [[], []]


@pytest.mark.parametrize(
    "noise", ["sys.stderr.write('x' * 5_000_000)", "print('{\"id\": 2}'); os.write(1, b'raw')"]
)
def test_a_flood_on_standard_error_and_a_stray_print_do_no_harm(games, noise):
    assert causes(games(*PATIENT, body=noise, top="print('loading')")) == [[], []]


def test_an_endless_loop_forfeits_at_the_third_strike_and_is_restarted(games):
    records = games(
        "--move-time",
        50,
        "--no-sandbox",
        body="open('pids', 'a').write(f'{os.getpid()} ')\n    while True: pass",
    )
    assert (causes(records), [record["winner"] for record in records]) == ([["late"] * 3] * 2, ["random"] * 2)
    pids = set(map(int, Path("pids").read_text().split()))
    assert (len(pids), all(map(has_ended, pids))) == (2, True)


def test_an_illegal_answer_ends_the_turn(games):
    records = games(
        *PATIENT, body="return {'command': 'placeCard', 'handIdx': False} if calls == 1 else object()"
    )
    assert (causes(records), records[0]["end"], records[0]["rounds"]) == ([["illegal"] * 3] * 2, "forfeit", 3)
    assert "bot forfeited (illegal)" in Path("out/input/game_000000.json").read_text()


def test_runaway_memory_forfeits(games):
    records = games(
        *PATIENT, "--memory", 100, body="hoard = [b'x' * 2**20 * n for n in range(25)]; time.sleep(30)"
    )
    assert causes(records) == [["memory"], ["memory"]]


FORKS = """hoard = b"x" * 60 * 2**20
for _ in range(4):
    if os.fork() == 0:
        {}
        time.sleep(60)
        os._exit(0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
@pytest.mark.parametrize(("child", "faults"), [("pass", []), ("own = b'y' * 60 * 2**20", ["memory"])])
def test_children_count_for_their_own_memory_and_not_for_what_they_share(games, child, faults):
    # The family's resident sizes add up to over 300 MB either way.
    wait = f"time.sleep({30 if faults else 1})\n"
    write("program.py", "import os, time\n" + FORKS.format(child) + wait + SPEAKER.format("pass"))
    records = games(*PATIENT, "--start-time", 60, "--memory", 200, bots=(PROGRAM, "random"))
    assert causes(records) == [faults, faults]


@pytest.mark.parametrize("death", ["1 / 0", "os._exit(0)", "os.abort()"])
def test_a_dead_bot_forfeits_one_game_and_is_restarted(games, death):
    records = games(*PATIENT, body=f"if view['player'] == 1: {death}")
    assert (causes(records), records[0]["winner"], records[1]["end"]) == (
        [["crash"], []],
        "random",
        "round-limit",
    )


@pytest.mark.parametrize("top", ["import no_such_module", "time.sleep(60)"])
def test_a_bot_that_never_starts_loses(games, top):
    records = games("--start-time", 0.5 if "sleep" in top else 30, top=top)
    assert (causes(records), [record["winner"] for record in records]) == ([["no-start"]] * 2, ["random"] * 2)


def test_two_bots_that_never_start_do_not_draw(games):
    assert [record["end"] for record in games(top="syntax error", bots=("bot.py", "bot.py"))] == ["void"] * 2
    leaderboard = json.loads(Path("out/leaderboard.json").read_text())
    for bot in leaderboard["bots"]:
        assert bot["rating"]["value"] is None
        assert [bot[count] for count in ("wins", "draws", "losses", "forfeits", "void")] == [0, 0, 0, 0, 2]


def test_a_slow_start_has_its_own_allowance(games):
    assert causes(games("--move-time", 1000, top="time.sleep(1.2)")) == [[], []]


@pytest.mark.parametrize("flags", [["-j1"], ["-j2"], ["-j1", "--no-sandbox"]])
def test_bots_do_not_outlive_a_killed_runner(cli, flags):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)', 'offspring'])"
    write("bot.py", BOT.format(top="", body=f"{child}\n    while True: pass"))
    command = [*GAMEBATCH, "tournament", "bot.py", "random", "--out", "out", "--move-time", "60000", *flags]
    with subprocess.Popen(command) as runner:
        family = family_once_it_runs(runner, "offspring")
        runner.kill()
    assert len(family) >= 3
    assert [process for process in family if not has_ended(process.pid)] == []


def test_the_javascript_example_plays(games):
    require(shutil.which("node"), "Node.js is not installed")
    page = (ROOT / "docs" / "bots.md").read_text("utf-8")
    write("first.js", re.search(r"```js file=first.js\n(.*?)```", page, re.DOTALL)[1])
    records = games(*PATIENT, bots=("first.js", "random"))
    assert (causes(records), records[0]["bots"]) == ([[], []], ["first", "random"])


def test_a_javascript_crash_is_named_and_an_echoed_request_is_no_reply(games):
    require(shutil.which("node"), "Node.js is not installed")
    write(
        "echo.js",
        """require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
      console.log(line);
      const { id, moves } = JSON.parse(line);
      console.log(JSON.stringify({ id, move: moves && moves[0].no.such }));
    });""",
    )
    (fault,) = games(*PATIENT, bots=("echo.js", "random"))[0]["faults"]
    assert (fault["cause"], fault["detail"][:10]) == ("crash", "TypeError:")


def test_a_bots_prints_are_shown_on_request(cli):
    write("bot.py", BOT.format(top="", body="print('thinking \\x1b')"))
    arguments = ("tournament", "bot.py", "random", "--games", 2, "--jobs", 1, *PATIENT, "--out")
    assert "thinking" not in cli(*arguments, "quiet").output
    assert "thinking \\u001b" in cli(*arguments, "loud", "--bot-output").stderr


@pytest.mark.parametrize("flags", [(), ("--bot-output",)])
def test_a_bot_cannot_give_commands_to_a_ci_log(cli, flags):
    write("bot.py", BOT.format(top="", body="print('::error::boo'); sys.exit('##vso[task.complete]')"))
    result = cli("tournament", "bot.py", "random", "--games", 2, "--jobs", 1, *PATIENT, "--out", "t", *flags)
    assert "error::boo" in result.stderr
    assert not re.search(r"^\s*::|##vso\[", result.stderr, re.MULTILINE)


def test_a_late_bots_output_is_on_the_leaderboard(games):
    games("--move-time", 300, body="if calls == 1: print('pondering'); time.sleep(0.6)")
    assert "pondering" in Path("out/index.html").read_text("utf-8")
