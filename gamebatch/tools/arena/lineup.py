"""The running bots of a referee. No process meets a deal twice, since it could remember the cards."""

from collections.abc import Sequence
from typing import Any

from gamebatch.kit.bots import Bot
from gamebatch.kit.contest import Contest
from gamebatch.system.sandbox import Sandbox, require_sandbox
from gamebatch.tools.arena.cells import Cell, cells
from gamebatch.tools.arena.entrants import Entrant
from gamebatch.tools.arena.external import Limits

_MOST_RUNNING = 32


class Lineup:
    def __init__(
        self, entrants: Sequence[Entrant], contest: Contest[Any, Any], limits: Limits, sandbox: Sandbox | None
    ) -> None:
        self._entrants = entrants
        self._contest = contest
        self._limits = limits
        self._cells: Sequence[Cell | None] = [None] * len(entrants)
        if sandbox:
            # A cluster's worker is another machine.
            require_sandbox("tournament")
            commands = [() if each.kind == "built-in" else each.words for each in entrants]
            self._cells = cells(commands, [list(each.paths().values()) for each in entrants], sandbox)
        # By entrant and leg. The one that has waited longest is first.
        self._bots: dict[tuple[int, int], Bot[Any]] = {}

    def bots(self, seated: Sequence[int], leg: int) -> list[Bot[Any]]:
        """Each leg of a deal has processes of its own, which go on to that leg of later deals."""
        for index in seated:
            bot = self._bots.pop((index, leg), None)
            self._bots[index, leg] = bot or self._entrants[index].create(
                self._contest, self._limits, self._cells[index]
            )
        while len(self._bots) > max(_MOST_RUNNING, len(seated)):
            self._bots.pop(next(iter(self._bots))).close()
        return [self._bots[index, leg] for index in seated]

    def close(self) -> None:
        for bot in self._bots.values():
            bot.close()
