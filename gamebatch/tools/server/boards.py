"""A board on which moves are made: what a game must supply, and the page around it."""

from typing import Any, Protocol

from starlette.requests import Request
from starlette.responses import HTMLResponse

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import TEXT
from gamebatch.documents.text import Json
from gamebatch.kit import BoardSource, LookOf, Move, Refusal, SkinTerms, State
from gamebatch.tools.server.pages import asset, page
from gamebatch.tools.viewer.skin import Skin

# What the board's script gives to `onGesture`.
GESTURE = Record({key: Field(TEXT, required=True) for key in ("action", "from", "to")})


class LiveGame(Protocol):
    """A viewer is a player's number, 0 for a spectator, or None for one who may see everything."""

    @property
    def state(self) -> State: ...

    def move_for(self, action: str, source: str, target: str) -> Move[Any] | None:
        """The move, legal or not, that a gesture of the player to move stands for."""

    def play(self, move: Move[Any]) -> Refusal | None: ...

    def frame(self, viewer: int | None, with_offers: bool = True) -> Json:
        """What the board's script shows. It holds only what the viewer may know."""

    def log(self, viewer: int | None) -> list[str]: ...


class LiveTable(Protocol):
    def source(self) -> BoardSource:
        """Its script exports `createLiveBoard`, and for the recorder `ART`, `onBoard` and `spotOf`."""

    def skin_terms(self) -> SkinTerms: ...

    def artwork(self, look_of: LookOf) -> Json: ...

    def follow(self, setup: Any) -> LiveGame:
        """A new game from one of the game's set-ups."""


class BoardPages:
    """Makes the pages that draw cards. The skin is checked at once, and raises ScenarioError."""

    def __init__(self, table: LiveTable, skin: Skin) -> None:
        self.table = table
        looks = skin.looks(table.skin_terms())
        assert looks is not None
        self.art = {"artwork": table.artwork(looks.look), "animations": looks.animations}
        self.source = table.source()

    def page(
        self, request: Request, title: str, beside: str, style: str, script: str, data: dict[str, Json]
    ) -> HTMLResponse:
        """The board, with the HTML of `beside` at its side. The script imports from "board"."""
        body = f'{self.source.markup}<aside id="side">{beside}</aside>'
        style = self.source.style + asset("table.css") + style
        modules = {"main": script, "board": self.source.script}
        return page(request, title, body, style, modules, data | {"art": self.art})
