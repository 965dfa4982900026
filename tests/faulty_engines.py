"""Engines with one rule broken each, made from the naive model by replacing a piece of its text."""

import re
from functools import cache
from typing import NamedTuple

from tests.support import ROOT

SOURCE = (ROOT / "tests" / "naive_engine.py").read_text("utf-8")


class Fault(NamedTuple):
    old: str
    new: str
    # The rule that should be blamed, where the suite's first sight of the fault decides that.
    rule: str | None = None
    edition: str = "lite"


def line(rule):
    return re.search(rf"^ +refuse\(.*# {re.escape(rule)}\n", SOURCE, re.MULTILINE)[0]


def swapped(first, second, edition="lite"):
    return Fault(line(first) + line(second), line(second) + line(first), first, edition)


def skipped(rule, edition="lite"):
    return Fault(line(rule), "", rule, edition)


DEAD = 'if card["health"] > 0] for row'
FAULTS = {
    "wording of a full row": Fault("since row is full.", "since the row is full.", "5.1.3"),
    "wording of a spent hero": Fault("Hero has already attacked", "Hero already attacked", "5.5.2"),
    "wording of a full mirror row": Fault("the player's row", "the players row", "5.6.4", "classic"),
    "order of environment and mana": swapped("5.1.1", "5.1.2", "classic"),
    "order of mana and a full row": swapped("5.1.2", "5.1.3"),
    "order of side and spent in attacks": swapped("5.2.1", "5.2.2"),
    "order of frozen and tank in attacks": swapped("5.2.3", "5.2.4"),
    "order of spent and side in abilities": swapped("5.3.2", "5.3.3"),
    "order of side and tank in abilities": swapped("5.3.4", "5.3.5"),
    "order of spent and tank against heroes": swapped("5.4.2", "5.4.3"),
    "order of mana and spent for heroes": swapped("5.5.1", "5.5.2"),
    "order of spent and side for heroes": swapped("5.5.2", "5.5.3"),
    "order of mana and side for environments": swapped("5.6.2", "5.6.3", "classic"),
    "order of side and a full mirror row": swapped("5.6.3", "5.6.4", "classic"),
    "frozen minions use abilities": skipped("5.3.1"),
    "frozen minions attack": skipped("5.2.3"),
    "tanks do not guard heroes": skipped("5.4.3"),
    "rows of six": Fault("len(row) >= 5", "len(row) >= 6", "5.1.3"),
    "exact mana is too little": Fault('card["mana"] > self.mana', 'card["mana"] >= self.mana', "5.1.2"),
    "a minion stays at 0 health": Fault(DEAD, DEAD.replace(">", ">="), "1.3"),
    "only exact damage kills": Fault(DEAD, DEAD.replace(">", "!="), "1.3"),
    "a hero survives at 0": Fault('enemy_hero["health"] <= 0', 'enemy_hero["health"] < 0', "3.4"),
    "only exact damage kills a hero": Fault('enemy_hero["health"] <= 0', 'enemy_hero["health"] == 0', "3.4"),
    "ties go right": Fault("max(row, key", "max(reversed(row), key", "4.8"),
    "classic Royce picks by health": Fault(
        'most(row, "attackDamage")', 'most(row, "health")', None, "classic"
    ),
    "attack goes below 0": Fault('max(0, target["attackDamage"] - 2)', 'target["attackDamage"] - 2', "4.3"),
    "Miraj keeps its health": Fault(
        '= target["health"], user["health"]', '= user["health"], user["health"]', "4.4"
    ),
    "tanks stop Disciple": Fault("hostile and self.guarded()", "self.guarded()", "5.3.5"),
    "Warden is no tank": Fault('TANKS = ("Goliath", "Warden")', 'TANKS = ("Goliath",)'),
    "theft thaws": Fault(
        "row.pop(row.index(stolen))", 'row.pop(row.index(stolen)) | {"frozen": False}', None, "classic"
    ),
    "no thaw": Fault('card["frozen"] = False', "pass", "3.2"),
    "abilities do not spend": Fault('user["spent"] = True', "pass"),
    "heroes are free": Fault('self.mana[self.turn] -= hero["mana"]', "pass", "5.5"),
    "mana grows past 10 a round": Fault("min(self.round, 10)", "self.round", "3.1"),
    "a negative seed loses its sign": Fault("(seed ^ 0x5", "(abs(seed) ^ 0x5", "2.2"),
    "decks stay shuffled for the next game": Fault(
        "            self.heroes[player] = {**fresh",
        "            deck[:] = self.decks[player]\n            self.heroes[player] = {**fresh",
        "2.1",
    ),
    "wins are forgotten": Fault(
        "Game(scenario, game, classic, wins)", "Game(scenario, game, classic, {1: 0, 2: 0})", "6.8"
    ),
    "a crash on an empty deck": Fault("if self.decks[player]:", "if True:"),
    "a crash when a tank is stolen": Fault(
        'for stolen in most(row, "health"):',
        'for stolen in most(row, "health"):\n                assert stolen["name"] not in TANKS',
        None,
        "classic",
    ),
}
# Engines that are right, and differ from ours only where rule 3.4 is open.
FALLEN_HEROES = {
    "prints 0": SOURCE.replace("self.over = True", 'self.over, enemy_hero["health"] = True, 0'),
    "leaves health out": SOURCE.replace("self.over = True", 'self.over = True; del enemy_hero["health"]'),
}


def source_with(*names):
    source = SOURCE
    for name in names:
        assert source.count(FAULTS[name].old) == 1, name
        source = source.replace(FAULTS[name].old, FAULTS[name].new)
    return source


@cache
def play_with(*names):
    namespace = {"__name__": "faulty"}
    exec(source_with(*names), namespace)
    return namespace["play"]
