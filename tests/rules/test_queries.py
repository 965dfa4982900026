"""Section 6: queries."""

import pytest

from tests.rules.games import (
    END,
    ROUND,
    Game,
    attack,
    attack_hero,
    card,
    cast,
    outputs,
    place,
    query,
    scenario,
    spell,
    staged,
    start,
)
from tests.rules.refusals import NO_CARD


def tally(winners, *commands):
    """The answers before and after each of a file's games. A winner of None leaves the game unfinished."""
    questions = list(map(query, commands))
    games = []
    for winner in winners:
        moves = [place(), attack_hero((3 if winner == 1 else 0, 0))] if winner else [END]
        games.append((start(first=winner or 1), [*questions, *moves, *questions]))
    return outputs(scenario([[card(attack=30)]], [[card(attack=30)]], *games))


def test_6_1_decks_and_hands_are_listed_in_order():
    one = [card(tag="a"), spell("Firestorm"), card(tag="b"), spell("Winterfell")]
    two = [card(tag=tag) for tag in "cde"]
    game = Game(one, two).play(*ROUND)
    assert (game.ask("getCardsInHand", 1), game.ask("getPlayerDeck", 1)) == (one[:2], one[2:])
    assert (game.ask("getCardsInHand", 2), game.ask("getPlayerDeck", 2)) == (two[:2], two[2:])


def test_6_2_environment_cards_in_hand_are_listed_in_order():
    held = [spell("Winterfell"), card(), spell("Heart Hound"), spell("Firestorm")]
    game = staged(hand=held, enemy_hand=[card()])
    assert game.ask("getEnvironmentCardsInHand", 1) == [held[0], held[2], held[3]]
    assert game.ask("getEnvironmentCardsInHand", 2) == []


def test_6_3_each_player_has_their_own_hero_and_mana():
    one, two = spell("King Mudface", 2), spell("Empress Thorina", 3)
    game = Game([card(attack=4, mana=1)], hero=one, enemy_hero=two).play(place(), attack_hero((3, 0)))
    assert (game.ask("getPlayerHero", 1), game.ask("getPlayerMana", 1)) == ({**one, "health": 30}, 0)
    assert (game.ask("getPlayerHero", 2), game.ask("getPlayerMana", 2)) == ({**two, "health": 26}, 1)


def test_6_4_the_turn_is_one_or_two():
    game = Game()
    assert [game.ask("getPlayerTurn"), game.play(END).ask("getPlayerTurn")] == [1, 2]


def test_6_5_the_table_is_four_lists():
    assert Game().ask("getCardsOnTable") == [[], [], [], []]
    game = staged([card("Miraj")], [card(), card("Berserker")])
    assert game.ask("getCardsOnTable") == [[card(), card("Berserker")], [], [card("Miraj")], []]


def test_6_6_frozen_cards_are_listed_by_position_not_by_when_they_froze():
    front, back = [card("Miraj"), card("Warden")], [card(), card("Berserker")]
    game = staged([card()], front + back, hand=[spell("Winterfell")] * 2)
    assert game.ask("getFrozenCardsOnTable") == []
    assert game.play(cast(1), cast(0)).ask("getFrozenCardsOnTable") == back + front


def test_6_7_a_position_gives_its_card():
    game = staged([card(), card("Berserker")], [card("Miraj")])
    assert game.ask("getCardAtPosition", x=3, y=1) == card("Berserker")
    assert game.ask("getCardAtPosition", x=1, y=0) == card("Miraj")


@pytest.mark.parametrize(("x", "y"), [(0, 0), (3, 1), (3, 5), (4, 0), (99, 99)])
def test_6_7_a_position_without_a_card_gives_a_message_as_output(x, y):
    assert staged([card()]).ask("getCardAtPosition", x=x, y=y) == NO_CARD


def test_6_8_wins_add_up_through_the_file():
    assert tally([1, 2, None, 1], "getPlayerOneWins") == [0, 1, 1, 1, 1, 1, 1, 2]
    assert tally([1, 2, None, 1], "getPlayerTwoWins") == [0, 0, 0, 1, 1, 1, 1, 1]


def test_6_9_only_games_that_ended_in_a_win_count_as_played():
    assert tally([1, None, 2], "getTotalGamesPlayed") == [0, 1, 1, 1, 1, 2]


def test_an_answer_is_untouched_by_later_moves():
    game = staged([card(), card()], [card()], hand=[card()])
    questions = [query("getCardsOnTable"), query("getPlayerHero", 2), query("getCardsInHand", 1)]
    entries = game.send(*questions, attack((3, 0), (0, 0)), attack_hero((3, 1)), place())
    assert [entry["output"] for entry in entries] == [
        [[card()], [], [], [card(), card()]],
        {**spell("Lord Royce"), "health": 30},
        [card()],
    ]
