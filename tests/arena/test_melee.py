import math
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from gamebatch.games.boats.contest import _Deal
from gamebatch.replay.rules import find_game
from gamebatch.tools.arena.groups import groups
from gamebatch.tools.arena.standings import Standings
from tests.arena.test_other_games import cluster  # noqa: F401
from tests.arena.test_tournament import contents, records
from tests.support import read, write

BOTS = ("hunter", "random", "idle")


def melee(cli, *arguments, players=3, games=3, jobs=1, out="cup"):
    flags = ("--players", players, "--games", games, "--jobs", jobs, "--out", out, "--move-time", 20_000)
    return cli("tournament", "--seed", 0, *arguments, "--rules", "boats", *flags)


def test_six_bots_have_every_seat_on_one_deal_and_the_games_replay(cli):
    result = melee(cli, *(f"{name}=hunter" for name in "abcdef"), players=6, games=6)
    assert "every group of 6 bots" in result.output
    for seat in range(6):
        assert sorted(record["bots"][seat] for record in records("cup")) == list("abcdef")
    assert len({read(path)["games"][0]["startGame"]["seed"] for path in Path("cup/input").iterdir()}) == 1
    assert "6 passed, 0 failed" in cli("check", "cup").output
    assert "with the seats rotated" in Path("cup/index.html").read_text(encoding="utf-8")


def test_the_others_play_on_after_a_forfeit(cli):
    write("quits.py", "def choose(view, moves):\n    raise SystemExit\n")
    assert melee(cli, "hunter", "idle", "quits.py").exit_code == 0
    for record in records("cup"):
        assert record["places"][record["bots"].index("quits")] == 3
        assert (record["moves"] > 1, len(record["faults"])) == (True, 1)
    last = read("cup/leaderboard.json")["bots"][-1]
    assert (last["name"], last["forfeits"], last["openEnd"]) == ("quits", 3, "low")
    assert "3 passed, 0 failed" in cli("check", "cup").output


def test_it_resumes_within_a_deal_with_other_jobs(cli):
    melee(cli, *BOTS)
    whole = contents("cup")
    results = Path("cup/results.jsonl")
    results.write_bytes(results.read_bytes().splitlines(keepends=True)[0])
    assert melee(cli, *BOTS, jobs=2).exit_code == 0
    assert contents("cup") == whole
    assert "3 players in a game, not 2" in melee(cli, *BOTS, players=2, games=2).output


@pytest.mark.parametrize(
    ("players", "games", "error"),
    [(7, 7, "players, not 7"), (4, 4, "at least 4 bots, not 3"), (3, 4, "give a multiple of 3")],
)
def test_impossible_melees_are_refused(cli, players, games, error):
    assert error in melee(cli, *BOTS, players=players, games=games).output
    assert not Path("cup").exists()


def test_many_groups_are_sampled_evenly():
    assert len(groups(7, 3, 0)) == math.comb(7, 3)
    assert len(groups(20, 2, 0)) == math.comb(20, 2)
    sample = groups(13, 6, 0)
    assert sample == groups(13, 6, 0) != groups(13, 6, 1)
    assert len(set(sample)) == 52
    assert Counter(bot for group in sample for bot in group) == dict.fromkeys(range(13), 52 * 6 // 13)


def coverage(bots, players, deals, gap, luck_lasts, trials=40):
    """Gumbel noise on a strength makes each pair's result Bradley-Terry, so the true ratings are known."""
    rng, held = Random(1), 0
    truth = {str(bot): 1500 + gap * (bot - (bots - 1) / 2) for bot in range(bots)}
    schedule = groups(bots, players, 0) * deals
    for _ in range(trials):
        standings = Standings(list(truth), players)
        for game in range(len(schedule) * players):
            names = [str(bot) for bot in schedule[game // players]]
            if game % players == 0 or not luck_lasts:
                order = sorted(
                    names, key=lambda n: math.log(rng.expovariate(1)) - truth[n] * math.log(10) / 400
                )
            result = {"places": [order.index(name) + 1 for name in names], "winner": order[0]}
            standings.add({"game": game, "bots": names, "end": "win", "faults": []} | result)
        for bot in standings.leaderboard()["bots"]:
            held += bot["rating"]["low"] <= truth[bot["name"]] <= bot["rating"]["high"]
    return held / (trials * bots)


@pytest.mark.parametrize("luck_lasts", [False, True], ids=["luck of a game", "luck of a deal"])
@pytest.mark.parametrize("case", [(6, 6, 20, 0), (6, 6, 4, 100), (5, 3, 3, 100), (7, 6, 3, 60)])
def test_intervals_hold_the_true_rating(case, luck_lasts):
    assert coverage(*case, luck_lasts) >= 0.9


def test_a_cluster_gives_the_local_results(cli, cluster):  # noqa: F811
    melee(cli, *BOTS)
    assert melee(cli, *BOTS, "--scheduler", cluster, out="far").exit_code == 0
    assert records("far") == records("cup")


def test_a_game_orders_those_who_did_not_win(cli, monkeypatch):
    monkeypatch.setattr(_Deal, "record", lambda deal, sea: {"places": [30, 20, 10]})
    melee(cli, "hunter", "a=idle", "b=idle")
    by_winning_seat = {record["winningSeat"]: record["places"] for record in records("cup")}
    assert by_winning_seat == {1: [1, 3, 2], 2: [3, 1, 2], 3: [3, 2, 1]}


def test_ships_afloat_finish_ahead_of_sunk_ones_and_then_the_higher_score():
    deal = find_game("boats").contest().deal(Random(0), 4)
    sea = find_game("boats").new_state(deal.setup)
    for ship, (health, score) in zip(sea.ships, [(0, 40), (5, 3), (1, 9), (0, 40)], strict=True):
        ship.health, ship.score = health, score
    assert deal.record(sea)["places"] == [3, 2, 1, 3]


def test_the_help_of_play_suggests_an_answer_that_is_taken(cli):
    arguments = ["play", "--rules", "boats", "--against", "idle"]
    example = cli(*arguments, stdin="help\n").stdout.split("its JSON: ")[1].splitlines()[0]
    played = cli(*arguments, stdin=f"{example}\nundo\n")
    assert "took back" in played.stdout


def test_play_names_the_bot_among_several(cli):
    write("quits.py", "def choose(view, moves):\n    raise SystemExit\n")
    flags = ("--rules", "boats", "--players", 3, "--move-time", 20_000)
    result = cli("play", "--against", "quits.py", *flags, stdin='{"speed": 1}\n')
    assert "player 2 (quits) forfeits" in result.output
