"""A game's WebSocket: what a browser may send, and how often."""

import asyncio
import sqlite3

from starlette.websockets import WebSocket

from gamebatch.documents.errors import LocatedError
from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import COUNT, TEXT, Name
from gamebatch.tools.server.boards import GESTURE
from gamebatch.tools.server.guards import client_of
from gamebatch.tools.server.limits import Allowances, Limits
from gamebatch.tools.server.matches.lobby import Lobby
from gamebatch.tools.server.matches.room import Room
from gamebatch.tools.server.matches.watchers import NO_SUCH_GAME, TRY_AGAIN, Watcher
from gamebatch.tools.server.matches.words import one_line
from gamebatch.tools.server.messages import RefusedError, not_stored, read_message
from gamebatch.tools.server.visitors import visitor_of

_NEEDED = {
    "move": ("version", "gesture"),
    "chat": ("text",),
    **dict.fromkeys(("concede", "rematch", "hurry", "ping"), ()),
}
_MESSAGE = Record(
    {
        "type": Field(Name("type", _NEEDED), required=True),
        "version": Field(COUNT),
        "gesture": Field(GESTURE),
        "text": Field(TEXT),
    },
    closed=True,
)


class Sockets:
    def __init__(self, lobby: Lobby, limits: Limits) -> None:
        self._lobby = lobby
        self._limits = limits
        self._messages = Allowances(limits.messages_a_second, limits.message_burst)
        self._chat = Allowances(limits.chat_a_second, limits.chat_burst)

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        invitation = socket.query_params.get("invitation")
        watcher = Watcher(visitor_of(socket).id, client_of(socket), invitation, self._limits.waiting_messages)
        try:
            room = await self._lobby.enter(socket.path_params["id"], watcher)
        except (RefusedError, sqlite3.Error) as failure:
            error = failure if isinstance(failure, RefusedError) else not_stored(failure)
            watcher.refuse(str(error))
            watcher.close(NO_SUCH_GAME if error.status in (404, 409) else TRY_AGAIN)
            return await watcher.deliver(socket)
        delivery = asyncio.create_task(watcher.deliver(socket))
        try:
            while (message := await socket.receive())["type"] == "websocket.receive":
                if not watcher.is_closing:
                    self._answer(room, watcher, (message.get("text") or "").encode())
                # Messages that have piled up arrive without a pause, and other games need their turn.
                await asyncio.sleep(0)
        finally:
            delivery.cancel()
            room.leave(watcher)

    def _answer(self, room: Room, watcher: Watcher, content: bytes) -> None:
        if not self._messages.take(watcher.client):
            watcher.refuse("Too many messages. Wait a moment.")
            watcher.close(TRY_AGAIN)
            return
        try:
            self._obey(room, watcher, content)
        except (RefusedError, LocatedError) as error:
            watcher.refuse(str(error))
        except sqlite3.Error as error:
            watcher.refuse(str(not_stored(error)))

    def _obey(self, room: Room, watcher: Watcher, content: bytes) -> None:
        message = read_message(content, _MESSAGE)
        kind = message["type"]
        for key in _NEEDED[kind]:
            if key not in message:
                raise RefusedError(400, f'A {kind} message needs "{key}".')
        if kind == "move":
            room.move(watcher, message["version"], message["gesture"])
        elif kind == "ping":
            # A page cannot see the protocol's own pings.
            watcher.send({"type": "pong"})
        elif kind == "concede":
            self._lobby.concede(room, watcher)
        elif kind == "hurry":
            room.hurry(watcher)
        elif kind == "rematch":
            self._lobby.ask_for_rematch(room, watcher)
        elif text := one_line(message["text"], self._limits.chat_length, "A chat message"):
            if not self._chat.take(watcher.client):
                raise RefusedError(429, "You are chatting too fast. Wait a moment.")
            room.chat(watcher, text)
