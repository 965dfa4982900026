"""Quick ways to list the moves worth checking. A place is the number `x * ROW_SIZE + y`.

These use plain loops, since before Python 3.12 each comprehension costs a call.
"""

from collections.abc import Callable
from functools import cache

from gamebatch.games.gwentstone.core.commands.base import Move, shared
from gamebatch.games.gwentstone.core.rules import ROW_SIZE, ROWS
from gamebatch.games.gwentstone.core.state import State

ROWS_OF = {1: (2, 3), 2: (0, 1)}
_POSITIONS = [(x, y) for x in range(ROWS) for y in range(ROW_SIZE)]

# A command's moves by the attacker's place, and then by the target's.
by_attacker: Callable[..., list[Move]] = cache(lambda cls: [shared(cls, place) for place in _POSITIONS])
by_attacker_and_target: Callable[..., list[list[Move]]] = cache(
    lambda cls: [[shared(cls, attacker, target) for target in _POSITIONS] for attacker in _POSITIONS]
)


def unspent(state: State) -> list[int]:
    """The active player's minions that have not acted."""
    found = []
    for x in ROWS_OF[state.turn]:
        here = x * ROW_SIZE
        for minion in state.rows[x]:
            if not minion.spent:
                found.append(here)
            here += 1
    return found


def minions_of(state: State, player: int, only_tanks: int = 0) -> list[int]:
    found = []
    for x in ROWS_OF[player]:
        here = x * ROW_SIZE
        for minion in state.rows[x]:
            if not only_tanks or minion.tank:
                found.append(here)
            here += 1
    return found
