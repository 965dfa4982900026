"""An engine that differs from ours only on an open rule is not blamed for it."""

import json
import sys
from pathlib import Path

import pytest

from tests.faulty_engines import FALLEN_HEROES, SOURCE
from tests.support import minion, plain_scenario, read, write

ENGINE = f'"{sys.executable}" -S engine.py {{input}} {{output}}'
KILL = (
    {"command": "placeCard", "handIdx": 0},
    {"command": "useAttackHero", "cardAttacker": {"x": 3, "y": 0}},
)
ASK = {"command": "getPlayerHero", "playerIdx": 2}
DECK = [minion(mana=0) | {"attackDamage": 35}]


@pytest.fixture(params=FALLEN_HEROES)
def engine(cli, request):
    assert FALLEN_HEROES[request.param] != SOURCE
    return write("engine.py", FALLEN_HEROES[request.param])


def test_only_a_suite_with_open_rules_asks_for_a_fallen_hero(cli, engine):
    cli("generate", "--out", "usual", "--files", 6)
    assert cli("check", "usual", "--engine", ENGINE).stdout == "6 passed, 0 failed\n"
    cli("generate", "--out", "open", "--files", 6, "--open-rules")
    assert cli("check", "open", "--engine", ENGINE).exit_code == 1
    report = json.loads(cli("coverage", "open", "--open-rules", "--json").stdout)
    assert "3.4" in report["groups"]["open cases"]["reached"]


@pytest.mark.parametrize(("player", "touched"), [(1, []), (2, ["3.4"])])
def test_coverage_names_the_rule_for_the_loser_only(cli, player, touched):
    write("a.json", plain_scenario(*KILL, ASK | {"playerIdx": player}, deck=DECK))
    assert json.loads(cli("coverage", "a.json", "--json").stdout)["openRulesTouched"] == touched


def test_shrink_follows_it_only_on_request(cli, engine):
    shrink = ("shrink", write("a.json", plain_scenario(*KILL, ASK, deck=DECK)), "--engine", ENGINE)
    assert "try --open-rules" in cli(*shrink, "-o", "small.json").stderr
    assert cli(*shrink, "-o", "small.json", "--open-rules").exit_code == 0
    assert read("small.json")["games"][0]["actions"][-1] == ASK


def test_the_look_before_a_crash_does_not_ask_for_a_fallen_hero(cli, engine):
    crash = '    assert not (state.over and {"command": "getPlayerOneWins"} in game["actions"])\n'
    write(
        "engine.py",
        Path(engine).read_text("utf-8").replace("    return output\n", crash + "    return output\n"),
    )
    scenario = write("a.json", plain_scenario(*KILL, "getPlayerOneWins", deck=DECK))
    printed = cli("shrink", scenario, "--engine", ENGINE, "-o", "small.json").stdout
    assert printed.splitlines()[-1] == "the last command, getPlayerOneWins, is decided by rule 6.8"
