"""A script gives the same entries and the same last state with the shortcuts as without them."""

import random

import pytest

from benchmarks.workload import played_scenario
from gamebatch.documents.document import from_value
from gamebatch.games.gwentstone.actions import shortcuts
from gamebatch.games.gwentstone.actions.base import legal_moves, shared_for_every_argument
from gamebatch.kit import Game, Options
from gamebatch.replay.loading import read_settled
from tests.support import position, write

MINION = {"kind": "minion", "row": "back", "mana": 0, "attackDamage": 2, "health": 3}
# With no trigger and no keyword, these leave a game unwatched.
QUIET_PACK = {
    "formatVersion": 1,
    "name": "quiet",
    "counters": {"shield": {"preventsDamage": True}},
    "cards": [
        MINION | {"name": "Shielded", "counters": {"shield": 2}},
        MINION | {"name": "Harmless", "attackDamage": 0},
        MINION | {"name": "Wall", "row": "front", "tank": True},
    ],
}


def read(scenario, **options):
    return read_settled(from_value("a.json", scenario), Options(**options))


def assert_every_move_agrees(rules, state):
    for cls in state.ruleset.moves.values():
        for move in shared_for_every_argument(cls, state):
            quick, usual = state.copy(), state.copy()
            assert shortcuts.perform_all(quick, [move]) == Game.perform_all(rules, usual, [move]), move
            assert rules.key(quick) == rules.key(usual), move


@pytest.mark.parametrize("edition", ["lite", "classic"])
def test_every_move_in_the_positions_of_random_games(edition):
    scenario = read(played_scenario(6, seed=5, edition=edition))
    for setup, actions in scenario.games:
        state = scenario.rules.new_state(setup)
        for number, action in enumerate(actions):
            if number % 10 == 0 or number == len(actions) - 1:
                assert_every_move_agrees(scenario.rules, state)
            action.perform(state)
        assert state.is_over
        assert_every_move_agrees(scenario.rules, state)


def test_every_move_among_shields_and_tanks(tmp_path):
    row = ["Shielded", "Harmless", "The Ripper"]
    written = position(table=[row, ["Wall"], ["Wall", "Miraj"], row], hands=[row * 2, row], heroHealth=[4, 4])
    scenario = read(written, packs=(str(write(tmp_path / "quiet.json", QUIET_PACK)),))
    rng = random.Random(0)
    for _ in range(5):
        state = scenario.rules.new_state(scenario.games[0].setup)
        assert not state.observed
        for player in state.players:
            player.hero.counters = {"shield": 1}
        while not state.is_over and state.round < 6:
            assert_every_move_agrees(scenario.rules, state)
            rng.choice(legal_moves(state)).perform(state)
