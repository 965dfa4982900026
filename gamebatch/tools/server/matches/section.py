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
from gamebatch.documents.shapes import BOOLEAN, TEXT, ListOf, Name
from gamebatch.documents.text import Json, joined
from gamebatch.kit.state import SPECTATOR
from gamebatch.tools.server.boards import BoardPages
from gamebatch.tools.server.decks.shelf import Shelf
from gamebatch.tools.server.guards import client_of
from gamebatch.tools.server.matches.bots import Bots
from gamebatch.tools.server.matches.lobby import Lobby
from gamebatch.tools.server.matches.room import CONCEDED, Services
from gamebatch.tools.server.matches.rules import MatchRules
from gamebatch.tools.server.matches.sockets import Sockets
from gamebatch.tools.server.matches.store import Match, Seat, Store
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
from gamebatch.tools.viewer.replay_page import PlayedGame

_PLAYER = {"name": Field(TEXT, default=""), "deck": Field(TEXT)}
_JOINING = Record(_PLAYER | {"invitation": Field(TEXT)})
_REPLAY_SECONDS = 60


class Matches:
    def __init__(self, site: Site, shelf: Shelf | None, boards: BoardPages) -> None:
        """Without a shelf, the game has no decks."""
        self._site, self._shelf = site, shelf
        self._thinkers = Workers(site.limits.bot_processes, site.limits.bot_seconds)
        # Replays have a process of their own, so that no bot waits for one.
        self._replayer = Workers(1, _REPLAY_SECONDS)
        # The client of each replay that is being made, or is waiting to be.
        self._replaying: list[str] = []
        self._bots = Bots(site.game.contest(), self._thinkers)
        rules = MatchRules.of(site.game, site.options)
        self._services = Services(rules, Store(site.database), self._bots, site.limits)
        self.lobby = Lobby(self._services, site.game.web_app())
        self._boards = {self.lobby.rules_key: boards}
        # A seat is for a bot, for someone who is invited, or else for someone at this screen.
        taker = {"bot": Field(Name("bot", self._bots.strengths)), "isInvited": Field(BOOLEAN, default=False)}
        seats = Field(ListOf(Record(_PLAYER | taker)), required=True)
        self._new_game = Record({"seats": seats, "isListed": Field(BOOLEAN, default=False)})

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
        self.lobby.require_playable(match)
        if match.status == "open":
            return self._boards[self.lobby.rules_key]
        if match.rules not in self._boards:
            try:
                game, _ = self._services.history(match)._replace(moves=[]).resume()
                self._boards[match.rules] = BoardPages(game.web_app(), self._site.skin)
            except LocatedError as error:
                raise self.lobby.unplayable(match, error) from None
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
        games, decks = self.lobby.listing(visitor), self._shelf.choices(visitor) if self._shelf else []
        bots = [
            {"name": name, "strength": text, "isUsual": name == self._bots.usual}
            for name, text in self._bots.strengths.items()
        ]
        return json_response({"games": games, "bots": bots, "decks": decks})

    async def _create(self, request: Request) -> Response:
        asked = await read_request(request, self._new_game, self._site.limits)
        visitor = visitor_of(request).id
        seats = self._seats(asked["seats"], visitor)
        is_private = not any(seat.is_free for seat in seats)
        decks = [
            None if seat.is_free else self._deck(each, visitor, allow_changed=is_private)
            for seat, each in zip(seats, asked["seats"], strict=True)
        ]
        match = self.lobby.create(visitor, client_of(request), seats, decks, asked["isListed"])
        return json_response({"id": match.id})

    async def _delete(self, request: Request) -> Response:
        self.lobby.delete(self.lobby.find(request.path_params["id"]), visitor_of(request))
        return json_response({"deleted": 1})

    async def _delete_old(self, request: Request) -> Response:
        require_owner(request)
        return json_response({"deleted": self.lobby.delete_old()})

    def _seats(self, asked: list[Fields], visitor: str) -> list[Seat]:
        counts = self._site.game.player_counts
        if len(asked) not in counts:
            raise RefusedError(400, f"This game is for {joined(counts, 'or')} players.")
        bots = [each.get("bot") for each in asked]
        seats = []
        for number, (each, bot) in enumerate(zip(asked, bots, strict=True), 1):
            if bot:
                suffix = f" {number}" if bots.count(bot) > 1 else ""
                seats.append(Seat(f"{bot.capitalize()} bot{suffix}", bot=bot))
            else:
                seats.append(
                    Seat("") if each["isInvited"] else Seat(self._name(each) or f"Player {number}", visitor)
                )
        return seats

    def _name(self, asked: Fields) -> str:
        return one_line(asked["name"], self._site.limits.name_length, "A name")

    def _deck(self, asked: Fields, visitor: str, allow_changed: bool = False) -> Json:
        return self._shelf and self._shelf.playable(visitor, asked.get("deck", ""), allow_changed)

    async def _join(self, request: Request) -> Response:
        asked = await read_request(request, _JOINING, self._site.limits)
        match, visitor = self.lobby.find(request.path_params["id"]), visitor_of(request).id
        seat, deck = Seat(self._name(asked), visitor), self._deck(asked, visitor)
        await self.lobby.join(match, seat, client_of(request), deck, asked.get("invitation"))
        return json_response({"id": match.id})

    async def _replay(self, request: Request) -> Response:
        match, names, result = self._finished(request)
        viewer = None if match.belongs_to(visitor_of(request).id) else SPECTATOR
        played = PlayedGame(names, result, f"/games/{match.id}", "Back to the game")
        page = self._services.history(match).page
        return HTMLResponse(await self._replayed(request, match, page, self._site.skin, viewer, played))

    async def _download(self, request: Request) -> Response:
        match, names, _ = self._finished(request)
        if not match.belongs_to(visitor_of(request).id):
            raise RefusedError(
                403, "A scenario holds every hidden card, so only the game's players may download it."
            )
        history, summary = (
            self._services.history(match),
            f"{' against '.join(names)}. {match.result and match.result['cause']}",
        )
        content = await self._replayed(request, match, history.scenario_file, summary)
        headers = {"Content-Disposition": f'attachment; filename="{history.file_name}"'}
        return Response(content, headers=headers, media_type="application/json")

    def _finished(self, request: Request) -> tuple[Match, list[str], str]:
        """The game, who played it, and how it ended."""
        match = self.lobby.find(request.path_params["id"])
        self.lobby.require_playable(match)
        if not match.result:
            raise RefusedError(409, "This game is not over yet.")
        names, cause = [seat.name for seat in match.seats], match.result["cause"]
        if not match.winners:
            return match, names, cause
        won = f"{joined(names[seat - 1] for seat in match.winners)} won."
        # The rules' own endings call the players by number.
        return match, names, f"{won} {cause}" if cause.endswith(CONCEDED) else won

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
            raise self.lobby.unplayable(match, error) from None
        finally:
            self._replaying.remove(client)
