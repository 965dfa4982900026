"""The gestures that are lit make exactly the legal moves, and an author's reach the refusals."""

import json
import random
from pathlib import Path

import pytest

from gamebatch.games.gwentstone.engine.rules import REFUSALS
from tests.packs import card, do, hit, on
from tests.server.board.games import KINDS, PLUGIN, dealt, follow, gestures, make, rules_and_setup, staged


def written(moves):
    return sorted(json.dumps(move.to_json()) for move in moves)


def check_offers(rules, game):
    mover = game.state.current_player
    lit = gestures(game.frame(mover), "legal")
    assert written(game.move_for(*gesture) for gesture in lit) == written(rules.legal_moves(game.state))
    assert sorted(gestures(game.frame(None), "legal")) == sorted(lit)
    assert game.frame(0)["offers"] == game.frame(3 - mover)["offers"] == []
    labels = [offer["label"] for offer in game.frame(mover)["offers"] if offer["action"] == "choose"]
    assert len(set(labels)) == len(labels)


def refused_rules(game):
    unlit = set(gestures(game.frame(None))) - set(gestures(game.frame(None), "legal"))
    # The aims of one action that are of one kind and in one row mostly fail alike.
    few = {(action, source, aim[:6]): (action, source, aim) for action, source, aim in sorted(unlit)}
    return {game.play(game.move_for(*gesture)).rule for gesture in few.values()}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_the_lit_gestures_make_each_legal_move_once(kind, seed):
    rules, setup = dealt(kind, seed)
    rng, game = random.Random(seed), follow(rules, setup)
    for _ in range(70):
        check_offers(rules, game)
        if not game.state.is_over:
            make(game, *rng.choice(gestures(game.frame(game.state.current_player), "legal")))


def test_an_author_reaches_every_refusal_that_names_something_on_the_board():
    def minion(name, **keys):
        return {"name": name, **keys}

    blessing = {
        "name": "Blessing",
        "kind": "spell",
        "mana": 1,
        "ability": {"aim": "friendlyRow", "effect": hit("row")},
    }
    actors = [minion("Miraj", frozen=True), minion("Miraj", spent=True), "The Ripper"]
    tied_up = minion("Berserker", buffs=[{"gains": ["cannotAttack"]}])
    table = [["Sentinel"], ["Reed Stalker"], actors, ["Disciple", tied_up, *["Sentinel"] * 3]]
    guarded = [["Sentinel"], ["Goliath"], *table[2:]]
    hands = [["Sentinel", "Heart Hound", "Hailstorm", "Blessing", "Ember Bolt"], []]
    hero_attack = ("attack", "card:3:2", "hero:2")
    cases = [
        (staged(blessing, table=table, hands=hands), [("ability", "hero:1", "row:0")]),
        (staged(blessing, table=guarded, hands=hands, heroes=["King Mudface"] * 2), []),
        (staged(blessing, table=table, hands=hands, mana=[0, 0]), []),
        (staged(table=table, heroHealth=[30, 1]), [hero_attack]),
        (
            staged(hands=[["Ember Archer"], []], table=[["Sentinel"], [], [], []]),
            [("placeCard", "hand:1:0", "")],
        ),
    ]
    reached = set()
    for written_game, made in cases:
        game = follow(*rules_and_setup(written_game))
        reached |= refused_rules(game)
        for gesture in made:
            make(game, *gesture)
            reached |= refused_rules(game)
    # A card beyond the hand, and an option that is not offered, are nowhere to point at.
    assert set(REFUSALS) - reached == {"5.0.2", "5.7.1", "5.7.2"}


def after_placing(*cards, **setup):
    rules, opening = rules_and_setup(staged(*cards, **setup))
    game = follow(rules, opening)
    make(game, "placeCard", "hand:1:0", "")
    check_offers(rules, game)
    return game


def options(game):
    return [(offer["label"], *offer["legal"]) for offer in game.frame(game.state.current_player)["offers"]]


def test_options_that_share_a_name_say_where_they_are():
    game = after_placing(hands=[["Ember Archer"], []], table=[["Sentinel", "Sentinel"], [], [], []])
    assert sorted(options(game)) == [
        ("King Mudface", "hero:2"),
        ("Sentinel (enemy back row, card 1)", "card:0:0"),
        ("Sentinel (enemy back row, card 2)", "card:0:1"),
    ]


def test_the_player_not_on_turn_is_offered_their_own_hand_and_nothing_else():
    game = after_placing(hands=[["Toll Keeper", "Miraj"], ["Warden", "Warden"]])
    assert game.state.turn == 1
    assert options(game) == [("Warden (hand, card 1)", "hand:2:0"), ("Warden (hand, card 2)", "hand:2:1")]


def test_two_triggers_of_one_card_are_two_options_at_one_spot():
    twice = card(
        "Twice", on("placed", hit("enemyHero")), on("placed", hit("ownHero")), orderSensitive=True, row="back"
    )
    game = after_placing(twice, hands=[["Twice"], []])
    assert options(game) == [
        ("Twice (your back row, card 1), trigger 1", "card:3:0"),
        ("Twice (your back row, card 1), trigger 2", "card:3:0"),
    ]


def test_yes_or_no_is_two_buttons():
    game = after_placing(card("Ask", on("placed", do("may", then=hit("enemyHero")))), hands=[["Ask"], []])
    assert options(game) == [("yes", ""), ("no", "")]


def test_a_card_out_of_sight_is_offered_with_its_stats():
    digger = card(
        "Digger",
        on("placed", do("choose", then=do("move", card="chosen", to="hand"), **{"from": "graveyard"})),
    )
    buried = [{"name": "Sentinel", "mana": mana, "attackDamage": 2, "health": 3} for mana in (1, 4)]
    game = after_placing(digger, hands=[["Digger"], []], graveyards=[buried, []])
    assert options(game) == [("Sentinel (1 of 2)", ""), ("Sentinel (2 of 2)", "")]
    assert game.frame(1)["offers"][1]["card"] == {"name": "Sentinel", "facts": "4 mana, 2 attack, 3 health"}


def test_a_card_that_can_do_nothing_says_why():
    table = [[], [], [], [{"name": "Sentinel", "frozen": True}]]
    game = follow(*rules_and_setup(staged(table=table, hands=[["Goliath"], []], mana=[0, 0])))
    assert {offer["from"]: offer.get("why") for offer in game.frame(1)["offers"]} == {
        "": None,
        "hand:1:0": "You do not have enough mana.",
        "card:3:0": "That minion is frozen.",
        "hero:1": "You do not have enough mana.",
    }


def test_a_plugins_moves_are_gestures_even_under_the_name_of_a_missing_command():
    Path("board_moves.py").write_text(PLUGIN)
    written_game = staged(packs=(), table=[["Sentinel"], [], [], ["Sentinel"]], hands=[["Warden"], []])
    rules, setup = rules_and_setup(written_game, plugins=("board_moves.py",))
    game = follow(rules, setup)
    check_offers(rules, game)
    lit = gestures(game.frame(1), "legal")
    assert ("plugin castSpell size=1", "", "") in lit
    assert ("plugin throw", "hand:1:0", "card:0:0") in lit
    assert {"my.1", "my.2", "my.3"} <= refused_rules(game)


def test_a_gesture_that_is_not_offered_is_no_move():
    game = follow(*rules_and_setup(staged(hands=[["Warden"], ["Warden"]])))
    for gesture in [
        ("placeCard", "hand:2:0", ""),
        ("placeCard", "hand:1:1", ""),
        ("placeCard", "hand:1:0", "x"),
    ]:
        assert game.move_for(*gesture) is None
