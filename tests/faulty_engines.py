"""Engines with one rule broken each, made from the naive model by replacing pieces of its text."""

import json
import re
import traceback
from pathlib import Path
from typing import NamedTuple

from gamebatch.tools.conformance.engine import Answer, Engine
from tests.support import ROOT

SOURCE = (ROOT / "tests" / "naive_engine.py").read_text("utf-8")


class Fault(NamedTuple):
    # Each piece of text, and what takes its place.
    edits: dict[str, str]
    # The rules that it breaks, each with those below it. "" is the form of the output.
    rules: tuple[str, ...]
    edition: str = "lite"

    def breaks(self, rule):
        return any(f"{rule or ''}.".startswith(f"{own}.") for own in self.rules)


def fault(old, new, rules, edition="lite"):
    return Fault({old: new}, tuple(rules.split()) or ("",), edition)


def line(rule):
    return re.search(rf"^ +refuse\(.*# {re.escape(rule)}\n", SOURCE, re.MULTILINE)[0]


def swapped(first, second, edition="lite"):
    return fault(line(first) + line(second), line(second) + line(first), f"{first} {second}", edition)


def skipped(rule, also="", edition="lite"):
    return fault(line(rule), "", f"{rule} {also}", edition)


def before(rule, statement, rules, edition="lite"):
    """It does this before one check."""
    return fault(line(rule), f"        {statement}\n{line(rule)}", rules, edition)


DEAD = 'if card["health"] > 0] for row'
SWEEP = '        self.table = [[card for card in row if card["health"] > 0] for row in self.table]  # 1.3\n'
START_ROUND = "        self.start_round()\n\n    def start_round"


def keeping(field):
    """The next game starts with this field as the last game left it."""
    kept = f"        self.{field} = getattr(Game, 'last', self).{field}\n        Game.last = self\n"
    return fault(START_ROUND, kept + START_ROUND, "2.1")


def rewriting(old, new):
    """It replaces a pattern in the text of its output."""
    rewritten = f"json.loads(__import__('re').sub({old!r}, {new!r}, json.dumps(output)))"
    return fault("    return output\n", f"    return {rewritten}\n", "")


