"""A search of every way to play on, with the game's real moves and nothing hidden.

The player needs one move that wins. Where anyone else has to move, every move of theirs must lose.
"""

from collections.abc import Generator, Hashable, Iterator
from typing import Any, Literal, NamedTuple

from gamebatch.kit.actions import Move
from gamebatch.kit.solving import Budget, BudgetSpentError, Solver
from gamebatch.kit.state import State, sole_mover

POSITIONS = 300_000
# Shortening a line takes time with the square of its length.
_LONGEST_SHORTENED = 200


class Play(NamedTuple):
    player: int
    move: Move[Any]


Line = tuple[Play, ...]


class Solution(NamedTuple):
    answer: Literal["yes", "no", "unknown"]
    player: int
    positions: int
    # After "yes". Where others move, it follows the answer with the longest win.
    line: Line = ()
    # After "unknown", why.
    reason: str = ""


class _Win:
    """A winning line, as its first play and the rest, so that lines share their ends."""

    __slots__ = ("length", "play", "rest")

    def __init__(self, play: Play | None = None, rest: "_Win | None" = None) -> None:
        self.play = play
        self.rest = rest
        self.length: int = rest.length + 1 if rest else 0

    def __iter__(self) -> Iterator[Play]:
        win = self
        while win.play and win.rest:
            yield win.play
            win = win.rest


# It yields each position that it needs searched, and is sent the result. So no line is too long for Python.
_Question = Generator[State, _Win | None, _Win | None]


def solve(solver: Solver[Any], state: State, positions: int = POSITIONS) -> Solution:
    budget, player = Budget(positions), solver.player(state)
    search = _Search(solver, player, budget)
    for longest in solver.longest_lines:
        is_last = longest == solver.longest_lines[-1]
        budget.limit = positions if is_last else int(positions * solver.early_share)
        try:
            win = search.run(state, longest or positions)
        except BudgetSpentError:
            if budget.spent < positions:
                continue
            return Solution("unknown", player, budget.spent, reason="the budget ran out")
        if win is not None:
            return Solution("yes", player, budget.spent, _shortened(state, tuple(win), player))
        if not search.was_cut:
            return Solution("no", player, budget.spent)
    reason = f"some lines go on for over {longest or positions} commands"
    return Solution("unknown", player, budget.spent, reason=reason)


class _Search:
    def __init__(self, solver: Solver[Any], player: int, budget: Budget) -> None:
        self._solver = solver
        self._game = solver.game
        self._player = player
        self._budget = budget
        self._won: dict[Hashable, _Win] = {}
        # Each position that is being searched (True), or was searched in vain (False).
        self._is_open: dict[Hashable, bool] = {}
        self._met_a_loop = False
        self.was_cut = False

    def run(self, state: State, longest: int) -> _Win | None:
        while True:
            self._is_open.clear()
            self._met_a_loop = self.was_cut = False
            wins = len(self._won)
            win = self._answer(state, longest)
            # A loop counts as a failure. If it led back to a position that was then won, that was wrong.
            if win is not None or not self._met_a_loop or len(self._won) == wins:
                return win

    def _answer(self, state: State, longest: int) -> _Win | None:
        questions, win = [self._win(state, longest)], None
        while questions:
            try:
                following = questions[-1].send(win)
            except StopIteration as answered:
                questions.pop()
                win = answered.value
            else:
                questions.append(self._win(following, longest - len(questions)))
                win = None
        return win

    def _win(self, state: State, depth: int) -> _Question:
        if state.outcome() is not None:
            return _Win() if _has_won(state, self._player) else None
        if self._solver.is_too_late(state, self._player):
            return None
        key = self._game.key(state)
        if key in self._won:
            return self._won[key]
        if (is_open := self._is_open.get(key)) is not None:
            self._met_a_loop |= is_open
            return None
        if depth == 0:
            self.was_cut = True
            return None
        self._is_open[key] = True
        win = None
        if (mover := sole_mover(state)) != self._player:
            win = yield from self._against_every_answer(state, mover)
        elif self._solver.may_win(state, self._budget):
            win = yield from self._by_any_move(state)
        self._is_open[key] = False
        if win is not None:
            self._won[key] = win
        return win

    def _by_any_move(self, state: State) -> _Question:
        def distance(option: tuple[Move[Any], State]) -> tuple[float, ...]:
            return not _has_won(option[1], self._player), *self._solver.distance(option[1], self._player)

        options = [(move, self._after(state, move)) for move in self._game.legal_moves(state)]
        for move, after in sorted(options, key=distance):
            if (rest := (yield after)) is not None:
                return _Win(Play(self._player, move), rest)
        return None

    def _against_every_answer(self, state: State, mover: int) -> _Question:
        wins = []
        for move in self._game.legal_moves(state):
            if (rest := (yield self._after(state, move))) is None:
                return None
            wins.append(_Win(Play(mover, move), rest))
        return max(wins, key=lambda win: win.length, default=None)

    def _after(self, state: State, move: Move[Any]) -> State:
        self._budget.spend()
        after = state.copy()
        move.take_effect(after)
        return after


def _has_won(state: State, player: int) -> bool:
    outcome = state.outcome()
    return outcome is not None and player in outcome.winners


def _shortened(state: State, line: Line, player: int) -> Line:
    """The line without the moves that it wins without."""
    for at in reversed(range(len(line))) if len(line) <= _LONGEST_SHORTENED else ():
        shorter = line[:at] + line[at + 1 :]
        if _wins_unopposed(state.copy(), shorter, player):
            line = shorter
    return line


def _wins_unopposed(state: State, line: Line, player: int) -> bool:
    for _, move in line:
        if move.refusal(state) or sole_mover(state) != player:
            return False
        move.take_effect(state)
    return _has_won(state, player)
