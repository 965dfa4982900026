"""A scenario that has been read, and the options that it is read with."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import JsonPath, plural, show
from gamebatch.kit.actions import Action, S

if TYPE_CHECKING:
    from gamebatch.kit.game import Game

# What a game reads from "startGame".
Setup = TypeVar("Setup")
# The number of the step at which a game starts, before its first command.
START = -1


class Options(NamedTuple):
    """How to read a scenario, as the flags give it."""

    edition: str | None = None
    strict: bool = False
    # None for the default.
    max_bytes: int | None = None
    # Names or paths, as --pack, --plugin and --rules give them.
    packs: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    rules: str | None = None
    # To how many places fractions are rounded before outputs are compared.
    decimals: int | None = None
    # The format version of a scenario that states none. None for the newest.
    scenario_version: int | None = None


class Script(NamedTuple, Generic[S, Setup]):
    """One game of a file."""

    setup: Setup
    actions: list[Action[S]]


class Scenario(NamedTuple, Generic[S, Setup]):
    document: Document
    # The game as this file has it, with its edition and its packs.
    rules: "Game[S, Setup]"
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
