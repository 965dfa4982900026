from pathlib import Path

from tests.arena.test_tournament import records
from tests.support import ROOT, read, write

RULES = ("--rules", ROOT / "tests/games/auction.py")
WAITER = """import os, time
turn = 0
def choose(view, moves):
    global turn
    turn += 1
    open({mine!r} + str(turn), "w").close()
    while not os.path.exists({other!r} + str(turn)):
        time.sleep(0.005)
    return 1
"""


def cup(cli, *arguments):
    return cli("tournament", *arguments, *RULES, "--games", 2, "--jobs", 1, "--out", "cup")


def test_bots_that_wait_for_each_other_both_answer(cli):
    for mine, other in ("ab", "ba"):
        write(f"{mine}.py", WAITER.format(mine=str(Path.cwd() / mine), other=str(Path.cwd() / other)))
    assert cup(cli, "a.py", "b.py", "--move-time", 20_000, "--start-time", 60, "--no-sandbox").exit_code == 0
    assert [record["faults"] for record in records("cup")] == [[], []]


def test_a_folder_takes_other_settings_until_a_game_is_finished(cli):
    bots = ("a=random", "b=random")
    assert cup(cli, *bots, "--seed", 1).exit_code == 0
    Path("cup/leaderboard.json").unlink()
    assert "other settings" in cup(cli, *bots, "--seed", 2).output
    Path("cup/results.jsonl").write_text('{"cut short')
    assert cup(cli, *bots, "--seed", 2).exit_code == 0
    assert read("cup/tournament.json")["seed"] == 2
    assert len(records("cup")) == 2


def test_play_refuses_a_number_of_players_that_the_game_lacks(cli):
    assert "is for 2 players, not 3" in cli("play", "--against", "random", "--players", 3).output
