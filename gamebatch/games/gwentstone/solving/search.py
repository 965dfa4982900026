"""A search of every way to play out the turn, on the real engine, with nothing hidden.

The player needs one move that wins. Where the opponent has to choose, every answer must lose.
"""

from collections.abc import Hashable
from typing import Literal, NamedTuple

from gamebatch.games.gwentstone.actions.base import AnyMove
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.engine.keys import key_of
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.solving.bound import Bound, Budget, BudgetSpentError

POSITIONS = 300_000
# Short lines are tried first, so that an ability which can be repeated for ever does not take all the budget.
_LONGEST_LINES = (24, 200)


class Play(NamedTuple):
    player: int
    move: AnyMove


Line = tuple[Play, ...]


class Solution(NamedTuple):
    answer: Literal["yes", "no", "unknown"]
    positions: int
    # After "yes". Where the opponent chooses, it follows the answer with the longest win.
    line: Line = ()
    # After "unknown", why.
    reason: str = ""


def solve(state: State, positions: int = POSITIONS) -> Solution:
    """Whether the player whose turn it is can force a win before the opponent's first ordinary move."""
    budget = Budget(positions)
    search = _Search(state.turn, budget)
    try:
        for longest in _LONGEST_LINES:
            line = search.run(state, longest)
            if line is not None:
                return Solution("yes", budget.spent, _shortened(state, line))
            if not search.was_cut:
                return Solution("no", budget.spent)
    except BudgetSpentError:
        return Solution("unknown", budget.spent, reason="the budget ran out")
    return Solution("unknown", budget.spent, reason=f"some lines go on for over {longest} commands")


class _Search:
    def __init__(self, player: int, budget: Budget) -> None:
        self._player = player
        self._budget = budget
        self._bound = Bound(budget)
        self._won: dict[Hashable, Line] = {}
        # Each position that is being searched (True), or was searched in vain (False).
        self._is_open: dict[Hashable, bool] = {}
        self._met_a_loop = False
        self.was_cut = False

    def run(self, state: State, longest: int) -> Line | None:
        while True:
            self._is_open.clear()
            self._met_a_loop = self.was_cut = False
            wins = len(self._won)
            line = self._win(state, longest)
            # A loop counts as a failure. If it led back to a position that was then won, that was wrong.
            if line is not None or not self._met_a_loop or len(self._won) == wins:
                return line

    def _win(self, state: State, depth: int) -> Line | None:
        if state.is_over:
            return () if state.winner == self._player else None
        if state.turn != self._player and not state.choice:
            return None
        key = key_of(state)
        if key in self._won:
            return self._won[key]
        if (is_open := self._is_open.get(key)) is not None:
            self._met_a_loop |= is_open
            return None
        if depth == 0:
            self.was_cut = True
            return None
        self._is_open[key] = True
        if state.current_player != self._player:
            line = self._against_every_answer(state, depth)
        else:
            line = self._by_any_move(state, depth) if self._bound.may_win(state) else None
        self._is_open[key] = False
        if line is not None:
            self._won[key] = line
        return line

    def _by_any_move(self, state: State, depth: int) -> Line | None:
        options = [(move, self._after(state, move)) for move in legal_moves(state)]
        for move, after in sorted(options, key=lambda option: self._distance(option[1])):
            if (rest := self._win(after, depth - 1)) is not None:
                return (Play(self._player, move), *rest)
        return None

    def _against_every_answer(self, state: State, depth: int) -> Line | None:
        lines = []
        for move in legal_moves(state):
            if (rest := self._win(self._after(state, move), depth - 1)) is None:
                return None
            lines.append((Play(state.current_player, move), *rest))
        return max(lines, key=len, default=None)

    def _after(self, state: State, move: AnyMove) -> State:
        self._budget.spend()
        after = state.copy()
        move.take_effect(after)
        return after

    def _distance(self, state: State) -> tuple[bool, int, int]:
        """A guess at how far off the win is. It only decides which move is tried first."""
        enemy = state.player(opponent_of(self._player))
        health = enemy.hero.health + sum([unit.health for row in enemy.rows for unit in row if unit.tank])
        own = state.player(self._player).rows
        attack = sum([unit.attack for row in own for unit in row if not (unit.spent or unit.frozen)])
        return state.winner != self._player, health - attack, health


def _shortened(state: State, line: Line) -> Line:
    """The line without the moves that it wins without."""
    for at in reversed(range(len(line))):
        shorter = line[:at] + line[at + 1 :]
        if _wins_unopposed(state.copy(), shorter):
            line = shorter
    return line


def _wins_unopposed(state: State, line: Line) -> bool:
    player = state.turn
    for _, move in line:
        if state.current_player != player or move.refusal(state):
            return False
        move.take_effect(state)
    return state.winner == player
