"""A game at one moment."""

import copy
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, Self

from gamebatch.documents.text import Json, joined
from gamebatch.kit.parts import missing_part, optional_part

# It has "event", "rule" and "player", and whatever else the game says of it.
Event = dict[str, Json]
# The number of the step at which a game starts, before its first command.
START = -1
# The viewer who has no seat.
SPECTATOR = 0


class Refusal(NamedTuple):
    """Why a move was refused: the rule's number, and the message that the output shows."""

    rule: str
    message: str


# Pickles name a class by its module, and this one is public.
Refusal.__module__ = "gamebatch.kit"


class Outcome(NamedTuple):
    """How a game ended. A draw has no `winner`, and nor has a win that several players share."""

    winner: int | None
    shared_by: tuple[int, ...] = ()

    @classmethod
    def shared(cls, winners: Iterable[int]) -> Self:
        """A win for each of these players. With one it is theirs alone, and with none it is a draw."""
        players = tuple(sorted(set(winners)))
        return cls(None, players) if len(players) > 1 else cls(players[0] if players else None)

    @property
    def winners(self) -> tuple[int, ...]:
        return self.shared_by if self.winner is None else (self.winner,)


class State:
    """A position, which moves change in place. Players are numbered from 1.

    Every method has a default, and a tool that needs one of the optional parts says so.
    """

    # A game may give its states slots, for speed.
    __slots__ = ()

    # What any move is refused with once there is an outcome.
    game_over: ClassVar[Refusal] = Refusal("0", "The game is over.")
    # Where events are collected, or None while nothing listens.
    events: list[Event] | None = None

    @optional_part("an outcome")
    def outcome(self) -> Outcome | None:
        """How the game has ended, or None while it goes on."""
        return None

    @optional_part("turns")
    def players_to_move(self) -> Sequence[int]:
        """Who acts next: one player, or several who move at once."""
        raise missing_part(State.players_to_move)

    def player_numbers(self) -> Sequence[int]:
        return (1, 2)

    def round_number(self) -> int | None:
        """The round under way, from 1, if the game has rounds."""
        return None

    def ending(self, outcome: Outcome) -> str:
        """The text of the output's "gameEnded" entry."""
        if outcome.shared_by:
            return f"Players {joined(outcome.shared_by)} won."
        return "The game ended in a draw." if outcome.winner is None else f"Player {outcome.winner} won."

    def copy(self) -> Self:
        """An independent game, with no listener."""
        return copy.deepcopy(self, {id(self.events): None})

    def listen(self, events: list[Event] | None) -> None:
        """Collect events in this list from now on, or stop with None."""
        self.events = events  # type: ignore[misc]

    def announce(self, event: str, rule: str, player: int | None = None, **details: Json) -> None:
        """Say what has just happened.

        A detail named `text` is how the tools word it. In a game with a view only `player` sees it, unless
        a detail named `seen_by` lists the players who do, or is None for all.
        """
        if self.events is not None:
            self.events.append({"event": event, "rule": rule, "player": player, **details})


def may_know(viewer: int | None, seen_by: Sequence[int] | None) -> bool:
    return viewer is None or seen_by is None or viewer in seen_by


def sole_mover(state: State) -> int:
    """The player to move, for a tool that needs players to take turns."""
    players = state.players_to_move()
    if len(players) != 1:
        remedy = f"State.players_to_move gave {list(players)}"
        raise missing_part("one player to move at a time", remedy)
    return players[0]
