"""Exporting suites, and opening moves in place of a setup. tests/naive_engine.py plays what is written."""

import json
import random
import shutil
import tomllib
from pathlib import Path

import pytest

from tests import naive_engine
from tests.support import ROOT, invoke, minion, position, read, write

FRONT = ("Goliath", "Warden", "The Ripper", "Miraj")
BACK = ("Sentinel", "Berserker", "The Cursed One", "Disciple")
HEROES = ("Lord Royce", "Empress Thorina", "King Mudface", "General Kocioraw")
TURN = {"command": "getPlayerTurn", "expect": {"output": 1}}
# No plain game gives a hero more than 30 health.
UNREACHABLE = position(
    {"command": "getPlayerHero", "playerIdx": 1, "expect": {"output": {"health": 31}}}, heroHealth=[31, 30]
)
OWN_SETUPS = [
    path for path in sorted((ROOT / "input").glob("*.json")) if '"setup"' in path.read_text("utf-8")
]


def exported(cli, scenario):
    result = cli("export", write("a.json", scenario))
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def reached(plain):
    """The naive engine's game after an export that has no commands of its own."""
    [game] = plain["games"]
    state = naive_engine.Game(plain, game, naive_engine.is_classic(plain), {1: 0, 2: 0})
    for action in game["actions"]:
        assert state.perform(action) == []
    return state


def stats(cards, *more):
    return [[card.get(key) for key in ("name", "attackDamage", "health", *more)] for card in cards]


def suite(folder, **scenarios):
    for name, scenario in scenarios.items():
        write(f"{folder}/input/{name}.json", scenario | {"reference": False})


@pytest.mark.parametrize("seed", range(40))
def test_an_opening_reaches_the_table_hands_and_turn_of_a_random_setup(cli, seed):
    rng = random.Random(seed)

    def cards(names, most):
        count = rng.randint(0, most)
        return [minion(rng.choice(names), *(rng.randint(low, 6) for low in (0, 0, 1))) for _ in range(count)]

    table = [cards(names, 5) for names in (BACK, FRONT, FRONT, BACK)]
    hands, turn = [cards(FRONT + BACK, 3), cards(FRONT + BACK, 3)], rng.randint(1, 2)
    mana = [rng.randint(0, 12), rng.randint(0, 12)]
    heroes = rng.choices(HEROES, k=2)
    scenario = position(
        heroes=heroes, table=table, hands=hands, turn=turn, mana=mana, round=rng.randint(1, 12)
    )
    game = reached(exported(cli, scenario | {"edition": rng.choice(["lite", "classic"])}))
    assert list(map(stats, game.table)) == list(map(stats, table))
    assert [stats(game.hands[player]) for player in (1, 2)] == list(map(stats, hands))
    assert game.turn == turn


@pytest.mark.parametrize("seed", range(10))
def test_classic_also_reaches_mana_hero_health_decks_and_frozen_and_spent_minions(cli, seed):
    rng = random.Random(seed)
    table = [
        [minion(rng.choice(names), 1, rng.randint(0, 4), rng.randint(1, 5)) for _ in range(rng.randint(1, 2))]
        for names in (BACK, FRONT, FRONT, BACK)
    ]
    for card in (*table[rng.choice([2, 3])], table[1][0]):
        card["frozen"] = True
    table[0][0]["spent"] = True
    mana, health = [rng.randint(0, 9), rng.randint(0, 9)], [rng.randint(1, 30), rng.randint(1, 30)]
    scenario = position(table=table, mana=mana, heroHealth=health, turn=2, hands=[["Miraj"], ["Warden"]])
    scenario["games"][0]["startGame"]["shuffle"] = False
    scenario |= {"edition": "classic", "playerOneDecks": {"decks": [["Goliath", "Disciple"]]}}
    game = reached(exported(cli, scenario))
    flags = {"frozen": False, "spent": False}
    wanted = [stats([flags | card for card in row], "mana", *flags) for row in table]
    assert [stats(row, "mana", *flags) for row in game.table] == wanted
    assert [game.mana[1], game.mana[2]] == mana
    assert [game.heroes[1]["health"], game.heroes[2]["health"]] == health
    assert [card["name"] for card in game.decks[1]] == ["Goliath", "Disciple"]


def test_lite_wounds_heroes_with_fillers_and_freezes_with_a_hero(cli):
    table = [[{"name": "Sentinel", "frozen": True}], [], [], ["Berserker"]]
    plain = exported(cli, position(table=table, heroHealth=[7, 2]))
    game = reached(plain)
    assert not naive_engine.is_classic(plain)
    assert [stats(row, "frozen") for row in game.table] == [
        [["Sentinel", 1, 3, True]],
        [],
        [],
        [["Berserker", 2, 1, False]],
    ]
    assert [game.heroes[1]["health"], game.heroes[2]["health"]] == [7, 2]


