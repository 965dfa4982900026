"""A scenario that has been read."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import JsonPath, plural, show
from gamebatch.kit.actions import Action, S
from gamebatch.kit.game import Game
from gamebatch.kit.rules import Setup
from gamebatch.kit.state import START


class Script(NamedTuple, Generic[S, Setup]):
    """One game of a file."""

    setup: Setup
    actions: list[Action[S]]


class Scenario(NamedTuple, Generic[S, Setup]):
    document: Document
    # The game as this file has it.
    rules: Game[S, Setup]
    # Those of a large file are read when they are needed.
    games: Sequence[Script[S, Setup]]
    warnings: list[Diagnostic]
    needs_reference: bool = True
    # False while a command names a card or has an expectation, which only playing can settle.
    is_settled: bool = True
    # Once it is settled: how many commands have an `expect`, and how those fail.
    expectations: int = 0
    failures: tuple[Diagnostic, ...] = ()

    def failures_of(self, game: int, step: int) -> list[str]:
        path = step_path(game, step)
        return [failure.message for failure in self.failures if (failure.path or ())[: len(path)] == path]

    def game(self, index: int) -> Script[S, Setup]:
        if type(index) is not int or not 0 <= index < len(self.games):
            games = plural(len(self.games), "game")
            cause = f"there is no game {show(index)}: the file has {games}, counted from 0"
            raise file_error(self.document.name, cause)
        return self.games[index]


# A scenario of whichever game, as the tools see it.
AnyScenario = Scenario[Any, Any]


def step_path(game: int, step: int) -> JsonPath:
    return ("games", game, "startGame") if step == START else ("games", game, "actions", step)
