"""Games of the kit over the server's protocol: more seats, secrets, and code that changes."""

import json
from pathlib import Path
from random import Random

import pytest

from gamebatch.kit import Chance
from tests.games.examples import FLOES, HARBOUR, edited
from tests.server.matches.playing import FAST, Tab, arrive, join, stored_deal
from tests.support import write

SEED = next(seed for seed in range(99) if Chance(seed).shuffled(range(16))[-1] == 0)
ME, INVITED, BOT = {"name": "Ana"}, {"isInvited": True}, {"bot": "random"}


@pytest.fixture
def server(serve):
    return serve("--rules", write("harbour.py", HARBOUR.read_text("utf-8")), **FAST)


def start(visitor, *seats):
    return visitor.post("/api/games", {"seats": seats, "isListed": True}).json["id"]


def gestures(tab, command=None):
    offers = tab.state["frame"]["offers"]
    return [
        {"action": offer["command"], "from": move["id"], "to": ""}
        for offer in offers
        for move in offer["moves"]
        if command in (None, offer["command"])
    ]


def three_people(server):
    visitors = [arrive(server) for _ in range(3)]
    game = start(visitors[0], ME, INVITED, INVITED)
    for visitor, name in zip(visitors[1:], ("Bo", "Cy"), strict=True):
        assert join(visitor, game, name=name).status == 200
    return [Tab(visitor, game) for visitor in visitors]


def test_people_and_a_bot_play_a_whole_game_that_downloads_and_replays(server, cli):
    host, guest, third = (arrive(server) for _ in range(3))
    game = start(host, INVITED, BOT, ME, INVITED)
    waiting = Tab(host, game)
    join(guest, game)
    assert waiting.until(lambda state: state["names"]["1"])["status"] == "open"
    join(third, game, name="Cy")
    assert join(arrive(server), game).status == 409
    tabs, rng = [waiting, Tab(guest, game), Tab(third, game)], Random(1)
    assert waiting.at(0)["names"] == {"1": "Bo", "2": "Random bot", "3": "Ana", "4": "Cy"}
    # Four players leave 12 cards to draw.
    for version in range(12):
        if version % 4 != 1:
            mover = next(tab for tab in tabs if tab.at(version)["seats"] == [version % 4 + 1])
            mover.move(rng.choice(gestures(mover)))
    last = waiting.until_over()
    Path("game.json").write_bytes(third.get(f"/games/{game}/scenario.json").content)
    assert json.loads(cli("run", "game.json", "--rules", HARBOUR).stdout) == [
        {"gameEnded": last["result"]["cause"]}
    ]
    assert (
        guest.get(f"/games/{game}/replay").status == arrive(server).get(f"/games/{game}/replay").status == 200
    )
    (listed,) = third.get("/api/lobby").json["games"]
    assert listed["winners"] == last["winners"] != []
    for tab in tabs:
        tab.until_over()
        tab.send("rematch")
    again = waiting.until(lambda state: state["rematch"]["game"])["rematch"]["game"]
    assert list(Tab(host, again).state["names"].values()) == ["Random bot", "Ana", "Cy", "Bo"]


def test_games_that_differ_only_in_a_hidden_hand_send_the_others_the_same_bytes(server):
    def sent(hidden):
        tabs = three_people(server)
        server.kill()
        with stored_deal(server, tabs[0].game) as deal:
            # With this seed, player 1 is dealt the deck's card 0.
            deal["games"][0]["startGame"] |= {"seed": SEED, "deck": [hidden] + ["Tea"] * 15}
        server.start()
        tabs = [Tab(visitor, tabs[0].game) for visitor in (*(tab.visitor for tab in tabs), arrive(server))]
        assert hidden in tabs[0].state["frame"]["scene"]["position"]["hand"]
        (dumps,) = (offer for offer in tabs[0].state["frame"]["offers"] if offer["command"] == "dump")
        (move,) = (move for move in dumps["moves"] if move["values"] == [hidden])
        tabs[0].move({"action": "dump", "from": move["id"], "to": ""})
        for tab in tabs:
            tab.at(1)
        return [tab.received for tab in tabs]

    one, other = sent("Silk"), sent("Spy")
    assert one[0] != other[0]
    assert one[1:] == other[1:]
    assert "Tea" not in "".join(one[3])


