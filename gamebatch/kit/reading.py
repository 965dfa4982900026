"""What a game may add to the scenario format. Most games need none of this."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, Name, Shape
from gamebatch.documents.text import JsonPath
from gamebatch.kit.actions import Action, Argument, S
from gamebatch.kit.scenarios import Setup
from gamebatch.kit.state import State

if TYPE_CHECKING:
    from gamebatch.kit.game import Game


class NoMatchError(Exception):
    """A name in a command stands for nothing, or for several things. The message says which."""


class Naming(NamedTuple):
    """How a scenario may give an argument by a name, which is looked up as the command is played."""

    # The argument's own key, or another that is written in its place.
    key: str
    # Under the argument's own key, this reads either form, and gives text for a name.
    field: Field
    # Takes the name and the state, and gives the argument's value or raises NoMatchError.
    find: Callable[[str, Any], Any]


class Reader(Generic[S, Setup]):
    """The shapes of one file, and the games that come of reading it."""

    def __init__(self, game: "Game[S, Setup]") -> None:
        self.game = game
        # The newest "formatVersion" of this game's scenarios.
        self.format_version = 1
        # The keys beside "games", and those beside a game's "actions".
        self.file_fields: Mapping[str, Field] = {}
        needs_nothing = isinstance(game.setup, Record) and not game.setup.required
        start = Field(game.setup, "How the game starts.", not needs_nothing, {} if needs_nothing else None)
        self.game_fields: Mapping[str, Field] = {"startGame": start}

    def naming(self, argument: Argument) -> Naming | None:
        return None

    def note_command(self, command: type[Action[S]], path: JsonPath, report: Report) -> None:
        """Called for each distinct command as it is read."""

    def rule_shape(self) -> Shape[str]:
        """The shape of the number in `"expect": {"rule": ...}`."""
        if not self.game.refusals:
            return TEXT
        return Name("refusal rule", [*self.game.refusals, *self.game.open_rules, State.game_over.rule])

    def check(self, fields: Fields, report: Report) -> None:
        """Report what one part of the file says wrongly about another. Unsound parts are absent."""

    def finish(self, fields: Fields, games: list[Fields]) -> tuple["Game[S, Setup]", list[Setup]]:
        """The game as this file has it, and the set-up of each of `games`, which are sound."""
        return self.game, [game["startGame"] for game in games]
