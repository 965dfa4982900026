import json
import pickle
from pathlib import Path

import pytest

import gamebatch
from tests.support import invoke, read, write

PLUGIN = """
from gamebatch import plugin

UP = {"do": "buff", "target": "target", "attack": "amount", "until": "turnEnd"}

@plugin.command("castSpell", effects={"up": UP})
class Cheer(plugin.Move):
    def checks(self, game):
        if not game.mana_of():
            yield plugin.Refusal("my.1", "No mana.")

    def effect(self, game):
        game.mana(-1)
        game.do("up", target=game.select("friendlyMinions"), amount=2)

@plugin.card("Wall", data={"tags": ["Stone"], "auras": [{"target": "neighbours", "health": 3}]})
class Wall(plugin.Minion):
    health = 4

    def on_would_be_damaged(self, game):
        game.change(game.amount - 1)

@plugin.card("Trap", data={"triggers": [{"on": "wouldAttack", "of": "enemyMinion", "effect": "spring"}]})
class Trap(plugin.Secret):
    def spring(self, game):
        game.cancel()
        game.move(game.select("subject"), "hand")

@plugin.card("Bolt")
class Bolt(plugin.Spell):
    aim = "anyMinion"

    def ability(self, game, target):
        game.damage(target, 3)
        game.heal(target, 1)

@plugin.check("placeCard")
class TwoAtMost(plugin.Check):
    def checks(self, game):
        if len(game.select("friendlyMinions")) >= 2:
            yield plugin.Refusal("my.2", "Two is enough.")
"""
IMP = {"name": "Sentinel", "mana": 0, "attackDamage": 1, "health": 1}


@pytest.fixture(autouse=True)
def _plugin(cli):
    write("mine.py", PLUGIN)


def scenario(table, *actions, hand=("Bolt", IMP)):
    setup = {"table": [[], [], [], table], "mana": [5, 0], "hands": [hand, []]}
    start = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface", "setup": setup}
    return str(write("a.json", {"games": [{"startGame": start, "actions": list(actions)}]}))


def card_at(y, **stats):
    return {"command": "getCardAtPosition", "x": 3, "y": y, "expect": {"output": stats}}


def test_effects_auras_hooks_and_checks():
    file = scenario(
        ["Wall", IMP],
        {"command": "placeCard", "handIdx": 1, "expect": {"rule": "my.2"}},
        {"command": "castSpell"},
        card_at(1, attackDamage=3, health=4),
        {"command": "castSpellOnMinion", "handIdx": 0, "cardAttacked": "Wall"},
        card_at(0, health=3),
        {"command": "endPlayerTurn"},
        card_at(1, attackDamage=1),
    )
    result = invoke("run", file, "--plugin", "mine.py")
    assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize(("table", "may_place"), [(["Wall"], True), (["Wall", IMP], False)])
def test_legal_moves_follow_checks(table, may_place):
    moves = gamebatch.legal_actions(gamebatch.create_game(scenario(table), plugins=["mine.py"]))
    assert ("placeCard" in [move.command for move in moves]) == may_place
    assert pickle.loads(pickle.dumps(moves)) == moves


def test_a_new_verb_needs_a_rich_game():
    source = "from gamebatch import plugin\n@plugin.command('mend')\nclass Mend(plugin.Move):\n"
    write("poor.py", source + "    def effect(self, game): game.heal(game.select('ownHero'), 1)")
    result = invoke("run", scenario([IMP], {"command": "mend"}, hand=[]), "--plugin", "poor.py")
    assert "rich=True" in result.stderr


def test_a_tournament_replays_and_notices_an_edit():
    command = [
        "tournament",
        "greedy",
        "random",
        "--plugin",
        "mine.py",
        "--games",
        2,
        "--rounds",
        12,
        "--out",
        "cup",
    ]
    result = invoke(*command, "-j", 2)
    assert result.exit_code == 0, result.stderr
    assert invoke(*command).exit_code == 0
    write("mine.py", PLUGIN + "# edited")
    assert "plug-in is new, edited" in invoke(*command).stderr
    game = min(Path("cup/input").iterdir())
    replayed = invoke("run", game, "--plugin", "cup/plugins/mine.py")
    assert json.loads(replayed.stdout) == read(min(Path("cup/ref").iterdir()))