def test_a_deal_has_a_seed_that_is_too_long_to_search_for(server):
    games = [start(arrive(server), ME, BOT) for _ in range(3)]
    server.kill()
    seeds = []
    for game in games:
        with stored_deal(server, game) as deal:
            seeds.append(deal["games"][0]["startGame"]["seed"])
    assert max(seeds) > 2**40


def test_a_shared_screen_shows_no_hand_while_a_bot_moves(server):
    visitor = arrive(server)
    tab = Tab(visitor, start(visitor, ME, BOT, {}))
    assert tab.move(gestures(tab)[0])["frame"]["viewer"] == 0
    assert tab.at(2)["frame"]["viewer"] == 3


def test_a_bot_takes_over_from_one_of_three_who_concedes(server):
    one, two, three = three_people(server)
    one.send("concede")
    assert two.at(1)["names"]["1"] == "Bot for Ana"
    assert one.at(1)["seats"] == []
    assert "hand" not in one.state["frame"]["scene"]["position"]
    two.send("concede")
    three.at(2)
    three.send("concede")
    assert three.until_over()["result"] == {"winner": None, "cause": "Cy conceded."}


def test_a_guest_who_leaves_an_open_game_frees_only_their_seat(server):
    host, guest = arrive(server), arrive(server)
    game = start(host, ME, INVITED, INVITED)
    join(guest, game)
    tab = Tab(guest, game)
    tab.send("concede")
    assert tab.until(lambda state: not state["seats"])["names"] == {"1": "Ana", "2": None, "3": None}


def test_a_game_whose_code_has_changed_is_kept_and_says_why(server):
    visitor = arrive(server)
    running, finished = (Tab(visitor, start(visitor, ME, {})) for _ in range(2))
    for tab in (running, finished):
        tab.move(gestures(tab, "dump")[0])
    finished.send("concede")
    finished.until_over()

    def restart(source):
        server.kill()
        write("harbour.py", source)
        server.start()
        return [Tab(visitor, tab.game).first for tab in (running, finished)]

    changed = "The code of Harbour has changed since this game began. The game is kept"
    first, second = restart(edited(HARBOUR, "own.coins += 7", "own.coins += 8"))
    assert first["message"].startswith(changed)
    assert changed in visitor.get(f"/games/{running.game}").json["error"]
    assert [bool(game["obstacle"]) for game in visitor.get("/api/lobby").json["games"]] == [True, False]
    # A game that is over needs only to go the same way.
    assert second["status"] == "over"
    assert restart(edited(HARBOUR, "].coins += 1", "].coins += 2"))[1]["message"].startswith(changed)
    assert (
        "This is a game of Harbour, and the server now runs Floes."
        in restart(FLOES.read_text())[0]["message"]
    )
    assert [state["version"] for state in restart(HARBOUR.read_text("utf-8"))] == [1, 1]


def test_editing_the_file_does_not_disturb_a_running_server(server):
    write("harbour.py", "half written (")
    visitor = arrive(server)
    assert Tab(visitor, start(visitor, BOT, {"bot": "search"})).at(2)
    assert "warning" not in server.log.read_text()


def test_an_error_in_the_rules_stops_its_game_and_is_logged_at_its_line(serve):
    server = serve("--rules", write("game.py", edited(FLOES, "bay.torches[bay.turn] -= 1", "1 / 0")), **FAST)
    visitor = arrive(server)
    tab = Tab(visitor, start(visitor, ME, {}))
    assert (
        tab.refusal("move", version=0, gesture=gestures(tab, "melt")[0])
        == "The server could not make that move."
    )
    assert "error in its rules" in Tab(visitor, tab.game).state["result"]["cause"]
    assert "ZeroDivisionError" in server.log.read_text()


def test_only_a_player_can_hurry_the_bots(serve):
    server = serve("--rules", FLOES, bot_pause_seconds=40)
    visitor = arrive(server)
    tab = Tab(visitor, start(visitor, BOT, BOT))
    assert Tab(arrive(server), tab.game).refusal("hurry") == "Only the players can do that."
    tab.send("hurry")
    assert tab.at(1)["isHurried"]
