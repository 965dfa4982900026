"""Section 1: the table."""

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
from tests.rules.refusals import NOT_TANK, ROW_FULL


def test_1_1_rows_run_from_player_twos_back_to_player_ones_back():
    one = [card("Goliath", tag="one"), card(tag="one")]
    two = [card("Goliath", tag="two"), card(tag="two")]
    assert staged(one, two).table() == [[two[1]], [two[0]], [one[0]], [one[1]]]


@pytest.mark.parametrize(("name", "other"), [("Sentinel", "Warden"), ("Warden", "Sentinel")])
def test_1_1_each_row_holds_five(name, other):
    five, held = [card(name)] * 5, [card(name), card(other)]
    game = staged(five, five, hand=held, enemy_hand=held)
    for _ in range(2):
        assert game.error(place()) == ROW_FULL
        game.play(place(1), END)


def test_1_2_minions_join_on_the_right_and_close_up_to_the_left():
    a, b, c, d = (card(tag=tag) for tag in "abcd")
    game = staged([card(attack=5)], [a, b, c], enemy_hand=[d])
    assert game.table()[0] == [a, b, c]
    game.play(attack((3, 0), (0, 1)))
    assert game.ask("getCardAtPosition", x=0, y=1) == c
    assert game.play(END, place()).table()[0] == [a, c, d]


@pytest.mark.parametrize(("damage", "left"), [(4, [1]), (5, []), (6, [])])
def test_1_3_a_minion_leaves_at_zero_health_or_less(damage, left):
    game = staged([card(attack=damage)], [card(health=5)]).play(attack((3, 0), (0, 0)))
    assert game.row(0, "health") == left


@pytest.mark.parametrize("move", [attack((3, 0), (0, 0)), ability((3, 0), (0, 0)), cast(0)])
def test_1_3_the_cause_does_not_matter(move):
    game = staged([card("The Cursed One")], [card(attack=0, health=1)], hand=[spell("Firestorm")])
    assert game.play(move).table()[0] == []


def test_1_4_tanks_draw_attacks_and_abilities_until_the_last_is_gone():
    mine = [card(attack=5), card(attack=5), card("The Cursed One")]
    game = staged(mine, [card(), card("Miraj"), card("Goliath"), card("Warden")])
    for tank in ((1, 2), (1, 1)):
        for move in (attack((3, 2), (1, 0)), ability((3, 2), (0, 0)), attack_hero((3, 2))):
            assert game.error(move) == NOT_TANK
        game.play(attack((3, tank[1] - 1), tank))
    game.play(ability((3, 2), (0, 0)))


def test_1_4_an_ability_may_aim_at_a_tank():
    game = staged([card("The Ripper")], [card("Warden", attack=3)]).play(ability((2, 0), (1, 0)))
    assert game.row(1, "attackDamage") == [1]


def test_1_4_a_players_own_tank_does_not_hinder_them():
    staged([card("Goliath"), card()], [card()]).play(attack((3, 0), (0, 0)), attack_hero((2, 0)))


def test_1_4_tanks_do_not_hinder_friendly_abilities():
    game = staged([card("Disciple"), card("Goliath")], [card("Goliath")]).play(ability((3, 0), (3, 0)))
    assert game.row(3, "health") == [7]


def test_1_4_heroes_and_environment_cards_ignore_tanks():
    enemies = [card(health=9), card(health=3), card("Goliath")]
    game = staged([], enemies, hand=[spell("Firestorm")], hero=spell("Empress Thorina"))
    assert game.play(hero_ability(0), cast(0)).row(0, "health") == [2]
