"""The environment of a game that is not GwentStone."""

import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import gamebatch
from gamebatch import IllegalMove, ScenarioError, ScenarioWarning
from gamebatch.env import Encoder, env
from tests.games.examples import BONFIRE, FLOES, HARBOUR, TIC_TAC_TOE
from tests.learning.episodes import are_equal, decisions, legal, play_out
from tests.support import ROOT, write

TEA = {"command": "play", "card": "Tea"}
OWN = """
class Own(kit.Encoding):
    def observation(self, view):
        return [square == view["turn"] for square in view["squares"]]

    def moves(self):
        return [Mark(square) for square in reversed(range({}))]

TicTacToe.encoding = lambda self, contest: Own(contest)
"""


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.filterwarnings("error::gamebatch.ScenarioWarning")
@pytest.mark.parametrize(
    ("rules", "players"), [(HARBOUR, 2), (HARBOUR, 3), (HARBOUR, 4), (FLOES, 2), (BONFIRE, 2)]
)
def test_pettingzoos_own_tests(rules, players):
    api_test(env(rules=rules, players=players), num_cycles=100)
    seed_test(lambda: env(rules=rules, players=players), num_cycles=20)
    render_test(lambda render_mode: env(rules=rules, players=players, render_mode=render_mode))


def test_the_mask_is_the_legal_moves_and_the_observation_is_the_views():
    game, encoder = env(rules=HARBOUR, players=3), Encoder(rules=HARBOUR)
    for mover in decisions(game, 0):
        state = game.game_state()
        view, moves = (
            gamebatch.player_view(state, mover),
            [move.to_json() for move in gamebatch.legal_actions(state)],
        )
        assert sorted((encoder.move(view, action) for action in legal(game)), key=str) == sorted(
            moves, key=str
        )
        seen = game.observe(f"player_{mover}")
        assert are_equal(encoder.observe(view, moves), seen)
        named = dict(zip(encoder.columns["view"], seen["observation"], strict=True))
        assert named["hand has Tea"] == view["hand"].count({"name": "Tea"})
        assert (named["deck"], named["traders.3.coins"]) == (view["deck"], view["traders"]["3"]["coins"])
        assert named["unlisted"] == 0
        assert not game.observe(f"player_{mover % 3 + 1}")["action_mask"].any()
        with pytest.raises(IllegalMove):
            game.step(int(np.argmin(seen["action_mask"])))


def test_each_winner_of_a_shared_win_is_rewarded_and_the_episode_replays():
    decks = {"games": [{"startGame": {"players": 4, "deck": ["Tea"] * 14}, "actions": []}]}
    game = env(rules=HARBOUR, decks=decks)
    game.reset(seed=0)
    for _ in range(2):
        game.step(next(action for action in legal(game) if game.encoder.move({}, action) == TEA))
    assert game.rewards == {"player_1": 1, "player_2": 1, "player_3": -1, "player_4": -1}
    assert game.infos["player_3"] == {"end": "shared-win"}
    game.save("episode.json")
    assert gamebatch.run("episode.json", rules=HARBOUR) == [{"gameEnded": "Players 1 and 2 won."}]


def test_a_game_can_give_its_own_encoding():
    game = env(rules=write("own.py", TIC_TAC_TOE.read_text("utf-8") + OWN.format(9)))
    game.reset(seed=0)
    for action in (8, 0):
        game.step(action)
    assert game.last()[0]["observation"].tolist() == [1] + [0] * 8
    assert legal(game) == list(range(1, 8))


def test_a_move_with_no_action_truncates_the_episode_and_is_named():
    game = env(rules=write("own.py", TIC_TAC_TOE.read_text("utf-8") + OWN.format(8)))
    with pytest.warns(ScenarioWarning, match='"square":8} has no action'):
        game.reset()
    assert game.infos["player_1"] == {"end": "action-limit"}


def test_a_value_with_no_column_is_counted_and_said():
    encoder = Encoder(rules=BONFIRE)
    with pytest.warns(ScenarioWarning, match='"smoke" has no column'):
        seen = encoder.observe({"heat": 1, "smoke": 2}, [])
    assert seen["observation"][-1] == 1


def test_the_number_of_players_must_be_the_games():
    with pytest.raises(ScenarioError, match="Harbour is for 2, 3, 4 players, not 5"):
        env(rules=HARBOUR, players=5)


def test_an_environment_and_its_encoder_can_be_pickled():
    game = env(rules=FLOES)
    twin, encoder = pickle.loads(pickle.dumps((game, game.encoder)))
    assert play_out(twin) == play_out(game)
    assert (encoder.columns, encoder.actions) == (game.encoder.columns, game.encoder.actions)


def test_an_encoder_that_release_e9e179a_pickled_still_works():
    old = pickle.loads((ROOT / "tests" / "stored" / "e9e179a" / "encoder.pickle").read_bytes())
    game = env(packs=["arcana"])
    for mover in decisions(game, 0):
        state = game.game_state()
        seen = old.observe(gamebatch.player_view(state, mover), gamebatch.legal_actions(state))
        assert are_equal(seen, game.observe(f"player_{mover}"))
