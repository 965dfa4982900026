"""The built-in bots. They think in other processes, and learn of a game only as in a tournament."""

import logging
import secrets
from typing import Any

from gamebatch.documents.text import Json, inert
from gamebatch.kit import Bot, Contest, Move, State, Turn
from gamebatch.kit.bots import strength_of
from gamebatch.kit.game import AnyGame
from gamebatch.kit.parts import MissingPartError, has_part
from gamebatch.kit.presenting import events_for
from gamebatch.replay.loop import trace
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.tools.server.matches.history import History
from gamebatch.tools.server.workers import JobError, Workers

_LOG = logging.getLogger(__name__)


class Bots:
    def __init__(self, contest: Contest[Any, Any], workers: Workers) -> None:
        self._workers = workers
        # By name, from the weakest.
        self.strengths: dict[str, str] = {}
        for name, make in contest.bots().items():
            try:
                self.strengths[name] = strength_of(make())
            except MissingPartError as error:
                _LOG.warning("note: the bot %s cannot play: %s", name, inert(error.diagnostics[0].message))
        # The one that is offered first, and that takes over a seat. It need not be the weakest.
        self.usual = [*self.strengths][:2][-1] if self.strengths else None

    async def choose(
        self, name: str, game: AnyGame, state: State, player: int, history: History
    ) -> Move[Any]:
        """A bot that fails or is late gets a substitute move. The state must not change meanwhile."""
        contest = game.contest()
        turn = Turn(contest, state, player)
        if turn.moves and len(turn.moves) == 1:
            return turn.moves[0]
        try:
            answer = await self._workers.run(_think, history, name, player)
        except JobError as error:
            _LOG.warning("warning: the bot %s made no move: %s", name, inert(str(error)))
            answer = None
        return turn.read(answer) or contest.substitute(state, player)[0]


@reporting_game_errors()
def _think(history: History, name: str, player: int) -> Json:
    scenario = history.scenario()
    contest, presenter = scenario.rules.contest(), scenario.rules.presenter()
    bot = contest.bots()[name]()
    bot.start(player, secrets.randbits(64))
    for step in trace(scenario):
        if has_part(bot, Bot.see):
            for event in events_for(presenter, step.events, player):
                bot.see(event)
            presenter.observe(step.state)
    return bot.choose(Turn(contest, step.state, player)).echo
