"""The interface between a game and the tools, and what a game may add to the scenario format."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, Name, Shape
from gamebatch.documents.text import Json, JsonPath
from gamebatch.kit.actions import Action, Argument, S
from gamebatch.kit.options import Options
from gamebatch.kit.parts import missing_part, optional_part
from gamebatch.kit.rules import Rules, Setup
from gamebatch.kit.state import State

if TYPE_CHECKING:
    from random import Random

    from gamebatch.kit.contest import Contest
    from gamebatch.kit.encoding import Encoding
    from gamebatch.kit.presenting import Presenter
    from gamebatch.kit.solving import Solver
    from gamebatch.kit.testing import Tester
    from gamebatch.kit.web_app import WebApp


class Game(Rules[S, Setup]):
    """A game's rules, with how its files are read and how each tool treats it.

    It is made with no arguments, and holds nothing that changes.
    """

    def extension_files(self) -> list[str]:
        """The files that this variant of the game is made of."""
        return []

    def reader(self, document: Document | None, options: Options) -> Reader[S, Setup]:
        """How to read one file, or with None, how to describe any."""
        return Reader(self.with_options(options))

    def presenter(self) -> Presenter[S, Setup]:
        """How the game is told and drawn, for `explain`, `play` and the viewer."""
        from gamebatch.kit.presenting import Presenter

        return Presenter(self)

    def tester(self) -> Tester[S, Setup]:
        """How other engines of the game are tested: goals, blame and cuts."""
        from gamebatch.kit.testing import Tester

        return Tester(self)

    def contest(self) -> Contest[S, Setup]:
        """How bots play the game: its deals, its bots and its records."""
        from gamebatch.kit.contest import Contest

        return Contest(self)

    def web_app(self) -> WebApp[S]:
        """How `serve` presents the game, deals it and records its tests."""
        from gamebatch.kit.web_app import WebApp

        return WebApp(self)

    def win_solver(self) -> Solver[S]:
        """How `solve` searches the game."""
        from gamebatch.kit.solving import Solver

        return Solver(self)

    def encoding(self, contest: Contest[S, Setup]) -> Encoding[S]:
        """How the learning environment turns the views and moves of that contest's games into numbers."""
        from gamebatch.kit.encoding import Encoding

        return Encoding(contest)

    def other_editions(self) -> Mapping[str, str]:
        """The other editions that a failing file may have been meant for, each with how to ask for it."""
        return {}

    def other_readings(self, document: Document, options: Options) -> dict[str, Options]:
        """The options that a failing file may have been meant for, each by the hint that offers it."""
        return {
            f"under the {edition} edition: {advice}": options.with_variant(
                options.variant() | {"edition": edition}
            )
            for edition, advice in self.other_editions().items()
        }

    def remarks(self, scenario: Any, options: Options) -> list[Diagnostic]:
        """What `validate` should say of a `Scenario` that is sound."""
        return []

    def validate_other_file(self, document: Document, options: Options) -> bool:
        """Whether this is a file of the game's that is no scenario. Raises ScenarioError if it is unsound."""
        return False

    def other_file_remarks(self, document: Document, options: Options) -> list[Diagnostic]:
        """What `validate` should say of such a file that is sound."""
        return []

    @optional_part("saved states")
    def save(self, state: S) -> dict[str, Json]:
        raise missing_part(Game.save)

    @optional_part("saved states")
    def restore(self, saved: object, options: Options) -> tuple[Game[S, Setup], S]:
        """The state that `save` wrote, and the game as that state has it."""
        raise missing_part(Game.restore)

    def options_to_restore(self) -> Options:
        """The code that `restore` must be told to load, since saved data never loads any."""
        return Options()

    @optional_part("a way to turn a view into a state")
    def sample(self, view: object, rng: Random, options: Options) -> tuple[Game[S, Setup], S]:
        """A state that fits a view, and the game as that view has it."""
        raise missing_part(Game.sample)


# Whichever game, as the tools see it.
AnyGame = Game[Any, Any]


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

    def __init__(self, game: Game[S, Setup]) -> None:
        self.game = game
        # The newest "formatVersion" of this game's scenarios.
        self.format_version = 1
        # Commands that this game usually has, each with what has turned it off.
        self.commands_off: Mapping[str, str] = {}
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

    def finish(self, fields: Fields, games: list[Fields]) -> tuple[Game[S, Setup], list[Setup]]:
        """The game as this file has it, and the set-up of each of `games`, which are sound."""
        return self.game, [game["startGame"] for game in games]
