"""The SQLite file under --data."""

import os
import secrets
import sqlite3
from importlib.resources import files

from gamebatch.documents.errors import file_error
from gamebatch.migrations.web_database import MIGRATIONS
from gamebatch.system.files import make_folder

FILE_NAME = "gamebatch.sqlite"
VERSION = 2
_APPLICATION_ID = int.from_bytes(b"gbat")


def open_database(folder: str) -> sqlite3.Connection:
    """A connection for the event loop alone. Write inside `with database:`, which commits."""
    make_folder(folder)
    path = os.path.join(folder, FILE_NAME)
    if not os.path.lexists(path):
        # It holds every hand and the owner's link.
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    try:
        database = sqlite3.connect(path, timeout=1, check_same_thread=False)
        try:
            _prepare(database, path)
        except BaseException:
            database.close()
            raise
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise file_error(path, "another server is using it; stop that one, or give --data") from None
        raise file_error(path, f"cannot open the database: {error}") from None
    database.row_factory = sqlite3.Row
    return database


def _prepare(database: sqlite3.Connection, path: str) -> None:
    # Games are held in memory too, so two servers must never share the file.
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    (application,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    is_new = database.execute("SELECT 1 FROM sqlite_master").fetchone() is None
    if not is_new and application != _APPLICATION_ID:
        raise file_error(path, "this is not a database of gamebatch; give another folder with --data")
    if version > VERSION:
        raise file_error(
            path, f"this is version {version}, and {VERSION} is the newest known; upgrade gamebatch"
        )
    database.execute("PRAGMA journal_mode = WAL")
    # A commit waits for the disk. macOS needs to be told twice.
    database.execute("PRAGMA synchronous = FULL")
    database.execute("PRAGMA fullfsync = ON")
    database.execute("PRAGMA foreign_keys = ON")
    if is_new:
        schema = (files(__package__) / "schema.sql").read_text("utf-8")
        marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {VERSION};"
        database.executescript(f"BEGIN; {schema} {marks} COMMIT;")
    for old in range(VERSION if is_new else version, VERSION):
        with database:
            database.execute("BEGIN")
            MIGRATIONS[old](database)
            database.execute(f"PRAGMA user_version = {old + 1}")


def stored_secret(database: sqlite3.Connection, name: str) -> str:
    """Unguessable text that stays the same for this database."""
    with database:
        database.execute("INSERT OR IGNORE INTO secrets VALUES (?, ?)", (name, secrets.token_hex(16)))
    value: str = database.execute("SELECT value FROM secrets WHERE name = ?", (name,)).fetchone()[0]
    return value
