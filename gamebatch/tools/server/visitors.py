"""Who is asking. There are no accounts: a browser is known by an unguessable token in a cookie."""

import re
import secrets
import sqlite3
from hashlib import sha256
from typing import NamedTuple

from starlette.requests import HTTPConnection

from gamebatch.tools.server.database import stored_secret

_TOKEN = re.compile(r"[0-9a-f]{32}")
_COOKIE_SECONDS = 400 * 24 * 3600


class Visitor(NamedTuple):
    # A hash of the token, so that the database holds nothing that takes a seat. It is never sent to a page.
    id: str
    # Whether they may read and write the suite's files.
    is_owner: bool


class Visitors:
    def __init__(self, database: sqlite3.Connection) -> None:
        # Browsers share cookies between the ports of a host, so each database names its own.
        self._cookie = f"gamebatch-{stored_secret(database, 'cookie')[:8]}"
        self._owner_cookie = f"{self._cookie}-owner"
        self.owner_key = stored_secret(database, "owner")
        # For the browser that we open: other users of the machine can read its command line.
        self.single_use_key: str | None = secrets.token_hex(16)

    def identify(self, connection: HTTPConnection) -> tuple[Visitor, str | None]:
        """The visitor, and the Set-Cookie header that a new one needs."""
        token = connection.cookies.get(self._cookie, "")
        header = None
        if not _TOKEN.fullmatch(token):
            token = secrets.token_hex(16)
            header = _set_cookie(self._cookie, token)
        is_owner = _is_same(connection.cookies.get(self._owner_cookie, ""), self.owner_key)
        return Visitor(sha256(token.encode()).hexdigest(), is_owner), header

    def redeem(self, key: str) -> bool:
        """Whether a link with this key makes an owner."""
        if self.single_use_key and _is_same(key, self.single_use_key):
            self.single_use_key = None
            return True
        return _is_same(key, self.owner_key)

    def owner_header(self) -> str:
        return _set_cookie(self._owner_cookie, self.owner_key)


def visitor_of(connection: HTTPConnection) -> Visitor:
    visitor: Visitor = connection.scope["visitor"]
    return visitor


def _is_same(given: str, key: str) -> bool:
    return given.isascii() and secrets.compare_digest(given, key)


def _set_cookie(name: str, value: str) -> str:
    # Lax, since an invitation is a link from another site.
    return f"{name}={value}; Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
