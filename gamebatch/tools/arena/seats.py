"""A bot in a game: asking for its moves, and what its faults cost it."""

from gamebatch.games.gwentstone.core.commands.base import AnyMove, legal_moves
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.format.saves.writing import view
from gamebatch.tools.arena.players import Bot, BotFault

STRIKES = 3
_FORGIVABLE = ("late", "illegal")


class Seat:
    def __init__(self, bot: Bot, player: int, seed: int) -> None:
        self.bot = bot
        self.player = player
        self.faults: list[BotFault] = []
        try:
            bot.start(player, seed)
        except BotFault as fault:
            self.faults.append(fault)

    @property
    def has_forfeited(self) -> bool:
        return bool(self.faults) and (len(self.faults) >= STRIKES or self.faults[-1].cause not in _FORGIVABLE)

    def move(self, state: State) -> AnyMove | None:
        """The move to make, or None if the bot has forfeited."""
        moves = legal_moves(state)
        try:
            return self.bot.choose(lambda: view(state, self.player), moves)
        except BotFault as fault:
            self.faults.append(fault)
        if self.has_forfeited:
            return None
        return next((move for move in moves if move.command == "endPlayerTurn"), moves[0])
