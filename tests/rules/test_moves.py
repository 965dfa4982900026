"""Section 5: what a move does when nothing refuses it."""

import pytest

from tests.rules.games import (
    END,
    ability,
    attack,
    attack_hero,
    card,
    cast,
    hero_ability,
    place,
    spell,
    staged,
)
from tests.rules.refusals import message


@pytest.mark.parametrize(("cost", "left"), [(0, 55), (7, 48), (55, 0)])
def test_5_1_placing_pays_and_moves_the_minion_from_hand_to_row(cost, left):
    a, b, c = (card(mana=cost, tag=tag) for tag in "abc")
    game = staged(hand=[a, b, c]).play(place(1))
    assert (game.mana(1), game.mana(2), game.hand(), game.table()) == (left, 55, [a, c], [[], [], [], [b]])


def test_5_2_an_attack_takes_health_and_nothing_strikes_back():
    game = staged([card(attack=3, health=1)], [card(attack=9, health=5)]).play(attack((3, 0), (0, 0)))
    assert game.table() == [[card(attack=9, health=2)], [], [], [card(attack=3, health=1)]]
    assert game.mana() == 55


def test_5_3_an_ability_costs_no_mana():
    game = staged([card("Disciple", mana=45)]).play(ability((3, 0), (3, 0)))
    assert (game.mana(), game.row(3, "health")) == (10, [7])


def test_5_4_attacking_the_hero_takes_its_health():
    game = staged([card(attack=7)], [card(attack=2)]).play(attack_hero((3, 0)), END, attack_hero((0, 0)))
    assert (game.hero_health(1), game.hero_health(2)) == (28, 23)
    assert game.table() == [[card(attack=2)], [], [], [card(attack=7)]]


@pytest.mark.parametrize(("cost", "left"), [(0, 55), (7, 48), (55, 0)])
def test_5_5_a_heros_ability_costs_its_mana(cost, left):
    game = staged([card()], hero=spell("King Mudface", cost)).play(hero_ability(3))
    assert (game.mana(1), game.mana(2), game.row(3, "health")) == (left, 55, [6])


@pytest.mark.parametrize(
    ("name", "rows", "rule"),
    [
        ("Lord Royce", (2, 3), "5.5.3"),
        ("Empress Thorina", (2, 3), "5.5.3"),
        ("King Mudface", (0, 1), "5.5.4"),
        ("General Kocioraw", (0, 1), "5.5.4"),
    ],
)
def test_5_5_player_twos_hero_sees_the_rows_from_the_other_side(name, rows, rule):
    game = staged(enemy_hero=spell(name))
    for row in rows:
        assert game.play(END).error(hero_ability(3 - row)) == message(rule)
        game.play(hero_ability(row), END)


@pytest.mark.parametrize(("cost", "left"), [(0, 55), (7, 48), (55, 0)])
def test_5_6_an_environment_card_is_paid_for_and_discarded(cost, left):
    held = [card(), spell("Firestorm", cost), spell("Winterfell")]
    game = staged([], [card()], hand=held).play(cast(0, 1))
    assert (game.mana(1), game.mana(2), game.hand()) == (left, 55, [held[0], held[2]])
    assert game.table() == [[card(health=4)], [], [], []]


def test_5_6_only_heart_hound_needs_room_and_cards_are_not_limited_to_one_a_turn():
    game = staged([card()] * 5, [card()], hand=[spell("Firestorm"), spell("Winterfell")])
    assert game.play(cast(0), cast(0)).frozen() == [card(health=4)]
