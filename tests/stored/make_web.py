"""Makes e9e179a/web.json.gz: a server's database, what its visitors saw, and how its games went on.

Only that commit may make it. Its own test helpers drive its server:

git worktree add ../release e9e179a
PYTHONPATH="$PWD/../release" python tests/stored/make_web.py
"""

import base64
import gzip
import hashlib
import json
import re
import signal
import sys
import tempfile
from pathlib import Path
from random import Random

import gamebatch
from tests.server.hosting import Server
from tests.server.matches.playing import (
    FAST,
    OPEN_TABS,
    Tab,
    any_gesture,
    arrive,
    join,
    mover_first,
)

SOURCE_DIGEST = "68d1d41405f46949"
STORED = Path(__file__).parent / "e9e179a" / "web.json.gz"
ARGUMENTS = ("--pack", "expansion", "--pack", "arcana")
# Stray Spark picks at random, and Curio Dealer asks for a choice among random cards.
COUNTS = {"Stray Spark": 8, "Curio Dealer": 6, "Sentinel": 6, "Berserker": 5}
DECK = {"hero": "Lord Royce", "cards": [{"name": name, "count": count} for name, count in COUNTS.items()]}


def seen(state):
    """What a browser shows. Cards are numbered anew each time that a game is loaded."""
    kept = {key: state[key] for key in ("version", "status", "names", "seats", "toMove")}
    kept |= {"winner": state["result"] and state["result"]["winner"], "scene": state["frame"]["scene"]}
    return json.loads(re.sub(r'"v\dc\d+"', '""', json.dumps(kept)))


def make_move(tabs, gesture):
    version = mover_first(tabs)[0].move(gesture)["version"]
    return [seen(tab.at(version)) for tab in tabs]


def play_until(tabs, is_done):
    rng, steps = Random(1), []
    while not is_done(state := mover_first(tabs)[0].state):
        gesture = any_gesture(state, rng)
        steps.append({"gesture": gesture, "seen": make_move(tabs, gesture)})
    return steps


def stored(folder):
    server = Server(folder, *ARGUMENTS, **FAST)
    visitors = [arrive(server), arrive(server)]
    decks = [each.post("/api/decks", {"name": "Sparks", "deck": DECK}).json for each in visitors]

    def open_game(name="Ana"):
        asked = {"mode": "person", "name": name, "deck": decks[0]["id"], "isListed": True}
        return visitors[0].post("/api/games", asked).json["id"]

    def begin(name="Ana"):
        game = open_game(name)
        assert join(visitors[1], game, deck=decks[1]["id"]).status == 200
        return [Tab(each, game) for each in visitors]

    games = {"choosing": begin(), "finished": begin(), "conceded": begin("Player 2")}
    games["choosing"][1].send("chat", text="good luck")
    play_until(games["choosing"], lambda state: state["version"] > 12 and state["frame"]["scene"]["choice"])
    play_until(games["finished"], lambda state: state["result"])
    play_until(games["conceded"], lambda state: state["version"] == 6)
    games["conceded"][0].send("concede")
    games["conceded"][0].until_over()
    found = {"cookies": [each.cookies for each in visitors], "decks": decks, "games": {}}
    found["open"] = open_game()
    server.process.send_signal(signal.SIGINT)
    server.process.wait()
    (file,) = server.data.iterdir()
    found["database"] = base64.b64encode(file.read_bytes()).decode()

    server.start()
    for name, (old, _) in games.items():
        tabs = [Tab(each, old.game) for each in visitors]
        game = {"id": old.game, "seen": [seen(tab.state) for tab in tabs]}
        game |= {"logs": [tab.first["log"] for tab in tabs], "chat": tabs[0].first["chat"]}
        game["steps"] = play_until(tabs, lambda state: state["result"])
        game["scenario"] = visitors[0].get(f"/games/{old.game}/scenario.json").json
        found["games"][name] = game
    server.kill()
    return found


def source_digest():
    sources = sorted(Path(gamebatch.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]


if __name__ == "__main__":
    if source_digest() != SOURCE_DIGEST:
        sys.exit(f"{gamebatch.__file__} is not from commit e9e179a; set PYTHONPATH to a checkout of it")
    with tempfile.TemporaryDirectory() as temporary, OPEN_TABS:
        content = json.dumps(stored(temporary)).encode()
    STORED.parent.mkdir(exist_ok=True)
    STORED.write_bytes(gzip.compress(content, mtime=0))
