"""The routes for playing and watching."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route, WebSocketRoute

from gamebatch.documents.errors import LocatedError
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.shapes import BOOLEAN, TEXT, Name
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.decks.shelf import Shelf
from gamebatch.tools.server.guards import client_of
from gamebatch.tools.server.matches.bots import Bots
from gamebatch.tools.server.matches.lobby import Lobby, unplayable
from gamebatch.tools.server.matches.room import Services
from gamebatch.tools.server.matches.rules import MatchRules
from gamebatch.tools.server.matches.sockets import Sockets
from gamebatch.tools.server.matches.store import SPECTATOR, Match, Seat, Store
from gamebatch.tools.server.matches.words import one_line
from gamebatch.tools.server.messages import (
    RefusedError,
    json_response,
    not_stored,
    read_request,
    require_owner,
)
from gamebatch.tools.server.site import Section, Site
from gamebatch.tools.server.visitors import visitor_of
from gamebatch.tools.server.workers import JobError, Workers

_PLAYER = {"name": Field(TEXT, default=""), "deck": Field(TEXT, required=True)}
_JOINING = Record(_PLAYER | {"invitation": Field(TEXT)})
_REPLAY_SECONDS = 60


class Matches:
    def __init__(self, site: Site, rules: MatchRules, shelf: Shelf, boards: BoardPages) -> None:
        self._site, self._rules, self._shelf = site, rules, shelf
        self._thinkers = Workers(site.limits.bot_processes, site.limits.bot_seconds)
        # Replays have a process of their own, so that no bot waits for one.
        self._replayer = Workers(1, _REPLAY_SECONDS)
        # The client of each replay that is being made, or is waiting to be.
        self._replaying: list[str] = []
        self._bots = Bots(site.options, self._thinkers)
        self.lobby = Lobby(Services(rules, Store(site.database), self._bots, site.limits))
        self._boards = {self.lobby.rules_key: boards}
        bot = Field(Name("bot", self._bots.names), default=self._bots.names[0])
        mode = Field(Name("mode", ("bot", "person", "local", "bots")), required=True)
        others = {"otherName": Field(TEXT, default=""), "otherDeck": Field(TEXT), "bot": bot, "otherBot": bot}
        self._new_game = Record(_PLAYER | others | {"mode": mode, "isListed": Field(BOOLEAN, default=False)})

    def section(self) -> Section:
        routes = [
            Route("/api/lobby", self._list),
            Route("/api/games", self._create, methods=["POST"]),
            Route("/api/games/old", self._delete_old, methods=["DELETE"]),
            Route("/api/games/{id}", self._delete, methods=["DELETE"]),
            Route("/api/games/{id}/join", self._join, methods=["POST"]),
            Route("/games/{id}/replay", self._replay),
            Route("/games/{id}/scenario.json", self._download),
            WebSocketRoute("/games/{id}/socket", Sockets(self.lobby, self._site.limits).serve),
        ]
        return Section(routes, self._lifespan)

    def boards_for(self, game_id: str) -> BoardPages:
        """What draws this game's cards, which may be of a variant that the server no longer has."""
        match = self.lobby.find(game_id)
        if match.status == "open":
            return self._boards[self.lobby.rules_key]
        if match.rules not in self._boards:
            try:
                game, _ = self.lobby.history(match)._replace(moves=[]).resume()
                self._boards[match.rules] = BoardPages(self._rules.table(game), self._site.skin)
            except LocatedError as error:
                raise unplayable(match, error) from None
        return self._boards[match.rules]

    @asynccontextmanager
    async def _lifespan(self) -> AsyncIterator[None]:
        with closing(self._thinkers), closing(self._replayer):
            sweeper = asyncio.create_task(self._sweep())
            yield
            sweeper.cancel()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(self._site.limits.unwatched_seconds / 2)
            try:
                self.lobby.sweep()
            except sqlite3.Error as error:
                not_stored(error)

    async def _list(self, request: Request) -> Response:
        visitor = visitor_of(request).id
        games, decks = self.lobby.listing(visitor), self._shelf.choices(visitor)
        return json_response({"games": games, "bots": self._bots.names, "decks": decks})

    async def _create(self, request: Request) -> Response:
        asked = await read_request(request, self._new_game, self._site.limits)
        visitor = visitor_of(request).id
        seats = self._seats(asked, visitor)
        wanted = [asked["deck"], asked.get("otherDeck") or asked["deck"]][: len(seats)]
        decks = [
            self._shelf.playable(visitor, deck, allow_changed=asked["mode"] != "person") for deck in wanted
        ]
        match = self.lobby.create(asked["mode"], visitor, client_of(request), seats, decks, asked["isListed"])
        return json_response({"id": match.id})

    async def _delete(self, request: Request) -> Response:
        self.lobby.delete(self.lobby.find(request.path_params["id"]), visitor_of(request))
        return json_response({"deleted": 1})

    async def _delete_old(self, request: Request) -> Response:
        require_owner(request)
        return json_response({"deleted": self.lobby.delete_old()})

    def _seats(self, asked: Fields, visitor: str) -> list[Seat]:
        if asked["mode"] == "bots":
            return [_bot(asked["bot"]), _bot(asked["otherBot"])]
        first = self._person(asked["name"], 1, visitor)
        if asked["mode"] == "local":
            return [first, self._person(asked["otherName"], 2, visitor)]
        return [first, _bot(asked["bot"])] if asked["mode"] == "bot" else [first]

    def _person(self, name: str, number: int, visitor: str) -> Seat:
        return Seat(one_line(name, self._site.limits.name_length, "A name") or f"Player {number}", visitor)

    async def _join(self, request: Request) -> Response:
        asked = await read_request(request, _JOINING, self._site.limits)
        match, visitor = self.lobby.find(request.path_params["id"]), visitor_of(request).id
        seat, deck = self._person(asked["name"], 2, visitor), self._shelf.playable(visitor, asked["deck"])
        await self.lobby.join(match, seat, client_of(request), deck, asked.get("invitation"))
        return json_response({"id": match.id})

    async def _replay(self, request: Request) -> Response:
        match, summary = self._finished(request)
        viewer = None if match.belongs_to(visitor_of(request).id) else SPECTATOR
        page = self.lobby.history(match).page
        return HTMLResponse(await self._replayed(request, match, page, summary, self._site.skin, viewer))

    async def _download(self, request: Request) -> Response:
        match, summary = self._finished(request)
        if not match.belongs_to(visitor_of(request).id):
            raise RefusedError(
                403, "A scenario holds both decks, so only the game's players may download it."
            )
        history = self.lobby.history(match)
        content = await self._replayed(request, match, history.scenario_file, summary)
        headers = {"Content-Disposition": f'attachment; filename="{history.file_name}"'}
        return Response(content, headers=headers, media_type="application/json")

    def _finished(self, request: Request) -> tuple[Match, str]:
        """The game, and a line on who played and how it ended."""
        match = self.lobby.find(request.path_params["id"])
        if not match.result:
            raise RefusedError(409, "This game is not over yet.")
        players = " against ".join(seat.name for seat in match.seats)
        return match, f"{players}. {match.result['cause']}"

    async def _replayed(
        self, request: Request, match: Match, job: Callable[..., bytes], *arguments: object
    ) -> bytes:
        client = client_of(request)
        if self._replaying.count(client) >= self._site.limits.replays_of_a_visitor:
            raise RefusedError(429, "Your other replays are still being made. Wait a moment.")
        self._replaying.append(client)
        try:
            return await self._replayer.run(job, *arguments)
        except JobError as error:
            raise unplayable(match, error) from None
        finally:
            self._replaying.remove(client)


def _bot(name: str) -> Seat:
    return Seat(f"{name.capitalize()} bot", bot=name)
