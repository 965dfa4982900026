"""How `solve` searches a game: where it stops, and what it tries first."""

from collections.abc import Sequence
from typing import Any, Generic

from gamebatch.kit.actions import S
from gamebatch.kit.rules import Rules
from gamebatch.kit.state import sole_mover


class BudgetSpentError(Exception):
    pass


class Budget:
    """How much work a search may do. It counts positions, not time, so any machine gives the same answer."""

    def __init__(self, positions: int) -> None:
        self.limit = positions
        self.spent = 0

    def spend(self) -> None:
        if self.spent >= self.limit:
            raise BudgetSpentError
        self.spent += 1


class Solver(Generic[S]):
    """Every method has a default, which searches to the end of the game. One serves one search."""

    # When the win must come, as the answer words it.
    horizon = ""
    # The most commands in a line, in each pass. Short lines come first, so that a quick win is found even
    # where other lines go on for ever. None is any length.
    longest_lines: Sequence[int | None] = (1, 3, 7, 15, None)
    # The part of the budget that the passes before the last may use.
    early_share = 0.2

    def __init__(self, game: Rules[S, Any]) -> None:
        self.game = game

    def player(self, state: S) -> int:
        """Whose win is asked about."""
        return sole_mover(state)

    def is_too_late(self, state: S, player: int) -> bool:
        """Whether a game that still goes on has passed the horizon."""
        return False

    def may_win(self, state: S, budget: Budget) -> bool:
        """False only if the player to move surely cannot win from here."""
        return True

    def distance(self, state: S, player: int) -> tuple[float, ...]:
        """A guess at how far off the win is. It only decides which move is tried first."""
        return ()