@pytest.mark.parametrize("path", OWN_SETUPS, ids=lambda path: path.stem)
def test_our_own_setups_keep_their_refusals_in_the_naive_engine(path):
    result = invoke("export", path)
    if path.stem == "heart-hound":
        # Only one minion of the waiting player's row is frozen.
        assert "which minions are frozen" in result.stderr
        assert result.exit_code == 2
        return
    assert result.exit_code == 0, result.output
    if "packs" not in read(path):
        outputs = naive_engine.play(json.loads(result.stdout)), read(ROOT / "ref" / f"ref_{path.name}")
        ours, theirs = ([(entry.get("command"), entry.get("error")) for entry in each] for each in outputs)
        assert ours == theirs


def test_a_file_is_refused_only_if_an_expectation_or_an_acceptance_changes(cli):
    result = cli("export", write("a.json", UNREACHABLE))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "expected 31, got 30" in result.stderr
    unchecked = position({"command": "getPlayerHero", "playerIdx": 1}, heroHealth=[31, 30])
    result = cli("export", write("a.json", unchecked))
    assert result.exit_code == 0
    assert "changes the output of 1 command" in result.stderr
    # The waiting player's minions are never spent in a plain game.
    strike = {"command": "useAttackHero", "cardAttacker": "Sentinel"}
    tired = position(
        {"command": "endPlayerTurn"}, strike, table=[[{"name": "Sentinel", "spent": True}], [], [], []]
    )
    result = cli("export", write("a.json", tired))
    assert result.exit_code == 2
    assert "this useAttackHero would be carried out" in result.stderr


def test_the_starter_suite_exports_whole_for_the_naive_engine(cli):
    cli("init", "mine")
    assert cli("export", "mine", "--out", "plain").exit_code == 0
    names = sorted(path.name for path in Path("mine/input").iterdir())
    assert sorted(path.name for path in Path("plain/input").iterdir()) == names
    for name in names:
        assert naive_engine.play(read(f"plain/input/{name}")) == read(f"plain/ref/ref_{name}")


def test_a_suite_keeps_its_settings_and_packs_and_says_what_is_left_out(cli):
    health = {"command": "getPlayerHero", "playerIdx": 1, "expect": {"output": {"health": 25}}}
    failing = position(TURN, turn=2)
    suite("mine", good=position(health), secret=position(TURN), far=UNREACHABLE, failing=failing)
    write("year.json", {"formatVersion": 1, "name": "year", "settings": {"heroHealth": 25}})
    write("mine/gamebatch.toml", 'packs = ["../year.json"]\nhidden = ["secret"]\n[points]\n"good" = 2.5\n')
    result = cli("export", "mine", "--out", "plain")
    assert result.exit_code == 2
    assert result.stdout == "exported 2 of 4 scenarios to plain\nleft out 2: failing, far\n"
    shutil.move("plain", "moved")
    Path("year.json").unlink()
    assert tomllib.loads(Path("moved/gamebatch.toml").read_text())["hidden"] == ["secret"]
    checked = cli("check", "moved")
    assert checked.exit_code == 0
    assert "score: 3.5/3.5" in checked.stdout


def test_an_export_joins_a_suite_and_leaves_its_settings(cli):
    suite("course", old=position(TURN))
    write("course/gamebatch.toml", '[points]\n"old" = 4\n')
    suite(
        "mine",
        new=position(TURN),
        packed=position(TURN, hands=[["Ember Archer"], []]) | {"packs": ["expansion"]},
    )
    write("mine/gamebatch.toml", 'hidden = ["new"]\n')
    result = cli("export", "mine", "--out", "course")
    assert "new is not hidden" in result.stderr
    assert "left out 1: packed" in result.stdout
    assert "score: 5/5" in cli("check", "course").stdout


def test_nothing_is_replaced_unasked_and_the_suite_never(cli):
    suite("mine", a=position(TURN))
    assert cli("export", "mine", "--out", "mine/plain").exit_code == 0
    assert "--force replaces it" in cli("export", "mine", "--out", "mine/plain").stderr
    assert "exported 1 of 1" in cli("export", "mine", "--out", "mine/plain", "--force").stdout
    for folder in ("mine", "mine/input/plain", "."):
        assert "a folder of its own" in cli("export", "mine", "--out", folder, "--force").stderr
    assert "give --out" in cli("export", "mine").stderr
