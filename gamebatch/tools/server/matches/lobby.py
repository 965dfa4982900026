"""All the games of a server: making them, seating people, and deleting them."""

import asyncio
import logging
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import replace
from time import time

from gamebatch.documents.errors import LocatedError
from gamebatch.documents.text import Json, inert
from gamebatch.tools.server.matches.history import History
from gamebatch.tools.server.matches.room import Room, Services, may_join
from gamebatch.tools.server.matches.store import SEATS, Match, Seat
from gamebatch.tools.server.matches.watchers import NO_SUCH_GAME, Watcher
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.visitors import Visitor

_LOG = logging.getLogger(__name__)
# All that the shuffle uses of a seed, and few enough for any JSON reader.
_SEED_BITS = 48


def unplayable(match: Match, error: Exception) -> RefusedError:
    """The cause may name a file or a hidden card, so only the server's owner reads it."""
    _LOG.warning("warning: game %s cannot be opened: %s", match.id, inert(str(error)))
    cause = "It may need the plug-ins or the version of gamebatch that it began with."
    return RefusedError(409, f"This game cannot be opened. {cause} The server's log says why.")


class Lobby:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._rules, self._store, _, self._limits = services
        self.rules_key = self._store.add_rules(self._rules.description())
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

    def listing(self, visitor: str) -> list[Json]:
        """The visitor's own games first, and then the most recently played."""
        own = {match.id: match for match in self._store.of_visitor(visitor, self._limits.listed_games)}
        shown = [
            match
            for match in (own | self._matches).values()
            if match.belongs_to(visitor) or match.status == "running" or may_join(match, visitor, None)
        ]
        shown.sort(key=lambda match: (not match.belongs_to(visitor), match.status == "over", -match.touched))
        return [
            {"id": match.id, "mode": match.mode, "status": match.status, "names": match.names}
            | {
                "round": match.round,
                "spectators": len(self._spectators(match)),
                "isMine": match.belongs_to(visitor),
            }
            for match in shown
        ]

    def history(self, match: Match) -> History:
        store, name = self._store, f"game-{match.id}.json"
        return History(self._rules, name, store.rules(match.rules), store.deal(match), store.moves(match))

    def create(
        self, mode: str, visitor: str, client: str, seats: list[Seat], decks: list[Json], is_listed: bool
    ) -> Match:
        """With one seat and one deck, the game is open."""
        match = Match(_new_id(), mode, visitor, [client], self.rules_key, seats, is_listed=is_listed)
        if match.status == "open":
            match.invitation = secrets.token_urlsafe(16)
            return self._add(match, decks[0])
        return self._add(match, self._deal(decks))

    async def join(self, match: Match, seat: Seat, client: str, deck: Json, invitation: str | None) -> None:
        assert seat.visitor
        if match.seats_of(seat.visitor):
            return
        if match.status != "open":
            raise RefusedError(409, "Both seats are taken. You can watch.")
        if not may_join(match, seat.visitor, invitation):
            raise RefusedError(403, "This game needs its invitation link.")
        if match.rules != self.rules_key:
            raise RefusedError(409, "This game was opened with other cards than the server has now.")
        self._check_share(client)
        deal = self._deal([self._store.deal(match), deck])
        self._store.update(match, deal, seats=[*match.seats, seat], clients=[*match.clients, client])
        if room := self._rooms.get(match.id):
            await self._load(room)

    def concede(self, room: Room, watcher: Watcher) -> None:
        if room.match.status == "open" and room.match.belongs_to(watcher.visitor):
            self._remove([room.match])
        else:
            room.concede(watcher)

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
                Room(match, self._services).finish(None, "The game was stopped, since nobody was watching.")
            elif match.result or idle > limits.abandoned_seconds:
                del self._matches[match.id]
        long_ago = now - limits.kept_seconds
        unplayed = (match for match in self._store.without_moves(long_ago) if match.touched < long_ago)
        self._remove(self._unattended(unplayed))

    def delete(self, match: Match, visitor: Visitor) -> None:
        if not visitor.is_owner and not match.belongs_to(visitor.id):
            raise RefusedError(403, "Only its players and the server's owner can delete a game.")
        if not visitor.is_owner and not match.result and match.id not in self._unplayable:
            raise RefusedError(409, "Finish or concede the game first.")
        self._remove([match])

    def delete_old(self) -> int:
        """Gives the number of games that had rested long enough."""
        old = self._unattended(self._store.resting(time() - self._limits.kept_seconds))
        self._remove(old)
        return len(old)

    def _deal(self, decks: list[Json]) -> Json:
        return self._rules.deal(decks, secrets.randbits(_SEED_BITS), secrets.choice(SEATS))

    def _rematch(self, match: Match) -> Match:
        seats = [replace(seat, wants_rematch=False) for seat in match.seats]
        again = Match(_new_id(), match.mode, match.creator, match.clients, match.rules, seats)
        return self._add(again, self._rules.deal_again(self._store.deal(match), secrets.randbits(_SEED_BITS)))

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
        if len(self._store.unfinished_of(client) - self._unplayable) >= most:
            raise RefusedError(429, f"A player may have {most} unfinished games. Finish or concede one.")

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
                    room.begin(*await asyncio.to_thread(self.history(room.match).resume))
        except LocatedError as error:
            self._unplayable.add(room.match.id)
            raise unplayable(room.match, error) from None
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


def _new_id() -> str:
    return secrets.token_hex(8)
