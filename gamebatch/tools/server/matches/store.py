"""Games as the database holds them: a deal, and the moves since."""

import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from time import time
from typing import NamedTuple

import orjson

from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.text import Json


@dataclass
class Seat:
    name: str
    # A seat has a visitor or a bot, or is free.
    visitor: str | None = None
    bot: str | None = None
    wants_rematch: bool = False

    @property
    def is_free(self) -> bool:
        return not self.visitor and not self.bot


@dataclass
class Match:
    id: str
    mode: str
    creator: str
    # Whose limit of games it counts against.
    clients: list[str]
    # The key of its variant of the game.
    rules: str
    seats: list[Seat]
    invitation: str | None = None
    is_listed: bool = False
    # It has "winner" and "cause", and after a shared win "sharedBy".
    result: dict[str, Json] | None = None
    rematch: str | None = None
    # The number of moves.
    version: int = 0
    round: int | None = None
    to_move: int | None = None
    touched: float = field(default_factory=time)

    @property
    def status(self) -> str:
        if self.result:
            return "over"
        return "open" if any(seat.is_free for seat in self.seats) else "running"

    @property
    def names(self) -> dict[str, str | None]:
        return {str(number): None if seat.is_free else seat.name for number, seat in enumerate(self.seats, 1)}

    @property
    def winners(self) -> list[int]:
        result = self.result or {}
        return [result["winner"]] if result.get("winner") else result.get("sharedBy", [])

    def seat(self, number: int) -> Seat:
        return self.seats[number - 1]

    def seats_of(self, visitor: str) -> list[int]:
        return [number for number, seat in enumerate(self.seats, 1) if seat.visitor == visitor]

    def belongs_to(self, visitor: str) -> bool:
        return visitor == self.creator or bool(self.seats_of(visitor))


class StoredMove(NamedTuple):
    command: Json
    # That of the state after it.
    checksum: int


def _field(path: str) -> str:
    return f"json_extract(CAST(record AS TEXT), '$.{path}')"


