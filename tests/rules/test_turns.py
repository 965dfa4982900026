"""Section 3: rounds, turns and winning."""

from itertools import product

import pytest

from tests.rules.games import (
    END,
    ROUND,
    Game,
    ability,
    attack,
    attack_hero,
    card,
    hero_ability,
    place,
    staged,
)
from tests.rules.refusals import FROZEN, HERO_SPENT, SPENT

ACTS = [attack((2, 0), (0, 0)), ability((2, 0), (0, 0)), attack_hero((2, 0))]


def test_3_1_mana_grows_by_the_round_number_up_to_ten_and_is_kept():
    game = Game()
    for total in (1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 65, 75, 85):
        assert (game.mana(1), game.mana(2)) == (total, total)
        game.play(*ROUND)


def test_3_1_players_draw_to_the_end_of_an_unlimited_hand_while_their_deck_lasts():
    cards = [card(attack=number) for number in range(14)]
    game = Game(cards, cards[:2])
    for number in range(1, 17):
        assert (game.hand(1), game.hand(2)) == (cards[:number], cards[: min(number, 2)])
        assert game.ask("getPlayerDeck", 1) == cards[number:]
        game.play(*ROUND)


@pytest.mark.parametrize("first", [1, 2])
def test_3_2_a_round_starts_after_both_turns(first):
    game = Game([card()] * 2, [card()] * 2, first=first)
    game.play(END)
    assert [(game.mana(player), len(game.hand(player))) for player in (1, 2)] == [(1, 1), (1, 1)]
    game.play(END)
    assert [(game.mana(player), len(game.hand(player))) for player in (1, 2)] == [(3, 2), (3, 2)]


def test_3_2_minions_thaw_when_their_owners_turn_ends():
    mine, theirs = card(tag="one"), card(tag="two")
    game = staged([mine], [theirs]).play(hero_ability(0), END)
    assert game.error(attack_hero((0, 0))) == FROZEN
    assert game.play(hero_ability(3)).frozen() == [theirs, mine]
    assert game.play(END).frozen() == [mine]
    assert game.play(END).frozen() == []
    game.play(attack_hero((0, 0)))


def test_3_2_minions_and_heroes_are_readied():
    game = staged([card(), card("Miraj")], [card(), card("Miraj")])
    for _ in range(2):
        game.play(
            attack_hero((3, 0)), attack_hero((2, 0)), END, attack_hero((0, 0)), attack_hero((1, 0)), END
        )
    assert (game.hero_health(1), game.hero_health(2)) == (26, 26)
    game.play(*[hero_ability(0), END, hero_ability(3), END] * 2)


@pytest.mark.parametrize(("first", "second"), list(product(ACTS, ACTS)))
def test_3_3_a_minion_acts_once_a_turn(first, second):
    assert staged([card("The Ripper")], [card()]).play(first).error(second) == SPENT


@pytest.mark.parametrize("act", ACTS)
def test_3_3_a_minion_may_act_as_soon_as_it_is_placed(act):
    staged([], [card()], hand=[card("The Ripper")]).play(place(), act)


def test_3_3_identical_minions_act_separately():
    assert staged([card(), card()]).play(attack_hero((3, 0)), attack_hero((3, 1))).hero_health(2) == 28


def test_3_3_a_hero_acts_once_a_turn():
    assert staged().play(hero_ability(0)).error(hero_ability(1)) == HERO_SPENT


@pytest.mark.parametrize(("damage", "health"), [(30, 0), (34, -4)])
@pytest.mark.parametrize(("winner", "word", "row"), [(1, "one", 3), (2, "two", 0)])
def test_3_4_killing_the_hero_wins(winner, word, row, damage, health):
    game = Game([card(attack=damage)], [card(attack=damage)], first=winner).play(place())
    assert game.send(attack_hero((row, 0))) == [{"gameEnded": f"Player {word} killed the enemy hero."}]
    assert game.hero_health(3 - winner) == health
    assert game.ask("getPlayerTurn") == winner


def test_3_4_a_hero_with_one_health_lives():
    assert staged([card(attack=29)]).play(attack_hero((3, 0)), END).hero_health(2) == 1
