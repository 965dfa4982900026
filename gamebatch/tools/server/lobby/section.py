"""The lobby at /, and a game's page."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gamebatch.documents.text import Json
from gamebatch.system.assets import page_asset
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.pages import page
from gamebatch.tools.server.site import Section, Site
from gamebatch.tools.server.visitors import visitor_of
from gamebatch.tools.viewer.html import fill


class Welcome(Protocol):
    """How a game presents itself to a newcomer."""

    name: str
    tagline: str

    def how_to_play(self) -> dict[str, str]:
        """A few short paragraphs, by their headings."""

    def heroes(self) -> Json:
        """What `script` needs to draw each hero, by its name."""

    def script(self) -> str:
        """A module that exports `createCardPainter`, as the deck builder's does."""


def lobby_section(
    site: Site, boards: BoardPages, boards_for: Callable[[str], BoardPages], welcome: Welcome
) -> Section:
    """`boards_for` gives what draws the game with an id, or raises RefusedError."""
    values = {"welcome": welcome, "limits": site.limits}
    lobby_body = fill("server/lobby.html", **values)
    lobby_style = boards.source.style + _asset("shared.css") + _asset("lobby.css")
    lobby_modules = {"main": _asset("lobby.js"), "card-painter": welcome.script()}
    lobby_data = {"art": boards.art, "heroes": welcome.heroes()}
    game_side = fill("server/game.html", **values)
    game_style = _asset("shared.css") + _asset("game.css")
    game_script = _asset("game.js")

    async def lobby(request: Request) -> Response:
        data = lobby_data | {"isOwner": visitor_of(request).is_owner}
        return page(request, welcome.name, lobby_body, lobby_style, lobby_modules, data)

    async def game(request: Request) -> Response:
        game_id = request.path_params["id"]
        data: dict[str, Json] = {"id": game_id, "nameLength": site.limits.name_length}
        return boards_for(game_id).page(request, welcome.name, game_side, game_style, game_script, data)

    return Section([Route("/", lobby), Route("/games/{id}", game)])


_asset = partial(page_asset, __package__)
