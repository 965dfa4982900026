"""A game's own board in the viewer."""

from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple

from gamebatch.documents.text import Json
from gamebatch.kit.actions import Move, S

# Takes a kind and a name, which may be empty. Gives what the page's `drawLook` draws.
LookOf = Callable[[str, str], Json]


class BoardSource(NamedTuple):
    """The board's part of the page. tools/viewer/page/plain.js shows what the script must export."""

    markup: str
    style: str
    script: str


class SkinTerms(NamedTuple):
    """What a skin may say of a game."""

    # The default skin, as JSON text.
    default: str
    # What messages call a thing that is drawn.
    noun: str
    # Each kind that is drawn, with the kinds whose looks it builds on.
    kinds: Mapping[str, tuple[str, ...]]
    # What expressions can read, with its type. A `dict` holds numbers, and is read as FACT.KEY.
    facts: Mapping[str, type]
    # Names that the board uses, and that a calculation cannot take.
    reserved: tuple[str, ...]
    events: tuple[str, ...]
    # The details of an event that an animation can act on. The first is the default.
    roles: tuple[str, ...]
    # The keys that a `dict` fact can have, where they are known. Reading any other gets a warning.
    table_keys: Mapping[str, tuple[str, ...]] | None = None


class Board(Generic[S]):
    """Records the states of one page, and brings the script that draws them."""

    def source(self) -> BoardSource:
        raise NotImplementedError

    def keep_to(self, player: int) -> bool:
        """Record from now on only what this player may know. False if the board cannot."""
        return False

    def start_game(self) -> None:
        """Called before the first scene of each game."""

    def moved(self, move: Move[S]) -> None:
        """Called with each accepted move, before the scene that it leads to."""

    def scene(self, state: S) -> Json:
        """What the script needs to draw this state. Called at the start, and after each accepted move."""
        raise NotImplementedError

    def skin_terms(self) -> SkinTerms | None:
        """None if the board takes no skin."""
        return None

    def named_kinds(self) -> Mapping[str, str]:
        """The kind of each thing that a skin can name."""
        return {}

    def artwork(self, look_of: LookOf) -> Json:
        """What the script needs from the skin. Called after the last scene, if the board takes a skin."""
        return None
