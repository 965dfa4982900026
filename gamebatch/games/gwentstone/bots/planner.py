"""The strongest built-in bot. It searches like `search`, but judges a position by whose turn comes next."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from gamebatch.games.gwentstone.actions.base import AnyMove
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.bots.builtin import (
    END,
    LONGEST_TURN,
    after,
    answered,
    best_move,
    position,
)
from gamebatch.games.gwentstone.bots.prospects import prospects
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.kit import Bot, Turn

_POSITIONS = 500
# Each move of a game with rich cards takes several times as long.
_RICH_POSITIONS = 300
_BEAM = 2
_LINES_ANSWERED = 8
_ATTACKS = ("cardUsesAttack", "useAttackHero")


class _Line(NamedTuple):
    value: float
    state: State
    # Each move, with the state that it is meant for.
    plan: tuple[tuple[State, AnyMove], ...]


class PlannerBot(Bot[State]):
    """Its budget is a number of positions, not a time, so it plays alike on any machine."""

    strength = "hard: it plans with a fitted score, and wins 7 games in 10 against greedy"

    def start(self, player: int, seed: int) -> None:
        super().start(player, seed)
        self.plan: list[tuple[State, AnyMove]] = []

    def choose(self, turn: Turn[State]) -> AnyMove:
        moves = turn.moves or []
        if len(moves) == 1:
            self.plan = []
            return moves[0]
        state = turn.guess(self.rng)
        if not self._can_go_on(state) or self.plan[0][1] not in moves:
            positions = _RICH_POSITIONS if state.ruleset.is_rich else _POSITIONS
            self.plan = list(_Search(turn.player, positions).best_line(state, moves).plan)
        return self.plan.pop(0)[1]

    def _can_go_on(self, state: State) -> bool:
        """The options of a choice may be others than were guessed, so a choice is always thought over."""
        return bool(self.plan) and not state.choice and position(self.plan[0][0]) == position(state)


class _Search:
    def __init__(self, player: int, positions: int) -> None:
        self.player = player
        self.left = positions
        self.narrows_at = positions // 2

    def best_line(self, root: State, moves: Sequence[AnyMove]) -> _Line:
        """Of the turns that look best, the one that is best after the opponent's reply."""
        # Lines of just the same value are nearly always the same moves in another order.
        distinct: dict[float, _Line] = {}
        for line in self._turns(root, moves):
            distinct.setdefault(line.value, line)
        if not distinct:
            # A plug-in's checks keep the turn from ending, and no move leads anywhere.
            return _Line(0, root, ((root, moves[0]),))
        lines = sorted(distinct.values(), key=attrgetter("value"), reverse=True)[:_LINES_ANSWERED]
        best, most = lines[0], float("-inf")
        if len(lines) > 1:
            for line in lines:
                if self.left <= 0:
                    break
                if (value := self._after_reply(line.state)) > most:
                    best, most = line, value
        return best

    def _turns(self, root: State, moves: Sequence[AnyMove]) -> list[_Line]:
        """Ways to play the rest of the turn, by beam search, the shortest first."""
        finished: list[_Line] = []
        beam = [_Line(self._value(root), root, ())]
        while beam:
            children = []
            for line in beam:
                # A plug-in's checks may read hidden cards, so only the referee's moves are sure to be legal.
                for move in legal_moves(line.state) if line.plan else moves:
                    self.left -= 1
                    state = after(line.state, move)
                    # What the next round brings is not the doing of the turn's end.
                    value = line.value if move.command == END and not state.is_over else self._value(state)
                    child = _Line(value, state, (*line.plan, (line.state, move)))
                    if state.winner == self.player:
                        return [child]
                    if state.is_over or state.current_player != self.player or move.command == END:
                        finished.append(child)
                    elif value != line.value or move.command not in _ATTACKS:
                        children.append(child)
            beam = _best_distinct(children, _BEAM if self.left > self.narrows_at else 1)
            if self.left <= 0:
                return finished + beam
        return finished

    def _value(self, state: State) -> float:
        """For the player, as if the turn ended here."""
        return -prospects(answered(state.copy()) if state.choice else state, opponent_of(self.player))

    def _after_reply(self, state: State) -> float:
        """The value once both sides have played greedily up to the player's next turn."""
        has_passed = False
        for _ in range(LONGEST_TURN):
            has_passed |= state.turn != self.player
            if state.is_over or (has_passed and state.turn == self.player and not state.choice):
                break
            if not (moves := legal_moves(state)):
                break
            self.left -= len(moves)
            state = after(state, best_move(state, moves))
        return prospects(state, self.player)


def _best_distinct(lines: list[_Line], count: int) -> list[_Line]:
    best: dict[object, _Line] = {}
    for line in sorted(lines, key=attrgetter("value"), reverse=True):
        best.setdefault((position(line.state), line.state.choice and line.plan[-1][1]), line)
        if len(best) == count:
            break
    return list(best.values())
