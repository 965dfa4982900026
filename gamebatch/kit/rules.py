"""The part of a `Game` that says how it is played. Presenters, testers and contests need only this."""

from collections.abc import Hashable, Mapping, Sequence
from copy import deepcopy
from random import Random
from typing import Any, ClassVar, Generic, Self, TypeVar

from gamebatch.documents.errors import file_error
from gamebatch.documents.records import Record
from gamebatch.documents.shapes import Shape
from gamebatch.documents.text import Json
from gamebatch.kit.actions import Action, Entry, Move, S
from gamebatch.kit.options import Options
from gamebatch.kit.parts import missing_part, optional_part
from gamebatch.kit.snapshots import snapshot
from gamebatch.kit.state import Event, Refusal

# What a game reads from "startGame".
Setup = TypeVar("Setup")
KNOWN_FAILURE = "knownFailure"
# The keys of a scenario that say how it is checked, and not how it is played.
TEST_KEYS = ("reference", KNOWN_FAILURE)


class Rules(Generic[S, Setup]):
    """A game must give `name`, `setup`, `commands` and `start`. All else has a default."""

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
        return snapshot(state)

    @optional_part("a view")
    def view(self, state: S, player: int) -> Json:
        """All that this player may know, as JSON."""
        raise missing_part(Rules.view)

    @optional_part("a way to guess what is hidden")
    def guess(self, state: S, player: int, rng: Random) -> S:
        """A copy that gives this player the same view, with all that they cannot know dealt anew."""
        raise missing_part(Rules.guess)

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
        """The variant of the game that the flags ask for."""
        if flags := options.variant_flags():
            raise file_error(flags[0], f"{self.name} has no use for this")
        return self


AnyRules = Rules[Any, Any]
