"""On a network, limits count by address. The server stays on loopback, and is told who seems to call."""

import sys

import pytest

from tests.server.hosting import Server
from tests.server.matches.playing import Tab, ask_for_game, new_game

_ADDRESS_FROM_A_COOKIE = """
from starlette.requests import HTTPConnection
from gamebatch.tools.server.guards import Guards

async def with_address(self, scope, receive, send, guard=Guards.__call__):
    if scope["type"] != "lifespan":
        scope = {**scope, "client": (HTTPConnection(scope).cookies["address"], 1)}
    await guard(self, scope, receive, send)

Guards.__call__ = with_address
"""
# The first two are reserved for examples. Nothing connects to them.
ONE, OTHER, LOOPBACK = "192.0.2.1", "192.0.2.2", "127.0.0.1"


@pytest.fixture(autouse=True)
def _pretend_addresses(monkeypatch):
    program = Server._program
    monkeypatch.setattr(
        Server, "_program", lambda self: [sys.executable, "-c", _ADDRESS_FROM_A_COOKIE + program(self)[-1]]
    )


def browser_at(server, address):
    visitor = server.visitor()
    visitor.cookies["address"] = address
    return visitor


def test_new_cookies_bring_no_more_requests(serve):
    server = serve(request_burst=2, requests_a_second=0)
    addresses = [ONE, ONE, ONE, OTHER, LOOPBACK, LOOPBACK, LOOPBACK]
    statuses = [browser_at(server, address).get("/api/decks").status for address in addresses]
    assert statuses == [200, 200, 429, 200, 200, 200, 200]


def test_new_cookies_bring_no_more_games_sockets_or_chat(serve):
    server = serve(games_of_a_visitor=2, sockets_of_a_visitor=2, chat_burst=1, chat_a_second=0)
    visitors = [browser_at(server, address) for address in (ONE, ONE, OTHER)]
    first, second, elsewhere = (Tab(each, new_game(each, "local")) for each in visitors)
    assert ask_for_game(browser_at(server, ONE), "local").status == 429
    assert ask_for_game(browser_at(server, OTHER), "local").status == 200

    assert Tab(browser_at(server, ONE), first.game).first["type"] == "refused"
    assert Tab(browser_at(server, OTHER), first.game).first["type"] == "state"

    for tab in (first, elsewhere):
        tab.send("chat", text="hello")
        while (answer := tab.next())["type"] == "state":
            pass
        assert answer["type"] == "chat"
    assert "too fast" in second.refusal("chat", text="hello")
