"""The bot `planner`, and the guesses that the built-in bots look ahead in."""

from collections import deque
from random import Random

import pytest

from gamebatch import create_game
from gamebatch.games.gwentstone.game import GAME
from gamebatch.kit import Options, Turn
from tests.support import position

PACKS = [(), ("expansion",), ("arcana",)]


def contest_with(packs, edition=None):
    return GAME.contest().with_options(Options(edition, packs=packs))


def random_positions(contest, games):
    for seed in range(games):
        rng = Random(seed)
        state = contest.game.new_state(contest.deal(rng).setup)
        while not state.is_over and state.round < 12:
            yield state
            rng.choice(contest.choices(state, state.current_player)).perform(state)


def started(contest, name, player, seed):
    bot = contest.bots()[name]()
    bot.start(player, seed)
    return bot


def planner_moves(contest, state, seed=0):
    """Play up to six rounds against greedy, and yield each of planner's moves."""
    bots = {1: started(contest, "planner", 1, seed), 2: started(contest, "greedy", 2, seed)}
    while not state.is_over and state.round < 7:
        turn = Turn(contest, state, state.current_player)
        move = bots[turn.player].choose(turn)
        assert move in turn.moves
        move.perform(state)
        if turn.player == 1:
            yield move.echo


@pytest.mark.parametrize(("packs", "edition"), [((), "lite"), (("expansion",), "classic")])
def test_a_guess_is_just_the_state_that_sampling_the_view_gives(packs, edition):
    contest = contest_with(packs, edition)
    game = contest.game
    for seed, state in enumerate(random_positions(contest, 5)):
        state.earlier_wins = (3, 4)
        before, player = game.save(state), 1 + seed % 2
        direct, by_view = Random(seed), Random(seed)
        _, sampled = game.sample(game.view(state, player), by_view, Options())
        assert game.save(game.guess(state, player, direct)) == game.save(sampled)
        assert direct.random() == by_view.random()
        assert game.save(state) == before


@pytest.mark.parametrize("packs", PACKS)
def test_planner_plays_legal_moves_and_the_same_ones_for_a_seed(packs):
    contest = contest_with(packs)
    commands = set()
    for seed in range(3):
        setup = contest.deal(Random(seed)).setup
        first, again = (list(planner_moves(contest, contest.game.new_state(setup), seed)) for _ in range(2))
        assert first == again
        commands |= {move["command"] for move in first}
    assert "placeCard" in commands
    assert ("choose" in commands) == bool(packs)


def test_hidden_cards_do_not_change_planners_move():
    contest = contest_with(("expansion",))
    for seed, state in enumerate(random_positions(contest, 1)):
        if state.choice:
            continue
        player, other = state.turn, state.copy()
        enemy, held = other.opponent, len(other.opponent.hand)
        hidden = [*enemy.hand, *enemy.deck][::-1]
        enemy.hand, enemy.deck = hidden[:held], deque(hidden[held:])
        other.active.deck.reverse()
        other.generator += 1
        one, two = (
            started(contest, "planner", player, seed).choose(Turn(contest, each, player))
            for each in (state, other)
        )
        assert one == two


def test_planner_finds_a_win_that_needs_its_attacks_in_order():
    """Only the Berserker's 2 on the tank leave The Ripper's 6 for the hero."""
    setup = {
        "table": [["Sentinel"], [{"name": "Goliath", "health": 2}], ["The Ripper"], ["Berserker"]],
        "heroHealth": [30, 6],
        "mana": [0, 0],
    }
    state = create_game(position(**setup))._state
    moves = list(planner_moves(contest_with(()), state))
    assert [move["command"] for move in moves] == ["cardUsesAttack", "useAttackHero"]
    assert state.winner == 1
