"""A game drawn as things in a plane. The viewer does the drawing, the gliding and the animations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Generic, NamedTuple

from gamebatch.kit.actions import Move, S


class Thing(NamedTuple):
    """One object. It glides from where the thing with the same key was, or else from its `source`."""

    kind: str
    key: int | str
    x: float = 0
    y: float = 0
    # In degrees, clockwise.
    rotation: float = 0
    # In percent.
    scale: float = 100
    facts: Mapping[str, int | bool | str] = {}
    source: int | str | None = None


class Scene(Generic[S]):
    """Set `skin` and `kinds`, and write `things`. A `viewer` is a player, or None for everything."""

    # The default skin, as JSON text.
    skin: str
    kinds: Sequence[str]
    # What a skin can read of a thing, with its type. What a thing leaves out is 0, false or empty.
    facts: Mapping[str, type] = {}
    # The events that a skin can animate. A kind with an event's name is drawn while that event plays.
    events: Sequence[str] = ()
    # The details of an event that hold keys: of the thing it happens to, and then of its cause.
    roles: Sequence[str] = ("thing", "source")
    size: tuple[int, int] = (1000, 1000)
    # How long a move, or a stage of one, takes to play.
    milliseconds: int = 500

    def things(self, state: S, viewer: int | None) -> Iterable[Thing]:
        raise NotImplementedError

    def headline(self, state: S) -> str:
        """The line above the scene while the game goes on."""
        return ""

    def standings(self, state: S, viewer: int | None) -> Mapping[int, str]:
        """A few words about each player, shown below the scene."""
        return {}

    def stages(self, before: S, move: Move[S]) -> Iterable[S]:
        """The states that a long move passes on its way. `before` is a copy, and may be changed."""
        return ()
