"""GwentStone's question for `solve`: is there a win before the opponent's first ordinary move?"""

from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.solving.bound import Bound
from gamebatch.kit import Budget, Solver


class TurnSolver(Solver[State]):
    horizon = "this turn"
    # An ability may be one that can be repeated for ever.
    longest_lines = (24, 200)
    early_share = 1
    _bound: Bound | None = None

    def player(self, state: State) -> int:
        return state.turn

    def is_too_late(self, state: State, player: int) -> bool:
        return state.turn != player and not state.choice

    def may_win(self, state: State, budget: Budget) -> bool:
        self._bound = self._bound or Bound(budget)
        return self._bound.may_win(state)

    def distance(self, state: State, player: int) -> tuple[int, int]:
        enemy = state.player(opponent_of(player))
        health = enemy.hero.health + sum([unit.health for row in enemy.rows for unit in row if unit.tank])
        own = state.player(player).rows
        attack = sum([unit.attack for row in own for unit in row if not (unit.spent or unit.frozen)])
        return health - attack, health
