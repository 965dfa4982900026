"""Reloads, second tabs, kills, and restarts with other rules."""

import json
import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

from gamebatch.tools.server.database import FILE_NAME
from tests.server.matches.playing import (
    END_TURN,
    FAST,
    Tab,
    arrive,
    join,
    mover_first,
    new_game,
    play,
    two_players,
    two_players_with_seed,
)
from tests.support import write

PLUGIN = """
from gamebatch import plugin

@plugin.command("pray")
class Pray(plugin.Move):
    def effect(self, game):
        game.mana({})
"""
PRAY = {"action": "plugin pray", "from": "", "to": ""}


def table(state):
    """Cards are numbered anew each time that a game is loaded, and one that has just left gets no number."""
    frame = state["frame"] | {"events": [event["event"] for event in state["frame"]["events"]]}
    return re.sub(r'"v\dc\d+"', "", json.dumps([state["version"], state["seats"], frame]))


def test_a_reload_and_a_second_tab_have_the_same_seat(server):
    tabs = two_players(server)
    play(tabs, Random(1), 12)
    mover, waiter = mover_first(tabs)
    seat = str(mover.state["seats"][0])
    mover.socket.close()
    waiter.until(lambda state: not state["online"][seat])
    reloaded, second = Tab(mover.visitor, mover.game), Tab(mover.visitor, mover.game)
    waiter.until(lambda state: state["online"][seat])
    assert table(reloaded.state) == table(second.state) == table(mover.state)
    second.move()
    assert reloaded.at(13)["isMove"]
    assert waiter.at(13)["spectators"] == 0


def test_a_killed_server_keeps_every_acknowledged_move(server):
    tabs, rng = two_players_with_seed(server, 1), Random(1)
    tabs[1].send("chat", text="good luck")
    tabs[0].await_type("chat")
    for _ in range(2):
        play(tabs, rng, 9)
        log = Tab(tabs[0].visitor, tabs[0].game).first["log"]
        server.kill()
        server.start()
        resumed = [Tab(tab.visitor, tab.game) for tab in tabs]
        assert [table(tab.state) for tab in resumed] == [table(tab.state) for tab in tabs]
        assert resumed[0].first["log"] == log
        assert resumed[0].first["chat"] == [{"name": "Bo", "seat": 2, "text": "good luck"}]
        tabs = resumed
    assert tabs[0].state["version"] == 18


def test_a_bot_goes_on_after_a_kill(serve):
    server = serve(bot_pause_seconds=600)
    visitor = server.visitor()
    tab = Tab(visitor, new_game(visitor, "bot"))
    if tab.state["toMove"] == 1:
        tab.move()
    server.kill()
    server.limits = FAST
    server.start()
    assert Tab(visitor, tab.game).until(lambda state: state["toMove"] == 1)["version"] > tab.state["version"]


def test_a_game_keeps_its_packs_when_the_server_has_lost_them(serve, cli):
    pack = {"formatVersion": 1, "name": "long", "cards": [], "settings": {"heroHealth": 77}}
    write("long.json", pack)
    server = serve("--pack", "long.json", "--pack", "arcana", **FAST)
    tabs = two_players(server)
    play(tabs, Random(1), 10)
    waiting = new_game(tabs[0].visitor, "person", isListed=True)
    server.kill()
    os.remove("long.json")
    server.arguments = ["--edition", "lite"]
    server.start()

    resumed = [Tab(tab.visitor, tab.game) for tab in tabs]
    assert table(resumed[0].state) == table(tabs[0].state)
    play(resumed, Random(2), 5)
    assert "other cards" in join(arrive(server), waiting).json["error"]
    resumed[0].send("concede")
    last = resumed[0].until_over()
    Path("game.json").write_bytes(tabs[0].visitor.get(f"/games/{tabs[0].game}/scenario.json").content)
    assert 'Run this with --pack for "long".' in json.loads(Path("game.json").read_text())["comment"]
    entries = json.loads(cli("run", "game.json", "--pack", write("long.json", pack)).stdout)
    healths = [entry["output"]["health"] for entry in entries if entry["command"] == "getPlayerHero"]
    assert healths == [side["hero"]["health"] for side in last["frame"]["scene"]["players"]]
    assert max(healths) > 30


def test_a_game_that_would_play_differently_is_refused_and_kept(serve):
    write("prayer.py", PLUGIN.format(1))
    server = serve("--plugin", "prayer.py", games_of_a_visitor=1)
    visitor = server.visitor()
    game = new_game(visitor, "local")
    before = Tab(visitor, game).move(PRAY)

    def restart(mana, *arguments):
        server.kill()
        write("prayer.py", PLUGIN.format(mana))
        server.arguments = arguments
        server.start()
        return Tab(visitor, game)

    for change, cause in [
        ([1], "needs the plug-in"),
        ([20, "--plugin", "prayer.py"], "move 1 no longer does"),
    ]:
        tab = restart(*change)
        assert "cannot be opened" in tab.first["message"]
        assert tab.close_code() == 4404
        assert cause in server.log.read_text()
    # It does not use up the visitor's share.
    new_game(visitor, "local")
    assert table(restart(1, "--plugin", "prayer.py").state) == table(before)


def test_a_plug_in_that_fails_stops_its_own_game_alone(serve):
    write("prayer.py", PLUGIN.format("1 // 0"))
    visitor = serve("--plugin", "prayer.py").visitor()
    tab, other = (Tab(visitor, new_game(visitor, "local")) for _ in range(2))
    assert tab.refusal("move", version=0, gesture=PRAY) == "The server could not make that move."
    assert tab.close_code() == 1013
    assert "error in its rules" in Tab(visitor, tab.game).state["result"]["cause"]
    assert other.move()["version"] == 1


def test_a_check_that_fails_on_offering_moves_stops_the_game_too(serve):
    write("prayer.py", PLUGIN.format(1) + "\n    def checks(self, game):\n        yield 1 // 0\n")
    visitor = serve("--plugin", "prayer.py").visitor()
    game = new_game(visitor, "local")
    assert Tab(visitor, game).close_code() == 1013
    assert "error in its rules" in Tab(visitor, game).state["result"]["cause"]


def test_a_move_that_cannot_be_stored_is_never_shown(server):
    one, two = two_players(server)
    server.kill()
    with closing(sqlite3.connect(server.data / FILE_NAME)) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON moves BEGIN SELECT RAISE(FAIL, 'full'); END")
    server.start()
    mover, waiter = mover_first([Tab(tab.visitor, tab.game) for tab in (one, two)])
    mover.send("move", version=0, gesture=END_TURN)
    assert waiter.close_code() == 1013
    assert not any('"version":1' in message for message in waiter.received)
    assert table(Tab(mover.visitor, mover.game).state) == table(mover.first)
