"""A bot in a game: asking for its moves, and what its faults cost it."""

from collections.abc import Sequence
from typing import Any

from gamebatch.kit.actions import Move
from gamebatch.kit.bots import Bot, Turn
from gamebatch.kit.contest import Contest
from gamebatch.kit.parts import has_part
from gamebatch.kit.presenting import Presenter, events_for
from gamebatch.kit.state import Event, State
from gamebatch.tools.arena.external import BotFault

# Where single faults never forfeit, a bot that hangs must still not hold up a whole game.
MOST_LATE_IN_A_ROW = 10
_FORGIVABLE = ("late", "illegal")


class Seat:
    def __init__(self, contest: Contest[Any, Any], bot: Bot[Any], player: int, seed: int) -> None:
        self.contest = contest
        self.bot = bot
        self.player = player
        self.faults: list[BotFault] = []
        self._late_in_a_row = 0
        # What the last fault cost: "turn", "choice" or "game".
        self.penalty = "game"
        self._seed = seed
        self.start()

    def start(self) -> None:
        """The game begins, as far as the bot knows."""
        try:
            self.bot.start(self.player, self._seed)
        except BotFault as fault:
            self.faults.append(fault)

    @property
    def wants_events(self) -> bool:
        return has_part(self.bot, Bot.see)

    def tell(self, events: Sequence[Event], presenter: Presenter[Any, Any]) -> None:
        for event in events_for(presenter, events, self.player):
            self.bot.see(event)

    @property
    def has_forfeited(self) -> bool:
        if self.faults and self.faults[-1].cause not in _FORGIVABLE:
            return True
        if self.contest.strikes is None:
            return self._late_in_a_row >= MOST_LATE_IN_A_ROW
        return len(self.faults) >= self.contest.strikes

    def move(self, state: State) -> Move[Any] | None:
        """The player's answer, for `Contest.combine`, or None if the bot has forfeited."""
        try:
            move = self.bot.choose(Turn(self.contest, state, self.player))
        except BotFault as fault:
            self.faults.append(fault)
        else:
            self._late_in_a_row = 0
            return move
        is_late = self.faults[-1].cause == "late"
        self._late_in_a_row = self._late_in_a_row + 1 if is_late else 0
        if self.has_forfeited:
            self.penalty = "game"
            return None
        substitute = self.contest.substitute if is_late else self.contest.substitute_for_illegal
        move, self.penalty = substitute(state, self.player)
        return move
