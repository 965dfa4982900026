"""Quick ways to list the moves worth checking. A place is the number `x * row_size + y`.

These use plain loops, since before Python 3.12 each comprehension costs a call.
"""

from collections.abc import Callable
from functools import cache
from typing import Final

from gamebatch.games.gwentstone.actions.base import Move, shared
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.state import Position, State

# By a player's number.
ROWS_OF: Final[list[list[int]]] = [[], [2, 3], [0, 1]]


def _positions(row_size: int) -> list[Position]:
    return [(x, y) for x in range(ROWS) for y in range(row_size)]


# A command's moves for a size of row: by the attacker's place, and then by the target's.
by_attacker: Final[Callable[..., list[Move]]] = cache(
    lambda cls, size: [shared(cls, place) for place in _positions(size)]
)
by_attacker_and_target: Final[Callable[..., list[list[Move]]]] = cache(
    lambda cls, size: [
        [shared(cls, attacker, target) for target in _positions(size)] for attacker in _positions(size)
    ]
)


def ready_minions(state: State) -> list[int]:
    """The active player's minions that have not acted, and are not frozen."""
    found = []
    for x in ROWS_OF[state.turn]:
        here = x * state.ruleset.row_size
        for minion in state.rows[x]:
            if not minion.spent and not minion.frozen:
                found.append(here)
            here += 1
    return found


def minions_of(state: State, player: int, only_tanks: int = 0) -> list[int]:
    found = []
    for x in ROWS_OF[player]:
        here = x * state.ruleset.row_size
        for minion in state.rows[x]:
            if not only_tanks or minion.tank:
                found.append(here)
            here += 1
    return found
