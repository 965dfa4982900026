"""The interface between a game and the tools, and what a game may add to the scenario format."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, Name, Shape
from gamebatch.documents.text import Json, JsonPath
from gamebatch.kit.actions import Action, Argument, Entry, Move, S
from gamebatch.kit.parts import missing_part, optional_part
from gamebatch.kit.scenarios import Options, Scenario, Setup
from gamebatch.kit.state import Event, Refusal, State

if TYPE_CHECKING:
    from random import Random

    from gamebatch.kit.contest import Contest
    from gamebatch.kit.presenting import Presenter
    from gamebatch.kit.testing import Tester


class Game(Generic[S, Setup]):
    """A game must give `name`, `setup`, `commands` and `start`. All else has a default.

    It is made with no arguments, and holds nothing that changes.
    """

    name: ClassVar[str]
    # The shape of "startGame".
    setup: Shape[Any] = Record({})
    commands: Mapping[str, type[Action[S]]]
    # By number. Expectations are checked against them, and suites try to reach each.
    refusals: Mapping[str, Refusal] = {}
    # How many players a game may have.
    player_counts: Sequence[int] = (2,)
    # The rules on which other engines may differ, and the case that each decides. See `open_rule`.
    open_rules: Mapping[str, str] = {}
    # Keys of a card's output that leave out whatever is 0, so that an expectation of 0 matches absence.
    sparse_keys: Sequence[str] = ()

    def start(self, setup: Setup) -> S:
        """A new game, from what the shape read."""
        raise NotImplementedError

    def begin(self, state: S) -> None:
        """Do what happens before the first command. Unlike `start`, this can announce events."""

    def new_state(self, setup: Setup, carry: Json = None, events: list[Event] | None = None) -> S:
        """A game that is ready for its first command. The events of its beginning go into `events`."""
        # A game may be played many times, and `start` is free to change or keep what it is given.
        state = self.start(deepcopy(setup))
        if carry is not None:
            self.inherit(state, carry)
        state.listen(events)
        self.begin(state)
        state.listen(None)
        return state

    def perform_all(self, state: S, actions: Sequence[Action[S]]) -> list[Entry]:
        """Carry out a script that nothing watches, and return its entries. A game may know a quicker way."""
        return [entry for action in actions if (entry := action.perform(state)) is not None]

    def legal_moves(self, state: S) -> list[Move[S]]:
        """The moves that are not refused, in the registry's order and then by their arguments."""
        if state.outcome() is not None:
            return []
        classes = (cls for cls in self.commands.values() if issubclass(cls, Move))
        legal = (move for cls in classes for move in cls.candidates(state) if move.refusal(state) is None)
        return list(dict.fromkeys(legal))

    def key(self, state: S) -> Hashable:
        """A value that is equal only for equal positions. The default holds all that the state does."""
        from gamebatch.kit.keys import key_of

        return key_of(state)

    @optional_part("a view")
    def view(self, state: S, player: int) -> Json:
        """All that this player may know, as JSON."""
        raise missing_part(Game.view)

    @optional_part("a way to guess what is hidden")
    def guess(self, state: S, player: int, rng: Random) -> S:
        """A copy that gives this player the same view, with all that they cannot know dealt anew."""
        raise missing_part(Game.guess)

    def random_setup(self, rng: Random, players: int) -> Json:
        """A "startGame" for a new game. The default draws every required key, and a seed, from its shape."""
        return self.setup.sample(rng)

    def carry(self, state: S) -> Json:
        """The little that the next game of a file inherits from this one, such as the wins."""
        return None

    def inherit(self, state: S, carry: Json) -> None:
        """Give a new game what `carry` took from the one before."""

    def catch_up(self, earlier: Json, entries: list[Entry], carry: Json) -> Json:
        """For games that were played with no carry, while those before them were still being played.

        Correct their `entries` for what those left, `earlier`, and return what all of them leave together.
        """
        if earlier is not None:
            raise missing_part("a way to play a file's games at once", "define Game.catch_up")
        return carry

    def open_rule(self, action: Action[S], state: S, earlier_games: int) -> str | None:
        """The open rule that would decide this command now, if any."""
        return None

    def with_options(self, options: Options) -> Self:
        """The game with the edition, the packs and the plug-ins that the flags ask for."""
        flags = {"--edition": options.edition, "--pack": options.packs, "--plugin": options.plugins}
        for flag, value in flags.items():
            if value:
                raise file_error(flag, f"{self.name} has no use for this")
        return self

    def extension_files(self) -> list[str]:
        """The files of the packs and plug-ins in use."""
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

    def other_editions(self) -> Mapping[str, str]:
        """The other editions that a failing file may have been meant for, each with how to ask for it."""
        return {}

    def remarks(self, scenario: Scenario[S, Setup], options: Options) -> list[Diagnostic]:
        """What `validate` should say of a scenario that is sound."""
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
