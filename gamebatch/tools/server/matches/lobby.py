"""All the games of a server: making them, seating people, and deleting them."""

import asyncio
import logging
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from time import time
from typing import Any

from gamebatch.documents.errors import LocatedError
from gamebatch.documents.text import Json, inert
from gamebatch.kit import WebApp
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.tools.server.matches.room import Room, Services, may_join
from gamebatch.tools.server.matches.store import Match, Seat
from gamebatch.tools.server.matches.watchers import NO_SUCH_GAME, Watcher
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.visitors import Visitor

_LOG = logging.getLogger(__name__)


class Lobby:
    def __init__(self, services: Services, app: WebApp[Any]) -> None:
        self._services = services
        self._app = app
        self._rules, self._store, _, self._limits = services
        self.rules_key = self._store.add_rules(app.description() | self._rules.identity)
        self._description = cache(self._store.rules)
        # The live games. The others are read from the store when they are asked for.
        self._matches = {match.id: match for match in self._store.unfinished()}
        # One that nobody has open stays until the next sweep, so a reload is cheap.
        self._rooms: dict[str, Room] = {}
        # These cannot even be conceded, so they count against nobody.
        self._unplayable: set[str] = set()

    def find(self, game_id: str) -> Match:
        if game_id not in self._matches:
            if (match := self._store.find(game_id)) is None:
                raise RefusedError(404, "There is no such game. It may have been deleted.")
            self._matches[game_id] = match
        return self._matches[game_id]

    def obstacle(self, match: Match) -> str | None:
        """Why a game does not open, as far as is known without playing it.

        One that is over still opens under changed code, if its moves do what they did.
        """
        description = self._description(match.rules)
        return self._rules.other_game(description) or (
            None if match.result else self._rules.changed_code(description)
        )

    def require_playable(self, match: Match) -> None:
        if obstacle := self.obstacle(match):
            raise RefusedError(409, obstacle)

    def unplayable(self, match: Match, error: Exception) -> RefusedError:
        """The error may name a file or a hidden card, so only the server's owner reads it."""
        _LOG.warning("warning: game %s cannot be opened: %s", match.id, inert(str(error)))
        needs = "It may need the plug-ins or the version of gamebatch that it began with."
        cause = f"This game cannot be opened. {needs} The server's log says why."
        return RefusedError(409, self._rules.changed_code(self._description(match.rules)) or cause)

    def listing(self, visitor: str) -> list[Json]:
        """The visitor's own games first, and then the most recently played."""
        own = {match.id: match for match in self._store.of_visitor(visitor, self._limits.listed_games)}
        shown = [
            match
            for match in (own | self._matches).values()
            if match.belongs_to(visitor)
            or ((match.status == "running" or may_join(match, visitor, None)) and not self.obstacle(match))
        ]
        shown.sort(key=lambda match: (not match.belongs_to(visitor), match.status == "over", -match.touched))
        return [
            {"id": match.id, "mode": match.mode, "status": match.status, "names": match.names}
            | {
                "round": match.round,
                "spectators": len(self._spectators(match)),
                "isMine": match.belongs_to(visitor),
                "seats": match.seats_of(visitor),
                "toMove": match.to_move,
                "winners": match.winners,
                "time": match.touched,
                "obstacle": self.obstacle(match),
            }
            for match in shown
        ]

    def create(
        self, visitor: str, client: str, seats: list[Seat], decks: list[Json], is_listed: bool
    ) -> Match:
        """With a free seat, the game is open."""
        match = Match(_new_id(), _mode(seats), visitor, [client], self.rules_key, seats, is_listed=is_listed)
        if match.status == "open":
            match.invitation = secrets.token_urlsafe(16)
            return self._add(match, decks)
        with self._dealing():
            return self._add(match, self._app.deal(decks))

    async def join(self, match: Match, seat: Seat, client: str, deck: Json, invitation: str | None) -> None:
        """The newcomer takes the first free seat, and the last one begins the game."""
        assert seat.visitor
        if match.seats_of(seat.visitor):
            return
        if match.status != "open":
            raise RefusedError(409, "Every seat is taken. You can watch.")
        if not may_join(match, seat.visitor, invitation):
            raise RefusedError(403, "This game needs its invitation link.")
        self.require_playable(match)
        if match.rules != self.rules_key:
            raise RefusedError(409, "This game was opened with other cards than the server has now.")
        self._check_share(client)
        seats, decks = list(match.seats), self._store.deal(match)
        place = next(place for place, each in enumerate(seats) if each.is_free)
        seats[place], decks[place] = replace(seat, name=seat.name or f"Player {place + 1}"), deck
        with self._dealing():
            deal = decks if any(each.is_free for each in seats) else self._app.deal(decks)
        self._store.update(match, deal, seats=seats, clients=[*match.clients, client])
        if room := self._rooms.get(match.id):
            await self._load(room)
            if match.status == "open":
                room.announce()

    def concede(self, room: Room, watcher: Watcher) -> None:
        """In a game that has not begun, a guest gives up their seat, and its creator withdraws it."""
        match = room.match
        if match.status != "open" or not match.belongs_to(watcher.visitor):
            room.concede(watcher)
        elif watcher.visitor == match.creator:
            self._remove([match])
        else:
            self._store.update(
                match, seats=[Seat("") if each.visitor == watcher.visitor else each for each in match.seats]
            )
            room.announce()
        if not match.belongs_to(watcher.visitor) and watcher.client in match.clients[1:]:
            self._store.update(
                match,
                clients=[match.clients[0], *(each for each in match.clients[1:] if each != watcher.client)],
            )

    def ask_for_rematch(self, room: Room, watcher: Watcher) -> None:
        """It begins once every person in the game has asked."""
        match = room.match
        if not match.belongs_to(watcher.visitor):
            raise RefusedError(403, "Only the players can do that.")
        if match.status != "over":
            raise RefusedError(409, "The game is not over.")
        if match.rematch is None:
            seats = [
                replace(seat, wants_rematch=True) if seat.visitor == watcher.visitor else seat
                for seat in match.seats
            ]
            is_agreed = all(seat.wants_rematch or seat.bot for seat in seats)
            self._store.update(match, seats=seats, rematch=self._rematch(match).id if is_agreed else None)
        room.announce()

    async def enter(self, game_id: str, watcher: Watcher) -> Room:
        match = self.find(game_id)
        self.require_playable(match)
        room = self._rooms.get(game_id) or self._rooms.setdefault(game_id, Room(match, self._services))
        await self._load(room)
        # It may have been withdrawn meanwhile.
        self.find(game_id)
        self._check_space(match, watcher)
        room.enter(watcher)
        return room

    def sweep(self) -> None:
        self._rooms = {game_id: room for game_id, room in self._rooms.items() if room.is_attended}
        now, limits = time(), self._limits
        for match in self._unattended(self._matches.values()):
            idle = now - match.touched
            if match.mode == "bots" and not match.result and idle > limits.unwatched_seconds:
                Room(match, self._services).finish((), "The game was stopped, since nobody was watching.")
            elif match.result or idle > limits.abandoned_seconds:
                del self._matches[match.id]
        long_ago = now - limits.kept_seconds
        unplayed = (match for match in self._store.without_moves(long_ago) if match.touched < long_ago)
        self._remove(self._unattended(unplayed))

    def delete(self, match: Match, visitor: Visitor) -> None:
        if not visitor.is_owner and not match.belongs_to(visitor.id):
            raise RefusedError(403, "Only its players and the server's owner can delete a game.")
        if not visitor.is_owner and not match.result and not self._is_stuck(match):
            raise RefusedError(409, "Finish or concede the game first.")
        self._remove([match])

    def delete_old(self) -> int:
        """Gives the number of games that had rested long enough."""
        old = self._unattended(self._store.resting(time() - self._limits.kept_seconds))
        self._remove(old)
        return len(old)

    @contextmanager
    def _dealing(self) -> Iterator[None]:
        try:
            with reporting_game_errors():
                yield
        except LocatedError as error:
            _LOG.error("error: a game could not be dealt: %s", inert(str(error)))
            raise RefusedError(500, "The game could not be dealt. The server's log says why.") from None

    def _rematch(self, match: Match) -> Match:
        seats = [replace(seat, wants_rematch=False) for seat in match.seats]
        if not self._app.picks_starter:
            seats.append(seats.pop(0))
        rules = self.rules_key if self._rules.changed_code(self._description(match.rules)) else match.rules
        again = Match(_new_id(), match.mode, match.creator, match.clients, rules, seats)
        with self._dealing():
            return self._add(again, self._app.deal_again(self._store.deal(match), len(seats)))

    def _add(self, match: Match, deal: Json) -> Match:
        for client in match.clients:
            self._check_share(client)
        if len(self._store) >= self._limits.games:
            self._remove([self._least_missed()])
        self._store.add(match, deal)
        self._matches[match.id] = match
        return match

    def _check_share(self, client: str) -> None:
        most = self._limits.games_of_a_visitor
        if sum(not self._is_stuck(match) for match in self._store.unfinished_of(client)) >= most:
            raise RefusedError(429, f"A player may have {most} unfinished games. Finish or concede one.")

    def _is_stuck(self, match: Match) -> bool:
        return match.id in self._unplayable or bool(self.obstacle(match))

    def _least_missed(self) -> Match:
        """Of the games with no move, the oldest finished one, or else the oldest abandoned one."""
        spare = self._unattended(self._store.without_moves(time() - self._limits.abandoned_seconds))
        if not spare:
            raise RefusedError(503, "The server has no room for another game, until some are deleted.")
        return min(spare, key=lambda match: (not match.result, match.touched))

    def _unattended(self, matches: Iterable[Match]) -> list[Match]:
        attended = {game_id for game_id, room in self._rooms.items() if room.is_attended}
        return [match for match in matches if match.id not in attended]

    def _remove(self, matches: list[Match]) -> None:
        self._store.remove(matches)
        for match in matches:
            self._matches.pop(match.id, None)
            if room := self._rooms.pop(match.id, None):
                room.close(NO_SUCH_GAME)

    async def _load(self, room: Room) -> None:
        room.arrivals += 1
        try:
            async with room.loading:
                if room.needs_game:
                    room.begin(*await asyncio.to_thread(self._services.history(room.match).resume))
        except LocatedError as error:
            self._unplayable.add(room.match.id)
            raise self.unplayable(room.match, error) from None
        finally:
            room.arrivals -= 1

    def _check_space(self, match: Match, watcher: Watcher) -> None:
        """Spectators have limits of their own, so that they cannot keep a player out."""
        limits, clients = self._limits, [each.client for each in self._watchers()]
        if clients.count(watcher.client) >= limits.sockets_of_a_visitor:
            raise RefusedError(429, "You have too many games open. Close a tab.")
        if len(clients) >= limits.sockets:
            raise RefusedError(503, "The server has too many connections.")
        is_invited = not match.is_listed and may_join(match, watcher.visitor, watcher.invitation)
        if not match.belongs_to(watcher.visitor) and not is_invited:
            in_all = sum(len(self._spectators(room.match)) for room in self._rooms.values())
            if in_all >= limits.spectators or len(self._spectators(match)) >= limits.spectators_of_a_game:
                raise RefusedError(503, "There is no room for another spectator.")

    def _watchers(self) -> Iterator[Watcher]:
        return (watcher for room in self._rooms.values() for watcher in room.watchers)

    def _spectators(self, match: Match) -> list[Watcher]:
        room = self._rooms.get(match.id)
        return [each for each in room.watchers if not match.seats_of(each.visitor)] if room else []


def _mode(seats: list[Seat]) -> str:
    if any(seat.is_free for seat in seats):
        return "person"
    return ("bots", "bot", "local")[min(sum(not seat.bot for seat in seats), 2)]


def _new_id() -> str:
    return secrets.token_hex(8)
