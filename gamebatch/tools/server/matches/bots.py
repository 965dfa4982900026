"""The built-in bots. They think in other processes, and are sent nothing but their view."""

import logging
import secrets
from functools import cache
from random import Random
from typing import Any

from gamebatch.documents.text import Json, inert
from gamebatch.kit import Contest, Move, Options, State, Turn
from gamebatch.kit.game import AnyGame
from gamebatch.replay.rules import find_game
from gamebatch.tools.server.workers import JobError, Workers

_LOG = logging.getLogger(__name__)


class Bots:
    def __init__(self, options: Options, workers: Workers) -> None:
        self._options = options
        self._workers = workers
        self.names = list(_contest(options).bots())

    async def choose(self, name: str, game: AnyGame, state: State, player: int) -> Move[Any]:
        """A bot that fails or is late gets a substitute move. The state must not change meanwhile."""
        contest = game.contest()
        turn = Turn(contest, state, player)
        if turn.moves and len(turn.moves) == 1:
            return turn.moves[0]
        try:
            answer = await self._workers.run(_think, self._options, name, turn.view(), player)
        except JobError as error:
            _LOG.warning("warning: the bot %s made no move: %s", name, inert(str(error)))
            answer = None
        return turn.read(answer) or contest.substitute(state, player)[0]


@cache
def _contest(options: Options) -> Contest[Any, Any]:
    return find_game(options.rules).contest().with_options(options)


def _think(options: Options, name: str, view: Json, player: int) -> Json:
    contest = _contest(options)
    game, guessed = find_game(options.rules).sample(view, Random(secrets.randbits(64)), options)
    bot = contest.bots()[name]()
    bot.start(player, secrets.randbits(64))
    return bot.choose(Turn(game.contest(), guessed, player)).echo
