"""The web app's database, from one version to the next."""

import sqlite3

import orjson


def _from_version_1(database: sqlite3.Connection) -> None:
    """A game may have any number of seats, so an open game lists its free one, and a deck for each."""
    database.execute(
        "CREATE TABLE members (visitor TEXT, match TEXT REFERENCES matches ON DELETE CASCADE, "
        "PRIMARY KEY (match, visitor)) WITHOUT ROWID"
    )
    database.execute("CREATE INDEX members_by_visitor ON members (visitor)")
    for name in ("creator", "guest"):
        database.execute(f"DROP INDEX IF EXISTS matches_by_{name}")
    for game_id, written in database.execute("SELECT id, record FROM matches").fetchall():
        record = orjson.loads(written)
        visitors = {record["creator"], *(seat["visitor"] for seat in record["seats"])} - {None}
        database.executemany("INSERT INTO members VALUES (?, ?)", [(each, game_id) for each in visitors])
        if len(record["seats"]) == 1:
            (deck,) = database.execute("SELECT deal FROM matches WHERE id = ?", (game_id,)).fetchone()
            record["seats"].append({"name": ""})
            values = orjson.dumps(record), orjson.dumps([orjson.loads(deck), None]), game_id
            database.execute("UPDATE matches SET record = ?, deal = ? WHERE id = ?", values)


MIGRATIONS = {1: _from_version_1}
