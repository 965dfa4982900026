"""A bot in a game: asking for its moves, and what its faults cost it."""

from typing import Any

from gamebatch.kit.actions import Move
from gamebatch.kit.bots import Bot, Turn
from gamebatch.kit.contest import Contest
from gamebatch.kit.state import State
from gamebatch.tools.arena.external import BotFault

STRIKES = 3
_FORGIVABLE = ("late", "illegal")


class Seat:
    def __init__(self, contest: Contest[Any, Any], bot: Bot[Any], player: int, seed: int) -> None:
        self.contest = contest
        self.bot = bot
        self.player = player
        self.faults: list[BotFault] = []
        # What the last fault cost: "turn", "choice" or "game".
        self.penalty = "game"
        try:
            bot.start(player, seed)
        except BotFault as fault:
            self.faults.append(fault)

    @property
    def has_forfeited(self) -> bool:
        return bool(self.faults) and (len(self.faults) >= STRIKES or self.faults[-1].cause not in _FORGIVABLE)

    def move(self, state: State) -> Move[Any] | None:
        """The player's answer, for `Contest.combine`, or None if the bot has forfeited."""
        try:
            return self.bot.choose(Turn(self.contest, state, self.player))
        except BotFault as fault:
            self.faults.append(fault)
        if self.has_forfeited:
            self.penalty = "game"
            return None
        move, self.penalty = self.contest.substitute(state, self.player)
        return move
