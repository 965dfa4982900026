"""`balance` on a game whose biases can be worked out."""

import json
from pathlib import Path

import pytest

from tests.games.examples import HARBOUR
from tests.support import invoke, read, write

# Each player is dealt an Ace or a Dud, at even odds, and then works or rests. The winner is drawn by lot.
# Of two players, the first has 55 in 100 lots. An Ace takes 20 from the other player, and working takes 10.
LOTTERY = """
from dataclasses import dataclass
from gamebatch import kit

class Ace(kit.Card):
    name = "Ace"
class Dud(kit.Card):
    name = "Dud"

@dataclass
class Draw(kit.State):
    held: dict
    lot: int
    first_lots: int
    turn: int = 1
    def players_to_move(self): return [self.turn]
    def outcome(self): return None if self.turn < 3 else kit.Outcome(1 if self.lot < self.first_lots else 2)

class Work(kit.Move):
    command = "work"
    def take_effect(self, draw):
        draw.first_lots += 10 if draw.turn == 1 else -10
        draw.turn += 1
class Rest(kit.Move):
    command = "rest"
    def take_effect(self, draw): draw.turn += 1

class Lottery(kit.Game):
    name = "Lottery"
    commands = kit.commands_in(globals())
    setup = kit.Record({"seed": kit.Field(kit.SEED, default=0)})
    def start(self, setup):
        chance = kit.Chance(setup["seed"])
        held = {player: chance.pick([Ace(), Dud()]) for player in (1, 2)}
        return Draw(held, chance.below(100), 55 + 20 * ((held[1] == Ace()) - (held[2] == Ace())))
    def view(self, draw, player): return {"card": draw.held[player].name}
"""
TRUTHS = {
    ("seats", "first of 2", "winRate"): 0.55,
    ("cards", "Ace", "dealt"): 0.2,
    ("cards", "Dud", "dealt"): -0.2,
    ("moves", "work", "chosen"): 0.1,
    ("moves", "rest", "chosen"): -0.1,
}


def report_of(rules, *flags):
    return json.loads(invoke("balance", "--rules", rules, "--jobs", 1, "--json", *flags).stdout)


def figure(report, group, name, key):
    return next(row[key] for row in report[group] if row["name"] == name)


def test_the_intervals_hold_the_known_biases():
    rules = write("lottery.py", LOTTERY)
    reports = [report_of(rules, "--games", 300, "--seed", seed) for seed in range(40)]
    for place, truth in TRUTHS.items():
        estimates = [figure(report, *place) for report in reports]
        assert sum(each["low"] <= truth <= each["high"] for each in estimates) >= 35, place
        assert sum(each["value"] for each in estimates) / 40 == pytest.approx(truth, abs=0.02), place
    # The intervals are also narrow enough to show the strong card.
    assert sum(figure(report, "cards", "Ace", "dealt")["low"] > 0 for report in reports) >= 38
    assert reports[0]["lengths"][0]["moves"] == {"value": 2, "low": 2, "high": 2}


def test_a_lopsided_seat_is_a_warning():
    report = report_of(write("lottery.py", LOTTERY.replace("55 + 20", "90 + 0")), "--games", 100)
    assert [each["kind"] for each in report["warnings"]] == ["lopsided"]
    assert "the first of 2 seat wins" in report["warnings"][0]["message"]


def test_each_number_of_players_is_measured_and_plotted(cli):
    result = cli("balance", "--rules", HARBOUR, "--games", 21, "--jobs", 2, "--out", "report")
    report = read("report/balance.json")
    assert report == report_of(HARBOUR, "--games", 21)
    assert "4 players" in result.stdout
    # The 24 cards, less three for each player, are drawn one a turn.
    assert [(row["players"], row["games"], row["median"]) for row in report["lengths"]] == [
        (players, 21, 24 - 3 * players) for players in (2, 3, 4)
    ]
    for players in (2, 3, 4):
        shares = [row["winRate"]["value"] for row in report["seats"] if row["players"] == players]
        assert (len(shares), sum(shares)) == (players, pytest.approx(1, abs=0.001))
    assert Path("report/balance.html").read_text("utf-8").count('<table class="intervals">') == 7


def test_a_file_gives_the_set_ups():
    write("teas.json", {"games": [{"startGame": {"players": 3, "deck": ["Tea"] * 15}, "actions": []}]})
    report = report_of(HARBOUR, "teas.json", "--games", 10)
    assert [(row["players"], row["longest"]) for row in report["lengths"]] == [(3, 6)]
    assert [card["name"] for card in report["cards"] if card["times"]] == ["Tea"]


def test_a_deal_that_ignores_the_number_of_players_is_named(cli):
    write("lottery.py", LOTTERY + "    player_counts = (2, 3)\n")
    assert "a deal for 3 has the players [1, 2]" in cli("balance", "--rules", "lottery.py").stderr
