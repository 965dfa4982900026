"""One browser's socket. Sending to it never waits, so one that stalls holds up nobody."""

import asyncio
from contextlib import suppress

import orjson
from starlette.websockets import WebSocket, WebSocketDisconnect

from gamebatch.documents.text import Json

NO_SUCH_GAME = 4404
TRY_AGAIN = 1013


class Watcher:
    def __init__(self, visitor: str, client: str, invitation: str | None, most_waiting: int) -> None:
        self.visitor = visitor
        self.client = client
        self.invitation = invitation
        # Whose log it was last sent.
        self.viewer: int | None = None
        self._most_waiting = most_waiting
        # Messages, and last of all a code to close with.
        self._outbox: asyncio.Queue[str | int] = asyncio.Queue()
        self.is_closing = False

    def send(self, message: Json) -> None:
        if self._outbox.qsize() >= self._most_waiting:
            # When it connects again, one state brings it up to date.
            while not self._outbox.empty():
                self._outbox.get_nowait()
            self.close(TRY_AGAIN)
        elif not self.is_closing:
            self._outbox.put_nowait(orjson.dumps(message).decode())

    def refuse(self, message: str, rule: str | None = None) -> None:
        self.send({"type": "refused", "message": message, "rule": rule})

    def close(self, code: int) -> None:
        """After what has been sent so far."""
        self.is_closing = True
        self._outbox.put_nowait(code)

    async def deliver(self, socket: WebSocket) -> None:
        """Returns once the socket is closed."""
        # Servers differ in what they raise for a socket that has just gone.
        with suppress(WebSocketDisconnect, RuntimeError, OSError):
            while isinstance(message := await self._outbox.get(), str):
                await socket.send_text(message)
            await socket.close(message)
