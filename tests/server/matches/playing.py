"""Browser tabs that speak a game's protocol, and keep every message that they get."""

import json
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from random import Random
from time import monotonic, sleep

import pytest
from websockets.exceptions import ConnectionClosed

from gamebatch.tools.server.database import FILE_NAME

END_TURN = {"action": "endPlayerTurn", "from": "", "to": ""}
# Tests move far faster than people do.
FAST = {"bot_pause_seconds": 0, "messages_a_second": 10**6, "message_burst": 10**6}
OPEN_TABS = ExitStack()


class Tab:
    def __init__(self, visitor, game, query="", **options):
        self.visitor, self.game = visitor, game
        self.socket = OPEN_TABS.enter_context(
            visitor.socket(f"/games/{game}/socket{query}", close_timeout=0.1, **{"max_queue": None} | options)
        )
        self.received = []
        self.state = None
        self.first = self.next()

    def next(self):
        self.received.append(self.socket.recv(30))
        message = json.loads(self.received[-1])
        if message["type"] == "state":
            self.state = message
        return message

    def until(self, condition):
        """The first state from the present one on that meets the condition."""
        while not condition(self.state):
            self.next()
        return self.state

    def until_over(self):
        return self.until(lambda state: state["status"] == "over")

    def at(self, version):
        return self.until(lambda state: state["version"] >= version and state["frame"])

    def await_type(self, kind):
        while (message := self.next())["type"] != kind:
            pass
        return message

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def refusal(self, kind, **fields):
        self.send(kind, **fields)
        return self.await_type("refused")["message"]

    def move(self, gesture=END_TURN):
        version = self.state["version"]
        self.send("move", version=version, gesture=gesture)
        return self.at(version + 1)

    def close_code(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.await_type("nothing")
        return closed.value.rcvd and closed.value.rcvd.code


def eventually(condition):
    deadline = monotonic() + 30
    while not condition():
        assert monotonic() < deadline
        sleep(0.05)


def ask_for_game(visitor, mode, name="Ana", deck="starter-1", bot="random", other=None, **fields):
    """A game of two. `other` adds to the second seat."""
    first = {"bot": bot} if mode == "bots" else {"name": name}
    second = {"person": {"isInvited": True}, "local": {}}.get(mode, {"bot": bot}) | (other or {})
    return visitor.post("/api/games", {"seats": [seat | {"deck": deck} for seat in (first, second)]} | fields)


def new_game(visitor, mode, **fields):
    answer = ask_for_game(visitor, mode, **fields)
    assert answer.status == 200, answer.content
    return answer.json["id"]


def join(visitor, game, **fields):
    return visitor.post(f"/api/games/{game}/join", {"name": "Bo", "deck": "starter-2"} | fields)


def arrive(server):
    """A visitor who has their cookie."""
    visitor = server.visitor()
    visitor.get("/api/lobby")
    return visitor


def two_players(server):
    """The tabs of seats 1 and 2 of a game that has just begun."""
    one, two = server.visitor(), server.visitor()
    game = new_game(one, "person", isListed=True)
    assert join(two, game).status == 200
    return Tab(one, game), Tab(two, game)


@contextmanager
def stored_deal(server, game):
    """A game's deal, to change while the server is down."""
    with closing(sqlite3.connect(server.data / FILE_NAME)) as database, database:
        deal = json.loads(database.execute("SELECT deal FROM matches WHERE id = ?", [game]).fetchone()[0])
        yield deal
        database.execute("UPDATE matches SET deal = ? WHERE id = ?", [json.dumps(deal).encode(), game])


def two_players_with_seed(server, seed):
    """For a test that needs its game to last: the server's own deals are random, and some end early."""
    tabs = two_players(server)
    server.kill()
    rng = Random(seed)
    with stored_deal(server, tabs[0].game) as deal:
        for side in ("playerOneDecks", "playerTwoDecks"):
            (deck,) = deal[side]["decks"]
            deck.sort(key=json.dumps)
            rng.shuffle(deck)
        deal["games"][0]["startGame"] |= {"shuffleSeed": seed, "startingPlayer": 1}
    server.start()
    return [Tab(tab.visitor, tab.game) for tab in tabs]


def mover_first(tabs):
    return sorted(tabs, key=lambda tab: tab.state["toMove"] not in tab.state["seats"])


def any_gesture(state, rng):
    """A legal one, which goes for the hero if it can, so that games end."""
    gestures = [
        {"action": offer["action"], "from": offer["from"], "to": target}
        for offer in state["frame"]["offers"]
        for target in offer["legal"]
    ]
    at_hero = [gesture for gesture in gestures if gesture["to"].startswith("hero")]
    return rng.choice(at_hero or [gesture for gesture in gestures if gesture != END_TURN] or gestures)


def play(tabs, rng, moves):
    """Make this many moves, or fewer if the game ends. Every tab is then up to date."""
    for _ in range(moves):
        mover = mover_first(tabs)[0]
        if mover.state["result"]:
            return
        version = mover.move(any_gesture(mover.state, rng))["version"]
        for tab in tabs:
            tab.at(version)
