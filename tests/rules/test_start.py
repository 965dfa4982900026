"""Sections 2 and 8: starting a game, and the shuffle."""

import pytest

from tests.naive_engine import shuffled
from tests.rules.games import (
    END,
    Game,
    attack_hero,
    card,
    hero_ability,
    outputs,
    place,
    query,
    scenario,
    spell,
    start,
)

SHUFFLES = [
    (1230021, [3, 0, 4, 2, 1]),
    (0, [0, 7, 3, 4, 6, 1, 2, 5]),
    (-7, [1, 4, 7, 8, 9, 0, 3, 5, 6, 2]),
    (186643064605892, [2, 5, 3, 6, 0, 1, 7, 4, 8, 9]),
    (-9223372036854775808, [4, 1, 2, 5, 3, 0]),
]


def dealt(size, seed):
    """Each player's order of a deck numbered from 0."""
    deck = [card(attack=number) for number in range(size)]
    questions = [
        query(command, player) for player in (1, 2) for command in ("getCardsInHand", "getPlayerDeck")
    ]
    answers = outputs(scenario([deck], [deck], (start(seed=seed), questions)))
    return [[minion["attackDamage"] for minion in answers[at] + answers[at + 1]] for at in (0, 2)]


def test_2_1_each_player_takes_the_deck_named():
    one, two = ([[card(tag=f"{player}{index}")] for index in range(3)] for player in "ab")
    hands = [query("getCardsInHand", 1), query("getCardsInHand", 2)]
    file = scenario(one, two, (start(decks=(0, 2)), hands), (start(decks=(1, 0)), hands))
    assert outputs(file) == [one[0], two[2], one[1], two[0]]


def test_2_1_only_wins_carry_over_between_games_and_nothing_between_files():
    killer = card(attack=29, mana=1)
    opening = start(heroes=(spell("General Kocioraw"), spell("Lord Royce")))
    actions = [
        query("getCardsInHand", 1),
        query("getCardsOnTable"),
        query("getPlayerMana", 2),
        query("getPlayerHero", 2),
        query("getPlayerOneWins"),
        place(),
        hero_ability(3),
        attack_hero((3, 0)),
    ]
    file = scenario([[killer]], [[card()]], *[(opening, actions)] * 3)
    fresh = [[killer], [[], [], [], []], 1, {**spell("Lord Royce"), "health": 30}]
    for _ in range(2):
        assert outputs(file) == [*fresh, 0, *fresh, 1, *fresh, 2]


@pytest.mark.parametrize(("seed", "order"), SHUFFLES)
def test_2_2_each_deck_is_shuffled_as_java_does_with_its_own_generator(seed, order):
    assert dealt(len(order), seed) == [order, order]


def test_2_2_the_largest_seed_is_allowed():
    # Only the low 48 bits count, and those of the two seeds are all ones.
    assert dealt(10, 2**63 - 1) == dealt(10, -1) == [shuffled(range(10), -1)] * 2


@pytest.mark.parametrize(("seed", "order"), SHUFFLES)
def test_the_naive_model_shuffles_as_java_does(seed, order):
    assert shuffled(range(len(order)), seed) == order


def test_2_3_players_start_with_a_whole_hero_and_only_what_round_one_gives():
    game = Game([card()] * 3, [card()] * 3)
    for player in (1, 2):
        assert (game.hero_health(player), game.mana(player), game.hand(player)) == (30, 1, [card()])


@pytest.mark.parametrize("first", [1, 2])
def test_2_3_the_starting_player_opens_every_round(first):
    game = Game(first=first)
    for player in [first, 3 - first] * 3:
        assert game.ask("getPlayerTurn") == player
        game.play(END)
