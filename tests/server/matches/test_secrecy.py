"""Nothing hidden reaches the wrong browser. These read the messages themselves."""

import json
import re
from random import Random

from gamebatch.games.gwentstone.engine.shuffle import unshuffled
from tests.server.matches.playing import (
    FAST,
    Tab,
    arrive,
    join,
    new_game,
    play,
    stored_deal,
    two_players,
    two_players_with_seed,
)
from tests.support import write

SNARE = {
    **{"name": "Snare", "kind": "secret", "mana": 1, "description": "Another secret."},
    "triggers": [{"on": "wouldAttack", "of": "enemyMinion", "effect": {"do": "cancel"}}],
}
# Player two's deck as it is drawn, in two games that look alike from outside. The Recruiter searches the
# deck for a tank, and finds two in one game and three in the other.
TWINS = {
    111222333444: ["Tripwire", "Recruiter", "Miraj", "Disciple", "Goliath", "Warden", "Firestorm"],
    555666777888: ["Snare", "Recruiter", "The Ripper", "Berserker", "Warden", "Warden", "Goliath"],
}
NEVER_SHOWN = {name for deck in TWINS.values() for name in deck} - {"Recruiter"}


def redeal(server, game, seed):
    with stored_deal(server, game) as deal:
        deal["playerOneDecks"]["decks"] = [["Sentinel"] * 7]
        deal["playerTwoDecks"]["decks"] = [unshuffled(TWINS[seed], seed)]
        deal["games"][0]["startGame"] |= {"shuffleSeed": seed, "startingPlayer": 1}


def play_twin(game, host, guest, stranger):
    """All that player one and a spectator are sent, and all that player two is."""
    two, one, spectator = Tab(guest, game), Tab(host, game), Tab(stranger, game)
    outsiders = [one, spectator]
    for _ in range(3):
        two.at(one.move()["version"])
        one.at(two.move()["version"])
    two.at(one.move()["version"])
    for action in ("castSpell", "placeCard"):
        two.move({"action": action, "from": "hand:2:0", "to": ""})
    # Second tabs, while the secret is set and the search is open.
    outsiders += [Tab(host, game), Tab(stranger, game)]
    option = [offer for offer in two.state["frame"]["offers"] if offer["action"] == "choose"][-1]
    two.move({"action": "choose", "from": option["from"], "to": option["legal"][0]})
    two.send("concede")
    for tab in (two, *outsiders):
        tab.until_over()
    return [tab.received for tab in outsiders], "".join(two.received)


def test_games_that_differ_only_in_what_is_hidden_send_the_same_bytes(serve):
    write("snare.json", {"formatVersion": 1, "name": "snare", "cards": [SNARE]})
    server = serve("--pack", "arcana", "--pack", "snare.json", **FAST)
    host, guest, stranger = arrive(server), arrive(server), arrive(server)
    games = {seed: new_game(host, "person", isListed=True) for seed in TWINS}
    for game in games.values():
        join(guest, game)
    server.kill()
    for seed, game in games.items():
        redeal(server, game, seed)
    server.start()

    first, second = (play_twin(game, host, guest, stranger) for game in games.values())
    assert first[0] == second[0]
    assert "Tripwire" in first[1]
    assert "Snare" in second[1]
    for seed, game in games.items():
        public, whole = (each.get(f"/games/{game}/replay").content.decode() for each in (stranger, host))
        assert "Recruiter" in public
        assert [name for name in [*NEVER_SHOWN, str(seed)] if name in public] == []
        assert "optionIdx" not in public
        assert TWINS[seed][0] in whole


def test_a_random_game_shows_no_other_hand_no_seed_and_no_place_in_a_deck(serve):
    server = serve("--pack", "arcana", "--pack", "expansion", **FAST)
    one, two = two_players_with_seed(server, 123456789012)
    tabs = [one, two, Tab(arrive(server), one.game)]
    play(tabs, Random(2), 25)
    tabs += [Tab(tab.visitor, tab.game) for tab in tabs]
    play(tabs, Random(3), 2000)
    start = one.visitor.get(f"/games/{one.game}/scenario.json").json["games"][0]["startGame"]
    for tab in tabs:
        sent = "".join(tab.received) + tab.visitor.get("/api/lobby").content.decode()
        assert str(start["shuffleSeed"]) not in sent
        # A card's own id, a token, or a visitor's id.
        assert not re.search(r"p[12]\.deck|[0-9a-f]{32}", sent)
        frames = [json.loads(message)["frame"] for message in tab.received]
        held = [card for frame in frames for hand in frame["scene"]["handChanges"] for card in hand["added"]]
        assert {card["owner"] for card in held if card} == set(tab.state["seats"])
        sources = {offer["from"] for frame in frames for offer in frame["offers"]}
        assert {int(spot[5]) for spot in sources if spot.startswith("hand:")} == set(tab.state["seats"])


def test_downloads_wait_for_the_end_and_the_scenario_is_for_players(server):
    one, two = two_players(server)
    stranger = arrive(server)

    def statuses(visitor, game):
        return [visitor.get(f"/games/{game}/{name}").status for name in ("replay", "scenario.json")]

    assert statuses(one.visitor, one.game) == statuses(stranger, one.game) == [409, 409]
    one.send("concede")
    for tab in (one, two):
        tab.until_over()
        tab.send("rematch")
    again = one.until(lambda state: state["rematch"]["game"])["rematch"]["game"]
    assert statuses(two.visitor, one.game) == [200, 200]
    assert statuses(stranger, one.game) == [200, 403]
    assert statuses(one.visitor, again) == [409, 409]


def test_a_spectators_replay_plays_with_both_hands_face_down(server, visit):
    tabs = two_players(server)
    play(tabs, Random(1), 6)
    tabs[0].send("concede")
    tabs[0].until_over()
    page = visit(server, f"/games/{tabs[0].game}/replay")
    assert page.locator("#viewer").inner_text() == "a spectator's view"
    for hand in ("#hand1", "#hand2"):
        assert page.locator(f"{hand} .card").get_attribute("aria-label") == "a hidden card"
    page.keyboard.press("End")
    assert "Ana conceded." in page.locator("body").inner_text()


def test_ones_own_draws_tell_nothing_of_the_other_decks_order(server):
    # The rules shuffle both decks with one seed, so equal decks would be drawn alike.
    visitor = server.visitor()
    tab = Tab(visitor, new_game(visitor, "local", otherDeck="starter-1"))
    tab.send("concede")
    tab.until_over()
    scenario = visitor.get(f"/games/{tab.game}/scenario.json").json
    assert scenario["playerOneDecks"] != scenario["playerTwoDecks"]
