"""The cards and the built-in bots, through the API."""

import json
from pathlib import Path

import pytest

from gamebatch import ScenarioError, create_bot, create_game, legal_actions, list_cards
from tests.packs import EXPANSION, random_scenario
from tests.support import position


def test_the_cards_are_those_that_the_command_lists(cli):
    listed = json.loads(cli("cards", "--json", "--edition", "lite", "--pack", "arcana").stdout)["cards"]
    assert list_cards("lite", packs=["arcana"]) == listed
    assert "Firestorm" in [card["name"] for card in list_cards()]
    with pytest.raises(ScenarioError, match="deluxe"):
        list_cards("deluxe")


def test_a_listed_card_is_the_callers_own():
    list_cards()[0]["colors"].append("Mauve")
    assert "Mauve" not in list_cards()[0]["colors"]


@pytest.mark.parametrize("name", ["greedy", "search", "planner"])
def test_a_bot_takes_a_win_and_leaves_the_state_alone(name):
    state = create_game(position(table=[[], [], [], ["Berserker"]], heroHealth=[30, 2]))
    before = state.to_json()
    move = create_bot(name).choose(state)
    assert state.to_json() == before
    state.step(move)
    assert state.winner == 1
    with pytest.raises(ScenarioError, match="the game is over"):
        create_bot(name).choose(state)


@pytest.mark.parametrize("name", ["random", "greedy", "search", "planner"])
def test_a_bot_plays_both_seats_the_same_way_for_a_seed(name):
    def moves(seed):
        bot, made = create_bot(name, seed), []
        state = create_game(random_scenario(1, EXPANSION, ["Lord Royce"], packs=["expansion"]))
        while len(made) < 20 and not state.is_over:
            made.append(bot.choose(state))
            assert made[-1] in legal_actions(state)
            state.step(made[-1])
        return made

    assert moves(1) == moves(1)
    assert name != "random" or moves(1) != moves(2)


def test_another_game_has_its_own_bots(cli):
    cli("init", "mine", "--new-game")
    rules = "mine/game.py"
    cli("tournament", "a=random", "b=random", "--rules", rules, "--games", 2, "--jobs", 1, "--out", "cup")
    state = create_game(str(next(Path("cup/input").iterdir())), rules=rules)
    assert create_bot("search", rules=rules).choose(state) in legal_actions(state)
    with pytest.raises(ScenarioError, match="this bot plays GwentStone"):
        create_bot("random").choose(state)
    with pytest.raises(ScenarioError, match='unknown bot "greedy"'):
        create_bot("greedy", rules=rules)
