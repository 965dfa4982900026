"""Trying a deck: its results, its interval, and its worker process."""

import sys
import time
from random import Random
from statistics import fmean

import psutil
import pytest

from gamebatch.tools.server.decks.trials import Tally, Trial
from tests.support import write

GIANTS = {"hero": "Lord Royce", "cards": [{"name": "Berserker", "mana": 0, "attackDamage": 30, "count": 9}]}
HARMLESS = {"hero": "Lord Royce", "cards": ["Winterfell"]}
LONG = {"bot": "search", "games": 2000}


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def start(visitor, deck=GIANTS, **settings):
    usual = {"name": "Mine", "deck": deck, "against": ["starter-1"], "bot": "greedy", "games": 4}
    return visitor.post("/api/trial", usual | settings)


def result(visitor):
    until(lambda: not visitor.get("/api/trial").json["isRunning"])
    return visitor.get("/api/trial").json


def workers(server):
    children = psutil.Process(server.process.pid).children(recursive=True)
    return [child for child in children if is_alive(child) and "spawn_main" in " ".join(child.cmdline())]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start_long(visitor):
    """The trial's worker, once it has played."""
    others = workers(visitor.server)
    assert start(visitor, **LONG).status == 200
    until(lambda: visitor.get("/api/trial").json["played"])
    (worker,) = (each for each in workers(visitor.server) if each not in others)
    return worker


def simulated(rng, truths, pairs, decided_by_the_deal):
    """Whether a trial's interval holds the true rate, and its width. Each opponent has its own truth."""
    tally = Tally()
    for rate in truths * pairs:
        first = rng.random() < rate
        tally.add((first, first if rng.random() < decided_by_the_deal else rng.random() < rate))
    estimate = tally.to_json()["rate"]
    return estimate["low"] <= fmean(truths) <= estimate["high"], estimate["high"] - estimate["low"]


@pytest.mark.parametrize("opponents", [1, 4])
@pytest.mark.parametrize("decided_by_the_deal", [0, 0.6, 1])
def test_the_interval_holds_the_true_rate_95_times_in_100(opponents, decided_by_the_deal):
    rng, pairs = Random(1), 10
    truths = ([rng.random() for _ in range(opponents)] for _ in range(1000))
    held, widths = zip(*(simulated(rng, each, pairs, decided_by_the_deal) for each in truths), strict=True)
    # Two standard errors below 95%.
    assert fmean(held) >= 0.936
    # A score's deviation is at most a half.
    assert fmean(widths) <= 1.96 / (pairs * opponents) ** 0.5


@pytest.mark.parametrize("truth", [0.03, 0.5, 0.9])
@pytest.mark.parametrize("pairs", [10, 25])
def test_the_interval_is_not_far_off_at_any_one_rate(truth, pairs):
    """Wins are whole numbers, so some rates do worse: 10 pairs that the deal decides cover 0.9 in 93%."""
    rng = Random(1)
    assert fmean(simulated(rng, [truth], pairs, 1)[0] for _ in range(1000)) >= 0.91


def test_wins_losses_and_draws_are_counted_for_the_deck_on_trial(serve):
    visitor = serve().visitor()
    ids = [
        visitor.post("/api/decks", {"name": name, "deck": deck}).json["id"]
        for name, deck in (("Harmless", HARMLESS), ("Giants", GIANTS))
    ]
    start(visitor, HARMLESS, against=ids)
    report = result(visitor)
    rows = [(each["name"], each["won"], each["drawn"], each["lost"]) for each in report["opponents"]]
    assert rows == [("Harmless", 0, 4, 0), ("Giants", 0, 0, 4)]
    assert report["total"]["rate"]["value"] == 0.25
    assert report["played"] == report["planned"] == 8
    # Whoever starts kills the other's hero at once, and each side starts as often.
    start(visitor, GIANTS, against=ids)
    rows = [(each["won"], each["drawn"], each["lost"]) for each in result(visitor)["opponents"]]
    assert rows == [(4, 0, 0), (2, 0, 2)]
    assert visitor.server.visitor().get("/api/trial").json is None
    assert workers(visitor.server) == []


def test_a_trial_plays_with_the_packs_as_they_were_loaded(serve, tmp_path):
    ogre = {"name": "Ogre", "kind": "minion", "row": "back", "mana": 0, "attackDamage": 30, "health": 9}
    pack = write(tmp_path / "ogres.json", {"formatVersion": 1, "name": "ogres", "cards": [ogre]})
    visitor = serve("--pack", pack, "--pack", "arcana").visitor()
    (tmp_path / "ogres.json").unlink()
    start(visitor, GIANTS | {"cards": ["Ogre", "Curio Dealer", "Tripwire"]})
    report = result(visitor)
    assert report["cause"] is None
    assert report["played"] == 4


def test_a_trial_that_cannot_be_played_is_refused(serve):
    visitor = serve().visitor()
    assert "needs at least 1" in start(visitor, GIANTS | {"cards": []}).json["error"]
    assert "unknown bot" in start(visitor, bot="bot.py").json["error"]
    assert "even" in start(visitor, games=3).json["error"]
    assert "at least 1 item" in start(visitor, against=[]).json["error"]
    assert "2,000 games" in start(visitor, games=1002, against=["starter-1", "starter-2"]).json["error"]


def test_trials_are_bounded_give_way_and_die_with_the_server(serve):
    server = serve()
    one, two, three = (server.visitor() for _ in range(3))
    first, second = start_long(one), start_long(two)
    usual = psutil.Process().nice()
    assert first.nice() == (psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else min(usual + 10, 19))
    assert start(one).status == 409
    assert start(three).status == 503
    stopped = one.request("DELETE", "/api/trial").json
    assert stopped["cause"] == "Stopped."
    assert not is_alive(first)
    assert two.get("/api/trial").json["isRunning"]
    # The server answers while a worker stands still.
    second.suspend()
    assert three.post("/api/decks", {"name": "x", "deck": GIANTS}).status == 200
    second.resume()
    server.kill()
    until(lambda: not is_alive(second))


def test_a_killed_worker_ends_only_its_own_trial(serve):
    server = serve()
    one, two = server.visitor(), server.visitor()
    first, second = start_long(one), start_long(two)
    first.kill()
    assert "was ended" in result(one)["cause"]
    assert is_alive(second)
    server.process.terminate()
    server.process.wait(30)
    until(lambda: not is_alive(second))


class Endless:
    def play(self, opponent, seed):
        time.sleep(600)


class Faulty:
    def play(self, opponent, seed):
        raise ValueError("no such row")


@pytest.mark.parametrize(
    ("pairing", "seconds", "cause"), [(Endless().play, 1, "time limit"), (Faulty().play, 60, "no such row")]
)
def test_a_game_that_hangs_or_fails_ends_the_trial_with_its_cause(pairing, seconds, cause):
    trial = Trial(pairing, ["Other"], 2, {})
    trial.start(seconds)
    until(lambda: not trial.report["isRunning"])
    assert cause in trial.report["cause"]
