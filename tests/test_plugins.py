import os
import pickle
import random

import pytest

import gamebatch
from tests.support import position, process, write

PLUGIN = """
from typing import Annotated
from gamebatch import plugin

@plugin.command("zap")
class Zap(plugin.Move):
    size: Annotated[int, plugin.Number("size", 1, 3)]

    def checks(self, game):
        if self.size > game.mana_of():
            yield plugin.Refusal("zap.1", "Too dear.")

    def effect(self, game):
        print("a stray print")
        game.damage(game.select("enemyHero"), self.size * 15)

@plugin.command("getHandSize")
class GetHandSize(plugin.Query):
    def answer(self, game):
        return len(game.select("hand"))

@plugin.card("Miser")
class Miser(plugin.Hero):
    counters = {"coin": 0}

    def ability(self, game, row):
        game.counter(game.this, "coin", len(game.row(row)))
"""
ZAP = {"command": "zap", "size": 2}


@pytest.fixture(autouse=True)
def _plugin(cli):
    write("mine.py", PLUGIN)


def test_commands_and_cards_work_and_prints_stay_out_of_the_output(capsys):
    use, hero = {"command": "useHeroAbility", "affectedRow": 0}, {"command": "getPlayerHero", "playerIdx": 1}
    actions = (use, hero, {"command": "getHandSize"}, ZAP | {"size": 3}, ZAP)
    scenario = position(
        *actions, heroes=("Miser", "Lord Royce"), table=[["Sentinel"], [], [], []], mana=[2, 0]
    )
    miser, size, refused, ended = gamebatch.run(scenario, plugins=["mine.py"])
    assert (miser["output"]["counters"], size["output"], refused["error"]) == ({"coin": 1}, 0, "Too dear.")
    assert (ended, capsys.readouterr().out) == ({"gameEnded": "Player one killed the enemy hero."}, "")


def test_a_plugin_counts_only_where_it_is_named():
    state = gamebatch.create_game(position(mana=[2, 0]), plugins=["mine.py"])
    moves = gamebatch.legal_actions(state)
    assert [move.to_json() for move in moves[-2:]] == [ZAP | {"size": 1}, ZAP]
    with pytest.raises(gamebatch.ScenarioError, match='unknown command "zap"'):
        gamebatch.run(position(ZAP))
    with pytest.raises(gamebatch.ScenarioError, match='needs the plug-in "mine"'):
        gamebatch.GameState.from_json(state.to_json())
    guess = gamebatch.sample_state(gamebatch.player_view(state, 1), random.Random(), plugins=["mine.py"])
    twin, move = pickle.loads(pickle.dumps((guess, moves[-1])))
    assert gamebatch.apply(twin, move).state.winner == 1


def test_an_entry_point_loads_only_by_name(tmp_path):
    write("mine-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    write("mine-1.dist-info/entry_points.txt", "[gamebatch.plugins]\nhouse = mine\n")
    source = write("a.json", position(ZAP) | {"plugins": ["house"]})
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    assert process("run", source, env=environment).returncode == 2
    assert process("run", source, "--plugin", "house", env=environment).returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("self.size * 15", "1 // 0", "mine.py:15:1: error: the plug-in failed: ZeroDivisionError"),
        ("game.mana_of()", "game.draw()", "checks and queries cannot change the game"),
        ("def effect", "def efect", "Zap needs a method named effect"),
        ("def checks", "def check", 'Zap.check is never called; did you mean "checks"'),
        ('counters = {"coin": 0}', "def onTurnEnd(self, game): pass", 'did you mean "on_turn_end"'),
        ('counters = {"coin": 0}', "manna = 1", 'a Hero has no manna; did you mean "mana"'),
        ('Annotated[int, plugin.Number("size", 1, 3)]', "int", "annotate Zap.size as an argument"),
        ('print("a stray print")', "yield", "Zap.effect must be a plain method"),
        ("class Miser", "clas Miser", "SyntaxError"),
        ('"zap"', '"placecard"', "is already taken by gamebatch"),
        ('counters = {"coin": 0}', "mana = -1", "Miser: error: $.mana: expected a whole number"),
    ],
)
def test_a_faulty_plugin_gets_a_located_error(cli, old, new, message):
    write("mine.py", PLUGIN.replace(old, new))
    result = cli("run", write("a.json", position(ZAP, mana=[2, 0])), "--plugin", "mine.py")
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_an_edited_plugin_is_loaded_again_and_never_overwritten(cli):
    write("input/a.json", position(ZAP | {"expect": {"winner": 1}}, mana=[2, 0]) | {"reference": False})
    assert cli("check", "--plugin", "mine.py").exit_code == 0
    assert "never overwritten" in cli("check", "--plugin", "mine.py", "--junit", "mine.py").stderr
    write("mine.py", PLUGIN.replace("* 15", "* 14"))
    assert cli("check", "--plugin", "mine.py").exit_code == 1


def test_a_check_of_a_tournament_asks_for_its_plugin(cli):
    write("mine.py", PLUGIN)
    flags = ("--games", 2, "--rounds", 3, "--jobs", 1, "--out", "cup", "--plugin", "mine.py")
    assert cli("tournament", "random", "greedy", *flags).exit_code == 0
    copy = os.path.join("cup", "plugins", "mine.py")
    printed = cli("check", "cup").stdout
    assert "played with 1 plug-in; add the same --plugin" in printed
    assert os.path.dirname(copy) in printed
    assert cli("check", "cup", "--plugin", copy).exit_code == 0
    write("cup/input/plain.json", position({"command": "getPlayerTurn"}))
    write("cup/ref/ref_plain.json", [{"command": "getPlayerTurn", "output": 1}])
    write("results/out_plain.json", [])
    engines_fault = cli("check", "cup", "--results", "results", "-k", "plain")
    assert engines_fault.exit_code == 1
    assert "played with" not in engines_fault.stdout
    write("cup/ref/ref_game_000000.json", [])
    assert "add --update" in cli("check", "cup", "--plugin", copy).stdout
    write("cup/tournament.json", "{")
    assert "played with" not in cli("check", "cup").stdout
