"""A server's database from release e9e179a opens whole, and its games go on as they did."""

import base64
import gzip
import json

import pytest

from gamebatch.tools.server.database import FILE_NAME
from tests.release.comparing import assert_keeps
from tests.server.hosting import Server
from tests.server.matches.playing import FAST, OPEN_TABS, Tab, join, mover_first, new_game
from tests.stored.make_web import ARGUMENTS, STORED, make_move, seen
from tests.support import write

WEB = json.loads(gzip.decompress(STORED.read_bytes()))


@pytest.fixture
def visitors(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / FILE_NAME).write_bytes(base64.b64decode(WEB["database"]))
    server = Server(tmp_path, *ARGUMENTS, **FAST)
    visitors = [server.visitor() for _ in WEB["cookies"]]
    for visitor, cookies in zip(visitors, WEB["cookies"], strict=True):
        visitor.cookies |= cookies
    with OPEN_TABS:
        yield visitors
    server.kill()
    assert "Traceback" not in server.log.read_text()


@pytest.mark.parametrize("name", WEB["games"])
def test_a_stored_game_goes_on_as_it_did(visitors, cli, name):
    stored = WEB["games"][name]
    tabs = [Tab(visitor, stored["id"]) for visitor in visitors]
    assert bool(mover_first(tabs)[0].state["frame"]["scene"]["choice"]) == (name == "choosing")
    assert_keeps(stored["seen"], [seen(tab.state) for tab in tabs])
    # A log has since lost its bookkeeping.
    for tab, log in zip(tabs, stored["logs"], strict=True):
        plays = [line for line in log if " places " in line or " draws " in line]
        assert plays
        assert [line for line in tab.first["log"] if " places " in line or " draws " in line][
            -len(plays) :
        ] == plays
    assert tabs[0].first["chat"] == stored["chat"]
    for step in stored["steps"]:
        assert_keeps(step["seen"], make_move(tabs, step["gesture"]))
    scenario = visitors[0].get(f"/games/{stored['id']}/scenario.json").json
    assert scenario == stored["scenario"]
    assert cli("run", write("game.json", scenario)).exit_code == 0
    assert visitors[1].get(f"/games/{stored['id']}/replay").status == 200


def test_the_lobby_has_every_game_and_the_open_one_can_be_joined(visitors):
    listed = {game["id"]: game["status"] for game in visitors[0].get("/api/lobby").json["games"]}
    statuses = {game["id"]: game["seen"][0]["status"] for game in WEB["games"].values()}
    assert listed == statuses | {WEB["open"]: "open"}
    assert join(visitors[1], WEB["open"]).status == 200
    mover, _ = mover_first([Tab(visitor, WEB["open"]) for visitor in visitors])
    assert mover.move()["version"] == 1


def test_a_stored_deck_can_be_played_and_changed(visitors):
    visitor, deck = visitors[0], WEB["decks"][0]
    path = f"/api/decks/{deck['id']}"
    assert visitor.get(path).json == deck
    assert visitors[1].get(path).status == 404
    assert Tab(visitor, new_game(visitor, "local", deck=deck["id"])).move()["version"] == 1
    renamed = visitor.request("PUT", path, {"name": "New", "deck": deck["deck"], "revision": 1})
    assert renamed.json == deck | {"name": "New", "revision": 2}
