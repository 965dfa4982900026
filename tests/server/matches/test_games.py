"""Seats, moves, chat and rematches."""

import json
from pathlib import Path
from random import Random
from time import time

from tests.server.matches.playing import (
    END_TURN,
    Tab,
    arrive,
    ask_for_game,
    join,
    mover_first,
    new_game,
    play,
    two_players,
)


def listed(visitor):
    return {game["id"]: game for game in visitor.get("/api/lobby").json["games"]}


def test_a_whole_game_downloads_as_a_scenario_with_the_same_end(server, cli):
    tabs = two_players(server)
    play(tabs, Random(1), 2000)
    last, game = tabs[0].state, tabs[0].game
    download = tabs[1].visitor.get(f"/games/{game}/scenario.json")
    assert download.headers["Content-Disposition"] == f'attachment; filename="game-{game}.json"'
    Path("game.json").write_bytes(download.content)
    result = cli("run", "game.json", "--strict")
    assert (result.exit_code, result.stderr) == (0, "")
    entries = json.loads(result.stdout)
    assert [entry["gameEnded"] for entry in entries if "gameEnded" in entry] == [last["result"]["cause"]]
    assert not any("error" in entry for entry in entries)
    (table,) = (entry["output"] for entry in entries if entry.get("command") == "getCardsOnTable")
    for ran, shown in zip(table, last["frame"]["scene"]["rows"], strict=True):
        assert [(card["name"], card["health"]) for card in ran] == [(c["name"], c["health"]) for c in shown]
    assert b'"Ana","Bo"' in tabs[0].visitor.get(f"/games/{game}/replay").content
    assert tabs[0].refusal("move", version=last["version"], gesture=END_TURN) == "The game is over."


def test_the_free_seat_needs_the_invitation_and_is_taken_once(server):
    host, guest, other = arrive(server), arrive(server), arrive(server)
    game = new_game(host, "person")
    waiting = Tab(host, game)
    path, key = waiting.state["invitation"].split("?invitation=")
    assert path == f"/games/{game}"
    assert listed(host)[game]["status"] == "open"
    assert listed(other) == {}
    onlooker, invited = Tab(other, game), Tab(guest, game, f"?invitation={key}")
    assert not onlooker.state["canJoin"]
    assert invited.state["canJoin"]
    for wrong in ({}, {"invitation": ""}, {"invitation": key[:-1]}, {"invitation": "ș"}):
        assert join(other, game, **wrong).status == 403
    # The creator's own click on the link takes no second seat.
    assert join(host, game, invitation=key).status == 200
    assert listed(host)[game]["status"] == "open"

    assert join(guest, game, invitation=key).status == 200
    assert join(guest, game, invitation=key).status == 200
    assert join(other, game, invitation=key).status == 409
    assert [tab.at(0)["seats"] for tab in (waiting, invited, onlooker)] == [[1], [2], []]
    shown = listed(other)[game]
    assert abs(shown.pop("time") - time()) < 60
    assert shown == {
        **{"id": game, "mode": "person", "status": "running", "names": {"1": "Ana", "2": "Bo"}},
        **{"round": 1, "spectators": 1, "isMine": False, "seats": [], "winners": [], "obstacle": None},
        "toMove": waiting.state["toMove"],
    }
    assert key not in "".join(onlooker.received + invited.received)


def test_nobody_acts_for_anothers_seat(server):
    mover, waiter = mover_first(two_players(server))
    spectator = Tab(arrive(server), mover.game)
    assert waiter.refusal("move", version=0, gesture=END_TURN) == "It is not your turn."
    # The answer is the same whether or not the other's hand has such a card.
    for index in (0, 9):
        probe = {"action": "placeCard", "from": f"hand:{mover.state['toMove']}:{index}", "to": ""}
        assert waiter.refusal("move", version=0, gesture=probe) == "It is not your turn."
    attempts = {
        "move": {"version": 0, "gesture": END_TURN},
        "chat": {"text": "hi"},
        "concede": {},
        "rematch": {},
    }
    for kind, fields in attempts.items():
        assert spectator.refusal(kind, **fields) == "Only the players can do that."
    assert "seat" in spectator.refusal("concede", seat=1)
    fresh = Tab(mover.visitor, mover.game).state
    assert (fresh["version"], fresh["status"], fresh["chat"]) == (0, "running", [])


def test_a_doubled_or_stale_click_makes_one_move(server):
    # On one screen the second "End turn" would be legal too.
    visitor = server.visitor()
    game = new_game(visitor, "local")
    tab, second = Tab(visitor, game), Tab(visitor, game)
    starter = tab.state["toMove"]
    tab.send("move", version=0, gesture=END_TURN)
    assert "moved on" in tab.refusal("move", version=0, gesture=END_TURN)
    assert not tab.next()["isMove"]
    assert "moved on" in second.refusal("move", version=0, gesture=END_TURN)
    assert "moved on" in second.refusal("move", version=2, gesture=END_TURN)
    state = Tab(visitor, game).state
    assert state["version"] == 1
    assert {state["toMove"], starter} == {1, 2}
    assert state["frame"]["viewer"] == state["toMove"]


