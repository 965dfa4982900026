"""Section 5: each check alone. A refused move writes its error, and changes nothing."""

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
from tests.rules.refusals import CHECKS, NO_CARD, NOT_TANK, SPENT, message, situation


def assert_refused(rule):
    """Every kind of move that has this check is refused by it, and leaves the game as it was."""
    kinds = [kind for kind, rules in CHECKS.items() if rule in rules]
    assert kinds
    for kind in kinds:
        game, move = situation(kind, rule)
        before = game.snapshot()
        assert game.error(move) == message(rule), kind
        assert game.snapshot() == before, kind


@pytest.mark.parametrize("kind", CHECKS)
def test_a_move_that_fails_no_check_writes_nothing(kind):
    game, move = situation(kind)
    assert game.send(move) == []


def test_5_0_1_no_move_follows_a_win():
    assert_refused("5.0.1")


def test_5_0_1_the_turn_cannot_end_after_a_win():
    game, _ = situation("attack", "5.0.1")
    before = game.snapshot()
    assert game.error(END) == "The game is over."
    assert game.snapshot() == before


def test_5_0_2_the_hand_index_must_hold_a_card():
    assert_refused("5.0.2")


def test_5_0_3_positions_must_hold_cards():
    assert_refused("5.0.3")


@pytest.mark.parametrize("nowhere", [(2, 0), (3, 1), (0, 1), (0, 5), (4, 0), (99, 99)])
def test_5_0_3_either_position_may_be_empty_or_beyond_the_table(nowhere):
    game = staged([card("The Cursed One")], [card()])
    for move in (attack, ability):
        assert game.error(move(nowhere, (0, 0))) == NO_CARD
        assert game.error(move((3, 0), nowhere)) == NO_CARD
    assert game.error(attack_hero(nowhere)) == NO_CARD


def test_5_0_4_the_opponents_minions_take_no_orders():
    assert_refused("5.0.4")


def test_5_0_5_a_plain_minion_has_no_ability():
    assert_refused("5.0.5")


def test_5_1_1_an_environment_card_cannot_be_placed():
    assert_refused("5.1.1")


def test_5_1_2_a_minion_one_mana_too_dear_stays_in_hand():
    assert_refused("5.1.2")


def test_5_1_3_a_sixth_minion_does_not_fit():
    assert_refused("5.1.3")


def test_5_2_1_an_attack_cannot_hit_a_friend():
    assert_refused("5.2.1")


def test_5_2_2_a_spent_minion_cannot_attack():
    assert_refused("5.2.2")


def test_5_2_3_a_frozen_minion_cannot_attack():
    assert_refused("5.2.3")


def test_5_2_4_an_attack_must_hit_a_tank():
    assert_refused("5.2.4")


def test_5_3_1_a_frozen_minion_cannot_use_its_ability():
    assert_refused("5.3.1")


def test_5_3_2_a_spent_minion_cannot_use_its_ability():
    assert_refused("5.3.2")


def test_5_3_3_a_friendly_ability_cannot_aim_at_an_enemy():
    assert_refused("5.3.3")


def test_5_3_4_a_hostile_ability_cannot_aim_at_a_friend():
    assert_refused("5.3.4")


def test_5_3_5_a_hostile_ability_must_aim_at_a_tank():
    assert_refused("5.3.5")


def test_5_4_1_a_frozen_minion_cannot_attack_the_hero():
    assert_refused("5.4.1")


def test_5_4_2_a_spent_minion_cannot_attack_the_hero():
    assert_refused("5.4.2")


def test_5_4_3_a_tank_guards_the_hero():
    assert_refused("5.4.3")


def test_5_5_1_a_hero_one_mana_too_dear_cannot_act():
    assert_refused("5.5.1")


def test_5_5_2_a_spent_hero_cannot_act():
    assert_refused("5.5.2")


def test_5_5_3_an_enemy_row_hero_cannot_aim_at_an_own_row():
    assert_refused("5.5.3")


def test_5_5_4_an_own_row_hero_cannot_aim_at_an_enemy_row():
    assert_refused("5.5.4")


def test_5_6_1_a_minion_is_no_environment_card():
    assert_refused("5.6.1")


def test_5_6_2_an_environment_card_one_mana_too_dear_stays_in_hand():
    assert_refused("5.6.2")


def test_5_6_3_an_environment_card_cannot_aim_at_an_own_row():
    assert_refused("5.6.3")


def test_5_6_4_heart_hound_needs_room_in_the_mirror_row():
    assert_refused("5.6.4")


@pytest.mark.parametrize("move", [attack((3, 0), (0, 0)), ability((3, 0), (0, 0)), attack_hero((3, 0))])
def test_a_refused_move_does_not_spend_the_minion(move):
    game = staged([card("The Cursed One")], [card(), card("Goliath")])
    assert game.error(move) == NOT_TANK
    game.play(attack((3, 0), (1, 0)))


def test_a_refused_move_does_not_ready_the_minion():
    game, move = situation("attack", "5.2.2")
    assert [game.error(move), game.error(move)] == [SPENT, SPENT]


def test_a_refused_move_does_not_spend_the_hero():
    game, move = situation("own-row-hero", "5.5.4")
    game.error(move)
    game.play(hero_ability(3))


def test_a_refused_card_can_still_be_played():
    game = staged(hand=[spell("Firestorm", 55)])
    game.error(place())
    game.error(cast(2))
    game.play(cast(1))