_RESULT = _field("result.cause")


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        with database:
            database.execute(f"CREATE INDEX IF NOT EXISTS matches_by_result ON matches ({_RESULT})")

    def __len__(self) -> int:
        return int(self._rows("SELECT count(*) FROM matches")[0][0])

    def find(self, game_id: str) -> Match | None:
        return next(self._matches("id = ?", game_id), None)

    def unfinished(self) -> Iterator[Match]:
        return self._matches(f"{_RESULT} IS NULL")

    def unfinished_of(self, client: str) -> Iterator[Match]:
        clients = "SELECT value FROM json_each(CAST(record AS TEXT), '$.clients')"
        return self._matches(f"{_RESULT} IS NULL AND ? IN ({clients})", client)

    def of_visitor(self, visitor: str, most: int) -> Iterator[Match]:
        """The unfinished ones first, and then the newest."""
        order = f"{_RESULT} IS NULL DESC, rowid DESC"
        own = "SELECT match FROM members WHERE visitor = ?"
        return self._matches(f"id IN ({own}) ORDER BY {order} LIMIT {most}", visitor)

    def without_moves(self, before: float) -> Iterator[Match]:
        """Those that are finished or were last touched `before`."""
        is_spare = f"{_RESULT} IS NOT NULL OR {_field('touched')} < ?"
        return self._matches(f"NOT EXISTS (SELECT 1 FROM moves WHERE match = id) AND ({is_spare})", before)

    def resting(self, since: float) -> Iterator[Match]:
        return (match for match in self._matches(f"{_field('touched')} < ?", since) if match.touched < since)

    def _matches(self, condition: str, *values: object) -> Iterator[Match]:
        rows = self._rows(f"SELECT record FROM matches WHERE {condition}", *values)
        return (self._match(orjson.loads(row["record"])) for row in rows)

    def _match(self, record: dict[str, Json]) -> Match:
        match = Match(**record)
        match.seats = [Seat(**seat) for seat in record["seats"]]
        # A record of version 1 does not follow its game's moves.
        query = "SELECT number, round, made FROM moves WHERE match = ? ORDER BY number DESC LIMIT 1"
        for last in self._rows(query, match.id):
            match.version, match.round = last["number"], last["round"]
            match.touched = max(match.touched, last["made"])
        return match

    def add_rules(self, description: Json) -> str:
        content = orjson.dumps(description)
        key = sha256(content).hexdigest()
        with self._database:
            self._database.execute("DELETE FROM rules WHERE key NOT IN (SELECT rules FROM matches)")
            self._database.execute("INSERT OR IGNORE INTO rules VALUES (?, ?)", (key, content))
        return key

    def rules(self, key: str) -> Json:
        return orjson.loads(self._rows("SELECT description FROM rules WHERE key = ?", key)[0][0])

    def add(self, match: Match, deal: Json) -> None:
        """`deal` is a scenario with no actions, or while the game is open, each seat's deck."""
        values = (match.id, match.rules, orjson.dumps(match), dumps(deal))
        with self._database:
            self._database.execute("INSERT INTO matches VALUES (?, ?, ?, ?)", values)
            self._add_members(match, [match.creator, *(seat.visitor for seat in match.seats)])

    def _add_members(self, match: Match, visitors: Iterable[str | None]) -> None:
        rows = [(visitor, match.id) for visitor in visitors if visitor]
        self._database.executemany("INSERT OR IGNORE INTO members VALUES (?, ?)", rows)

    def update(self, match: Match, deal: Json = None, **changes: Json) -> None:
        """Store these changes of its fields, and only then make them."""
        changes["touched"] = time()
        values = (orjson.dumps(vars(match) | changes), deal and dumps(deal), match.id)
        with self._database:
            self._database.execute(
                "UPDATE matches SET record = ?, deal = coalesce(?, deal) WHERE id = ?", values
            )
            self._add_members(match, (seat.visitor for seat in changes.get("seats", ())))
        vars(match).update(changes)

    def remove(self, matches: list[Match]) -> None:
        with self._database:
            self._database.executemany("DELETE FROM matches WHERE id = ?", [(each.id,) for each in matches])

    def deal(self, match: Match) -> Json:
        return loads(self._rows("SELECT deal FROM matches WHERE id = ?", match.id)[0][0])

    def add_move(self, match: Match, move: StoredMove, round_number: int | None, to_move: int | None) -> None:
        number, now = match.version + 1, time()
        changes = {"version": number, "round": round_number, "to_move": to_move, "touched": now}
        values = (match.id, number, dumps(move.command), move.checksum, round_number, now)
        with self._database:
            self._database.execute("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?)", values)
            record = orjson.dumps(vars(match) | changes)
            self._database.execute("UPDATE matches SET record = ? WHERE id = ?", (record, match.id))
        vars(match).update(changes)

    def moves(self, match: Match) -> list[StoredMove]:
        rows = self._rows("SELECT command, checksum FROM moves WHERE match = ? ORDER BY number", match.id)
        return [StoredMove(loads(command), checksum) for command, checksum in rows]

    def add_chat(self, match: Match, seat: int, text: str, kept: int) -> None:
        newest = "SELECT id FROM chat WHERE match = ?1 ORDER BY id DESC LIMIT ?2"
        with self._database:
            self._database.execute("INSERT INTO chat VALUES (NULL, ?, ?, ?)", (match.id, seat, text))
            self._database.execute(
                f"DELETE FROM chat WHERE match = ?1 AND id NOT IN ({newest})", (match.id, kept)
            )

    def chat(self, match: Match) -> list[Json]:
        rows = self._rows("SELECT seat, text FROM chat WHERE match = ? ORDER BY id", match.id)
        return [{"name": match.seat(seat).name, "seat": seat, "text": text} for seat, text in rows]

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        return self._database.execute(query, values).fetchall()