def test_a_refusal_gives_its_rule_to_the_mover_alone(server):
    mover, waiter = mover_first(two_players(server))
    # With 1 mana, the hero's ability is too dear, or is aimed at the wrong side in one of these rows.
    (ability,) = (offer for offer in mover.state["frame"]["offers"] if offer["from"].startswith("hero"))
    target = next(aim for aim in ability["aims"] if aim not in ability["legal"])
    mover.send("move", version=0, gesture={"action": "ability", "from": ability["from"], "to": target})
    assert mover.await_type("refused")["rule"].startswith("5.")
    assert mover.refusal("move", version=0, gesture=END_TURN | {"action": "win"}) == "There is no such move."
    mover.move()
    waiter.at(1)
    assert not any('"refused"' in message for message in waiter.received)


def test_a_rematch_needs_both_and_is_dealt_anew(server):
    one, two = two_players(server)
    assert one.refusal("rematch") == "The game is not over."
    one.send("concede")
    assert two.until_over()["result"] == {"winner": 2, "cause": "Ana conceded."}
    assert one.until_over()["frame"]["offers"] == two.state["frame"]["offers"] == []
    assert two.refusal("concede") == "The game is over."
    one.send("rematch")
    one.send("rematch")
    assert two.until(lambda state: state["rematch"]["askedBy"])["rematch"] == {"askedBy": [1], "game": None}
    two.send("rematch")
    two.send("rematch")
    again = one.until(lambda state: state["rematch"]["game"])["rematch"]["game"]
    tab = Tab(two.visitor, again)
    assert tab.state["seats"] == [2]
    assert set(listed(one.visitor)) == {one.game, again}
    tab.send("concede")
    tab.until_over()

    old, new = (one.visitor.get(f"/games/{game}/scenario.json").json for game in (one.game, again))
    starts = [scenario["games"][0]["startGame"] for scenario in (old, new)]
    assert starts[0]["shuffleSeed"] != starts[1]["shuffleSeed"]
    assert {start["startingPlayer"] for start in starts} == {1, 2}
    for side in ("playerOneDecks", "playerTwoDecks"):
        assert old[side] != new[side]
        assert sorted(map(str, old[side]["decks"][0])) == sorted(map(str, new[side]["decks"][0]))


def test_conceding_an_open_game_withdraws_it(server):
    host = server.visitor()
    game = new_game(host, "person", isListed=True)
    tab, onlooker = Tab(host, game), Tab(arrive(server), game)
    assert onlooker.refusal("concede") == "The game has not begun."
    tab.send("concede")
    assert onlooker.close_code() == 4404
    assert listed(host) == {}
    assert Tab(host, game).close_code() == 4404


def test_names_and_chat_stay_text(server):
    markup = "</script><img src=x onerror=alert(1)>"
    visitor = server.visitor()
    game = new_game(visitor, "local", name=markup, other={"name": " a\n\u202eb\x1b "})
    tab = Tab(visitor, game)
    assert tab.state["names"] == {"1": markup, "2": "a \\u202eb\\u001b"}
    tab.send("chat", text="  ")
    tab.send("chat", text=f"{markup}\n'); DROP TABLE chat; --")
    said = tab.await_type("chat")
    assert said["text"] == f"{markup} '); DROP TABLE chat; --"
    assert Tab(arrive(server), game).state["chat"] == [{key: said[key] for key in ("name", "seat", "text")}]
    tab.send("concede")
    tab.until_over()
    page = visitor.get(f"/games/{game}/replay")
    assert page.status == 200
    assert b"<img src=x" not in page.content
    assert ask_for_game(visitor, "local", name="x" * 41).json == {
        "error": "A name may have 40 characters at the most."
    }


def test_bad_messages_are_explained_and_change_nothing(server):
    visitor = server.visitor()
    tab = Tab(visitor, new_game(visitor, "local"))
    for junk in (
        "",
        "{",
        "[]",
        b"\xff",
        '{"type": "win"}',
        '{"type": "chat", "text": "\\ud800"}',
        "[" * 2000,
    ):
        tab.socket.send(junk)
        assert tab.next()["type"] == "refused"
    assert tab.refusal("move", version=0) == 'A move message needs "gesture".'
    assert "version" in tab.refusal("move", version=True, gesture=END_TURN)
    assert tab.move()["version"] == 1
    assert "is for 2 players" in visitor.post("/api/games", {"seats": [{}]}).json["error"]
    assert ask_for_game(visitor, "bot", bot="bots/mine.py").status == 400
    assert ask_for_game(visitor, "bot", deck="another's").status == 404
    assert join(visitor, "nothing").status == 404