# The method of diagnosis was made with these.
FAULTS = {
    "wording of a full row": fault("since row is full.", "since the row is full.", "5.1.3"),
    "wording of a spent hero": fault("Hero has already attacked", "Hero already attacked", "5.5.2"),
    "wording of a full mirror row": fault("the player's row", "the players row", "5.6.4", "classic"),
    "wording of frozen": fault("Attacker card is frozen.", "Attacker is frozen.", "5.2.3 5.3.1 5.4.1"),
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
    "tanks do not guard heroes": skipped("5.4.3", "1.4"),
    "rows of six": fault("len(row) >= 5", "len(row) >= 6", "5.1.3 1.1"),
    "exact mana is too little": fault('card["mana"] > self.mana', 'card["mana"] >= self.mana', "5.1.2"),
    "a minion stays at 0 health": fault(DEAD, DEAD.replace(">", ">="), "1.3"),
    "only exact damage kills": fault(DEAD, DEAD.replace(">", "!="), "1.3"),
    "a hero survives at 0": fault('enemy_hero["health"] <= 0', 'enemy_hero["health"] < 0', "3.4"),
    "only exact damage kills a hero": fault('enemy_hero["health"] <= 0', 'enemy_hero["health"] == 0', "3.4"),
    "ties go right": fault("max(row, key", "max(reversed(row), key", "4.8"),
    "classic Royce picks by health": fault(
        'most(row, "attackDamage")', 'most(row, "health")', "4.7", "classic"
    ),
    "attack goes below 0": fault('max(0, target["attackDamage"] - 2)', 'target["attackDamage"] - 2', "4.3"),
    "Miraj keeps its health": fault(
        '= target["health"], user["health"]', '= user["health"], user["health"]', "4.4"
    ),
    "tanks stop Disciple": fault("hostile and self.guarded()", "self.guarded()", "5.3.5 1.4"),
    "Warden is no tank": fault('TANKS = ("Goliath", "Warden")', 'TANKS = ("Goliath",)', "4.2"),
    "Miraj stands behind": fault('"The Ripper", "Miraj")\nHOSTILE', '"The Ripper")\nHOSTILE', "4.4"),
    "Mudface gives 2": fault('minion["health"] += 1', 'minion["health"] += 2', "4.9"),
    "theft thaws": fault(
        "row.pop(row.index(stolen))", 'row.pop(row.index(stolen)) | {"frozen": False}', "4.13", "classic"
    ),
    "no thaw": fault('card["frozen"] = False', "pass", "3.2"),
    "abilities do not spend": fault('user["spent"] = True', "pass", "3.3"),
    "heroes are free": fault('self.mana[self.turn] -= hero["mana"]', "pass", "5.5"),
    "mana grows past 10 a round": fault("min(self.round, 10)", "self.round", "3.1"),
    "a negative seed loses its sign": fault("(seed ^ 0x5", "(abs(seed) ^ 0x5", "2.2"),
    "a shuffle stops early": fault("range(len(cards), 1, -1)", "range(len(cards), 2, -1)", "2.2"),
    "decks stay shuffled for the next game": fault(
        "            self.heroes[player] = {**fresh",
        "            deck[:] = self.decks[player]\n            self.heroes[player] = {**fresh",
        "2.1",
    ),
    "mana is kept for the next game": keeping("mana"),
    "wins are forgotten": fault(
        "Game(scenario, game, classic, wins)", "Game(scenario, game, classic, {1: 0, 2: 0})", "6.8 2.1"
    ),
    "a key is renamed": rewriting('"attackDamage"', '"attack_damage"'),
    "a full row still takes mana": before(
        "5.1.3", 'self.mana[self.turn] -= card["mana"] * (len(row) >= 5)', "5.1.3 5.1"
    ),
    "a tank's refusal uses up the attacker": before(
        "5.2.4", 'attacker["spent"] = self.guarded() and target["name"] not in TANKS', "5.2.4 3.3"
    ),
    "a full row closes up from its end": fault(
        SWEEP,
        "        for row in self.table:\n"
        '            if len(row) == 5 and (dead := [y for y in range(4) if row[y]["health"] <= 0]):\n'
        "                row[dead[0]], row[4] = row[4], row[dead[0]]\n" + SWEEP,
        "1.2",
    ),
    "The Cursed One acts again after a kill": fault(
        'user["spent"] = True', 'user["spent"] = target["health"] > 0', "3.3"
    ),
    "Kocioraw skips Disciple": fault(
        'hero["name"] == "General Kocioraw"',
        'hero["name"] == "General Kocioraw" and minion["name"] != "Disciple"',
        "4.10",
    ),
    "the wrong side thaws": fault(
        '            card["frozen"] = False  # 3.2\n            card["spent"] = False  # 3.2\n',
        '            card["spent"] = False\n        for card in self.minions(3 - self.turn):\n'
        '            card["frozen"] = False\n',
        "3.2",
    ),
    "a crash on an empty deck": fault("if self.decks[player]:", "if True:", "3.1 3.2"),
    "a crash when a tank is stolen": fault(
        'for stolen in most(row, "health"):',
        'for stolen in most(row, "health"):\n                assert stolen["name"] not in TANKS',
        "4.13 5.6",
        "classic",
    ),
}
# Engines that are right, and differ from ours only where rule 3.4 is open.
FALLEN_HEROES = {
    "prints 0": SOURCE.replace("self.over = True", 'self.over, enemy_hero["health"] = True, 0'),
    "leaves health out": SOURCE.replace("self.over = True", 'self.over = True; del enemy_hero["health"]'),
}
# As the course's Java engines do, it crashes where a move names a card that is not there.
BRITTLE = Fault(
    {
        'refuse(index >= len(self.hands[self.turn]), "No card available at that hand index.")': "pass",
        "refuse(None in cards, NO_CARD)": "assert None not in cards",
    },
    (),
)


def edited(*faults):
    """Raises LookupError if two of them edit the same place."""
    source = SOURCE
    for old, new in (edit for each in faults for edit in each.edits.items()):
        if source.count(old) != 1:
            raise LookupError(old)
        source = source.replace(old, new)
    return source


def source_with(*names):
    return edited(*(FAULTS[name] for name in names))


class InProcess(Engine):
    """Stands in for the running of a program, which is tested apart. Each run starts afresh."""

    def __init__(self, source):
        super().__init__("in-process", 1)
        self.code = compile(source, "engine", "exec")
        self.runs = 0

    def play(self, scenario):
        namespace = {"__name__": "faulty"}
        exec(self.code, namespace)
        return namespace["play"](scenario)

    def run(self, name, content=None, expected_bytes=0, any_json=False):
        self.runs += 1
        try:
            output = json.dumps(self.play(json.loads(content or Path(name).read_bytes()))).encode()
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return Answer(None, "crash", (repr(error),), f"{type(error).__name__} in {place.name}")
        return Answer(json.loads(output), content=output)
