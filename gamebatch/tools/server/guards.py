"""What every request and WebSocket passes first: its Host, its Origin, its rate and its visitor."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gamebatch.tools.server.limits import Allowances, Limits
from gamebatch.tools.server.visitors import Visitors, visitor_of

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def client_of(connection: HTTPConnection) -> str:
    """Whom a limit is counted against. A client can make up cookies, so on a network it is the address."""
    address = connection.client.host if connection.client else ""
    return visitor_of(connection).id if is_loopback(address) else address


class Guards:
    def __init__(
        self,
        app: ASGIApp,
        visitors: Visitors,
        limits: Limits,
        names: Collection[str] | None,
        public: str | None,
    ) -> None:
        self._app = app
        self._visitors = visitors
        self._names = names
        self._public = public
        self._allowances = Allowances(limits.requests_a_second, limits.request_burst)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        if cause := self._foreign(connection):
            return await _refuse(403, cause, scope, receive, send)
        visitor, cookie = self._visitors.identify(connection)
        scope = {**scope, "visitor": visitor}
        if not self._allowances.take(client_of(HTTPConnection(scope))):
            return await _refuse(429, "Too many requests. Wait a moment.", scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if cookie:
                    headers.append("Set-Cookie", cookie)
            await send(message)

        return await self._app(scope, receive, send_with_headers)

    def _foreign(self, connection: HTTPConnection) -> str | None:
        """Why this request is taken for another site's, if it is."""
        headers = connection.headers
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return "This server does not answer to that name. Use its printed address, or give --public-url."
        origins = (f"http://{host}", f"https://{host}", self._public)
        if headers.get("origin", f"http://{host}").lower() not in origins:
            return "Pages of other sites may not use this server."
        # Another site's image sends no Origin, and must not get a new cookie in place of a seat's.
        is_from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_from_elsewhere and headers.get("sec-fetch-dest") != "document":
            return "Pages of other sites may only link to this server."
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine. It cannot do that with an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if any(mark in host for mark in "@/\\?#"):
            return False
        if is_loopback(name) or (self._public and name == urlsplit(self._public).hostname):
            return True
        return self._names is not None and (name in self._names or _is_address(name))


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


async def _refuse(status: int, cause: str, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": 1008})
    else:
        await JSONResponse({"error": cause}, status, _HEADERS)(scope, receive, send)
