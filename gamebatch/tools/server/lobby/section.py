"""The lobby at /, and a game's page."""

from collections.abc import Callable
from functools import partial

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gamebatch.documents.text import Json
from gamebatch.kit import Game
from gamebatch.kit.parts import has_part
from gamebatch.system.assets import page_asset
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.decks.shelf import DeckBuilder
from gamebatch.tools.server.pages import page
from gamebatch.tools.server.site import Section, Site
from gamebatch.tools.server.visitors import visitor_of
from gamebatch.tools.viewer.html import fill


def lobby_section(
    site: Site, boards: BoardPages, boards_for: Callable[[str], BoardPages], builder: DeckBuilder | None
) -> Section:
    """`boards_for` gives what draws the game with an id, or raises RefusedError."""
    name, counts = site.game.name, list(site.game.player_counts)
    values = {"name": name, "app": site.game.web_app(), "limits": site.limits, "has_decks": bool(builder)}
    about = {"game": name, "hasDecks": bool(builder), "nameLength": site.limits.name_length}
    lobby_body = fill("server/lobby.html", counts=counts, **values)
    lobby_style = boards.source.style + _asset("shared.css") + _asset("lobby.css")
    lobby_modules = {
        "main": _asset("lobby.js"),
        "card-painter": builder.script() if builder else _asset("cards.js"),
    }
    portraits = (
        builder.heroes() if builder else {card["name"]: card for card in site.game.presenter().cards()}
    )
    game_side = fill("server/game.html", **values)
    game_style = _asset("shared.css") + _asset("game.css")

    async def lobby(request: Request) -> Response:
        data = about | {"art": boards.art, "portraits": portraits, "isOwner": visitor_of(request).is_owner}
        return page(request, name, lobby_body, lobby_style, lobby_modules, data)

    async def game(request: Request) -> Response:
        game_id = request.path_params["id"]
        data: dict[str, Json] = about | {"id": game_id, "hasSecrets": has_part(site.game, Game.view)}
        return boards_for(game_id).page(
            request, name, game_side, game_style, {"main": _asset("game.js")}, data
        )

    return Section([Route("/", lobby), Route("/games/{id}", game)])


_asset = partial(page_asset, __package__)
