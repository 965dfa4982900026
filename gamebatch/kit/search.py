"""A search bot for any game: Monte Carlo tree search, in a new guess of the state each time.

The tree holds moves and no states, so one tree serves every guess. Players who move at once each pick from
their own tallies. The budget is a number of positions, not a time, so it plays alike on any machine.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gamebatch.kit.actions import Move, S
from gamebatch.kit.bots import Bot, Referee, Turn
from gamebatch.kit.parts import has_part, missing_part
from gamebatch.kit.rules import Rules
from gamebatch.kit.state import Outcome

POSITIONS = 1500
# A playout that goes on for longer counts as a draw.
_LONGEST_PLAYOUT = 100
# How many moves are tried when there are too many to list.
_SAMPLED_MOVES = 16


@dataclass
class _Tally:
    """How one move of one player has fared in one position."""

    offers: int = 0
    tries: int = 0
    points: float = 0

    def promise(self) -> float:
        """The mean score, with a bonus for a move that has seldom been tried."""
        if not self.tries:
            return math.inf
        # Unlike a logarithm, a square root is rounded alike on every platform.
        return self.points / self.tries + 0.5 * math.sqrt(math.sqrt(self.offers) / self.tries)


class _Node:
    def __init__(self) -> None:
        # By player and move.
        self.tallies: defaultdict[tuple[int, Move[Any]], _Tally] = defaultdict(_Tally)
        # By the move that all the players' answers made.
        self.children: defaultdict[Move[Any], _Node] = defaultdict(_Node)


class SearchBot(Bot[S]):
    strength = "stronger: it plays many games out before each move"

    def __init__(self, contest: Referee[S]) -> None:
        self.contest = contest
        if has_part(contest.game, Rules.view) and not has_part(contest.game, Rules.guess):
            raise missing_part(Rules.guess)

    def choose(self, turn: Turn[S]) -> Move[S]:
        moves = turn.moves or list(dict.fromkeys(turn.random_move(self.rng) for _ in range(_SAMPLED_MOVES)))
        if len(moves) == 1:
            return moves[0]
        root, positions = _Node(), 0
        while positions < POSITIONS:
            positions += self._explore(root, turn, moves)
        tallies = {move: root.tallies[turn.player, move] for move in moves}
        return max(moves, key=lambda move: (tallies[move].tries, tallies[move].points))

    def _explore(self, root: _Node, turn: Turn[S], own_moves: Sequence[Move[S]]) -> int:
        """Play one game out, and tally its result. Returns how many positions that took."""
        state, positions = turn.guess(self.rng), 1
        tried: list[tuple[int, _Tally]] = []
        node: _Node | None = root
        while state.outcome() is None and positions <= _LONGEST_PLAYOUT:
            answers, is_new = {}, False
            for player in state.players_to_move():
                decision = Turn(self.contest, state, player)
                moves = own_moves if node is root and player == turn.player else decision.moves
                if node and moves:
                    answers[player], tally = self._select(node, player, moves)
                    tried.append((player, tally))
                    is_new = is_new or not tally.tries
                else:
                    answers[player] = decision.random_move(self.rng)
                    is_new = True
            move = self.contest.combine(state, answers)
            move.perform(state)
            positions += 1
            # Past the tree's edge, all moves are random.
            node = node.children[move] if node and not is_new else None
        outcome = state.outcome()
        for player, tally in tried:
            tally.tries += 1
            tally.points += _points(outcome, player)
        return positions

    def _select(self, node: _Node, player: int, moves: Sequence[Move[S]]) -> tuple[Move[S], _Tally]:
        offered = [(move, node.tallies[player, move]) for move in moves]
        for _, tally in offered:
            tally.offers += 1
        self.rng.shuffle(offered)
        return max(offered, key=lambda offer: offer[1].promise())


def _points(outcome: Outcome | None, player: int) -> float:
    if outcome is None or not outcome.winners:
        return 0.5
    return 1 if player in outcome.winners else 0
