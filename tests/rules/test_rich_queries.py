"""The queries of games with zones, modifiers and lasting effects."""

import json

from tests.rich_positions import BOLT, BUSY, END, command, scenario
from tests.support import invoke, write


def answer(*actions):
    return json.loads(invoke("run", write("game.json", scenario(BUSY, *actions))).stdout)[-1]["output"]


def test_6_11_the_graveyard_has_the_oldest_card_first():
    buried = answer(BOLT, command("getPlayerGraveyard", playerIdx=1))
    assert [card["name"] for card in buried] == ["Sentinel", "Berserker", "Ember Bolt"]


def test_6_12_details_tell_of_silence():
    goliath = answer(command("getMinionDetails", x=1, y=0))
    assert (goliath["silenced"], goliath["keywords"]) == (True, [])


def test_6_13_an_effect_that_has_ended_is_not_listed():
    effects = answer(END, command("getAttachedEffects"))
    assert [effect.get("card") for effect in effects] == [None, "Hailstorm", "Fuse Lighter", None]


def test_6_14_a_player_has_only_their_own_secrets():
    assert answer(command("getPlayerSecrets", playerIdx=1)) == []
    assert [card["name"] for card in answer(command("getPlayerSecrets", playerIdx=2))] == ["Tripwire"]


def test_6_15_a_discount_is_for_its_own_player():
    assert answer(command("getCostsInHand", playerIdx=1)) == [2, 1, 3]
    assert answer(command("getCostsInHand", playerIdx=2)) == [3]
