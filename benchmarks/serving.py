"""How long a move's reply takes among many games, and in a lone one."""

import asyncio
import gc
import re
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import AsyncExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from time import perf_counter
from typing import NamedTuple

import orjson
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measure import GAMEBATCH, Figure, scaled
from gamebatch.documents.text import Json

_GAMES = 200
_MOVES_OF_EACH = 40
# A lone game moves faster, to give enough replies for a percentile.
_LONE_MOVES = 300
_LONE_PAUSE = 0.1


class _Game(NamedTuple):
    address: str
    cookies: list[str]

    def socket(self, cookie: str) -> connect:
        return connect(self.address, additional_headers={"Cookie": cookie}, proxy=None)


def serving(folder: Path) -> Iterator[Figure]:
    moves = scaled(_MOVES_OF_EACH)
    with _server(folder, 0) as port:
        lone = asyncio.run(_play_all([_new_game(port)], scaled(_LONE_MOVES), _LONE_PAUSE))
        games = [_new_game(port) for _ in range(_GAMES)]
        crowded = asyncio.run(_play_all(games, moves, 1))
    with _server(folder, port):
        kept = sum(asyncio.run(_stored_moves(game)) for game in games)
    what = f"the 99th percentile of a move's reply among {_GAMES} games, against a lone game"
    yield Figure(what, _p99_ms(crowded), _p99_ms(lone), "ms", 20)
    yield Figure("moves kept after a kill, against those sent", kept, _GAMES * moves, "moves", 1, True)


@contextmanager
def _server(folder: Path, port: int) -> Iterator[int]:
    command = [*GAMEBATCH, "serve", "--no-open", "--port", str(port), "--data", str(folder / "served")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            found = re.search(r":(\d+)/", server.stdout.readline() if server.stdout else "")
            assert found, "the server did not start"
            yield int(found[1])
        finally:
            server.kill()


def _post(port: int, path: str, body: Json) -> tuple[str, str]:
    """As a new visitor. Gives the game and their cookie."""
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", path, orjson.dumps(body))
        response = connection.getresponse()
        return orjson.loads(response.read())["id"], response.headers["Set-Cookie"].split(";")[0]


def _new_game(port: int) -> _Game:
    seats = [{"deck": "starter-1"}, {"isInvited": True}]
    game, host = _post(port, "/api/games", {"seats": seats, "isListed": True})
    _, guest = _post(port, f"/api/games/{game}/join", {"deck": "starter-2"})
    return _Game(f"ws://127.0.0.1:{port}/games/{game}/socket", [host, guest])


async def _play_all(games: list[_Game], moves: int, pause: float) -> list[float]:
    async with AsyncExitStack() as stack:
        tables = [
            [await stack.enter_async_context(game.socket(each)) for each in game.cookies] for game in games
        ]
        # A pause of this process would be counted against the server.
        gc.disable()
        stack.callback(gc.enable)
        plays = (_play(sockets, moves, pause, Random(seed)) for seed, sockets in enumerate(tables))
        return [seconds for replies in await asyncio.gather(*plays) for seconds in replies]


async def _play(sockets: list[ClientConnection], moves: int, pause: float, rng: Random) -> list[float]:
    """The seconds from sending each move until its sender has the state after it."""
    states = [await _state(socket, 0) for socket in sockets]
    start, replies = perf_counter() + pause * (1 + rng.random()), []
    for version in range(moves):
        mover = states[0]["toMove"] - 1
        message = {"type": "move", "version": version, "gesture": _gesture(states[mover], rng)}
        await asyncio.sleep(start + version * pause - perf_counter())
        sent = perf_counter()
        await sockets[mover].send(orjson.dumps(message).decode())
        states[mover] = await _state(sockets[mover], version + 1)
        replies.append(perf_counter() - sent)
        states[1 - mover] = await _state(sockets[1 - mover], version + 1)
    return replies


def _gesture(state: Json, rng: Random) -> Json:
    """Any legal one that spares the heroes, so that every game lasts."""
    gestures = [
        {"action": offer["action"], "from": offer["from"], "to": target}
        for offer in state["frame"]["offers"]
        for target in offer["legal"]
        if not target.startswith("hero")
    ]
    return rng.choice(gestures)


async def _state(socket: ClientConnection, version: int) -> Json:
    async with asyncio.timeout(60):
        while True:
            message = orjson.loads(await socket.recv())
            assert message["type"] == "state", message
            if message["version"] >= version:
                return message


async def _stored_moves(game: _Game) -> int:
    async with game.socket(game.cookies[0]) as socket:
        return int((await _state(socket, 0))["version"])


def _p99_ms(seconds: list[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=100, method="inclusive")[-1]
