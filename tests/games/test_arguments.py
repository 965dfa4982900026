"""Defaults, equal moves and views in a game of one's own."""

import pytest

import gamebatch
from tests.arena.test_tournament import records
from tests.support import write

GAME = """
from dataclasses import dataclass
from typing import Annotated
from gamebatch import kit

@dataclass
class Table(kit.State):
    is_done: bool = False
    def players_to_move(self): return [1]
    def outcome(self): return kit.Outcome(1) if self.is_done else None

class Take(kit.Move):
    command = "take"
    n: Annotated[int, kit.Argument("n", kit.Integer(1, 2), {})]
    def take_effect(self, table): table.is_done = True

class Once(kit.Game):
    name = "Once"
    commands = kit.commands_in(globals())
    def start(self, setup): return Table()
    def view(self, table, player): return {{1: 0}}
"""


@pytest.mark.parametrize(
    ("keys", "listed"),
    [
        ("values=lambda table: [2, 2, 1]", [2, 1]),
        ("default=None", [None, 1, 2]),
        ("default=0", [0, 1, 2]),
        ("default=2", [1, 2]),
    ],
)
def test_each_move_that_can_be_played_is_listed_once(cli, keys, listed):
    rules = str(write("game.py", GAME.format(keys)))
    state = gamebatch.create_game({"games": [{"startGame": {}, "actions": []}]}, rules=rules)
    moves = gamebatch.legal_actions(state)
    assert [move.n for move in moves] == listed
    assert all(gamebatch.apply(state, move.to_json()).ok for move in moves)


def test_a_bot_gets_a_views_numeric_keys_as_text(cli):
    write("game.py", GAME.format(""))
    write("bot.py", "def choose(view, moves):\n    assert view == {'1': 0}\n    return moves[0]")
    flags = ("--rules", "game.py", "--games", 2, "--jobs", 1, "--move-time", 20_000, "--out", "cup")
    assert cli("tournament", "bot.py", "random", *flags).exit_code == 0
    assert [record["faults"] for record in records("cup")] == [[], []]
