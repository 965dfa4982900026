"""What the API hands out is pickled under public names, so that inner modules are free to move."""

import pickle
import re

import pytest

import gamebatch
from tests.support import position

PUBLIC = {b"gamebatch", b"gamebatch.api", b"gamebatch.kit", b"gamebatch.plugin"}
PLUGIN = """
from gamebatch import plugin

@plugin.command("wave")
class Wave(plugin.Move):
    def effect(self, game): ...

@plugin.check("endPlayerTurn")
class Never(plugin.Check):
    def checks(self, game):
        return ()
"""


def reopened(value):
    data = pickle.dumps(value, protocol=0)
    assert set(re.findall(rb"c(gamebatch[\w.]*)\n", data)) <= PUBLIC
    return pickle.loads(data)


def test_moves_states_and_refusals(tmp_path):
    (tmp_path / "waving.py").write_text(PLUGIN)
    state = gamebatch.create_game(
        position(hands=[["Sentinel"], []], mana=[9, 9]), plugins=[tmp_path / "waving.py"]
    )
    moves = gamebatch.legal_actions(state)
    assert {"placeCard", "endPlayerTurn", "wave"} <= {move.command for move in moves}
    assert [(type(move), move) for move in reopened(moves)] == [(type(move), move) for move in moves]
    assert reopened(state).key() == state.key()
    result = gamebatch.apply(state, {"command": "placeCard", "handIdx": 5})
    assert reopened(result).refusal == result.refusal


def test_errors(tmp_path):
    (tmp_path / "bad.json").write_text('{"games": [{"actions": 1}]}')
    with pytest.raises(gamebatch.ScenarioError) as raised:
        gamebatch.run(tmp_path / "bad.json")
    assert reopened(raised.value).diagnostics == raised.value.diagnostics
    assert str(reopened(raised.value)) == str(raised.value)
