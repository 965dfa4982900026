"""Keeping, judging, importing and exporting decks, over HTTP."""

import json
from collections import Counter

import pytest

from gamebatch.cli.web_app import open_site
from gamebatch.games.gwentstone.web.decks import DeckRules, scenario_for
from gamebatch.kit import Options
from gamebatch.tools.server.decks.shelf import Shelf
from gamebatch.tools.server.limits import Limits
from gamebatch.tools.server.messages import RefusedError
from tests.server.matches.playing import ask_for_game, new_game
from tests.support import write

DECK = {"hero": "King Mudface", "cards": [{"name": "Sentinel", "count": 3}, "Goliath"]}
PACK = {"formatVersion": 1, "name": "house", "cards": []}
STRICT = PACK | {"deckLimits": {"minSize": 12, "maxSize": 14, "maxCopies": 2}}


@pytest.fixture
def visitor(serve):
    return serve().visitor()


@pytest.fixture
def shelf(tmp_path):
    with open_site(None, Options(), None, str(tmp_path)) as site:
        yield Shelf(site, DeckRules(site.options, site.limits.deck_cards))


def save(visitor, deck=DECK, name="Mine"):
    answer = visitor.post("/api/decks", {"name": name, "deck": deck})
    assert answer.status == 200, answer.json
    return f"/api/decks/{answer.json['id']}"


def own(visitor):
    return [deck for deck in visitor.get("/api/decks").json["decks"] if not deck["isStarter"]]


def import_text(visitor, text, file="in.json"):
    return visitor.post("/api/decks/import", {"file": file, "text": text})


def fetch_added(visitor, answer):
    assert answer.status == 200, answer.json
    return [visitor.get(f"/api/decks/{each['id']}").json for each in answer.json["added"]]


def test_a_deck_is_saved_renamed_kept_through_a_kill_and_deleted(visitor):
    path = save(visitor)
    assert own(visitor)[0]["name"] == "Mine"
    assert visitor.request("PUT", path, {"name": " New\nname ", "deck": DECK, "revision": 1}).status == 200
    assert own(visitor)[0]["name"] == "New name"
    visitor.server.kill()
    visitor.server.start()
    stored = visitor.get(path).json
    assert stored["name"] == "New name"
    assert stored["deck"] == DECK
    assert visitor.request("DELETE", path, {"revision": 2}).status == 200
    assert own(visitor) == []


def test_nobody_else_can_read_change_or_play_a_deck(visitor):
    path, other = save(visitor, name="Secret plan"), visitor.server.visitor()
    trial = {"name": "x", "deck": DECK, "against": [path.split("/")[-1]], "bot": "random", "games": 2}
    answers = [
        other.get(path),
        other.request("PUT", path, {"name": "x", "deck": DECK, "revision": 1}),
        other.request("DELETE", path, {"revision": 1}),
        other.post("/api/trial", trial),
    ]
    assert {(each.status, each.content) for each in answers} == {(404, other.get("/api/decks/none").content)}
    assert b"Secret plan" not in other.get("/decks").content
    assert visitor.get(path).json["revision"] == 1


def test_a_stale_tab_and_a_starter_deck_are_not_written_over(visitor):
    path = save(visitor)
    visitor.request("PUT", path, {"name": "First", "deck": DECK, "revision": 1})
    assert visitor.request("PUT", path, {"name": "Second", "deck": DECK, "revision": 1}).status == 409
    assert visitor.request("DELETE", path, {"revision": 1}).status == 409
    assert visitor.get(path).json["name"] == "First"
    assert visitor.request("DELETE", "/api/decks/starter-1", {"revision": 0}).status == 403


def test_bad_decks_and_names_are_refused_with_their_cause(visitor):
    cases = [
        ("", DECK, "a name of 1 to 40"),
        ("x" * 41, DECK, "a name of 1 to 40"),
        ("x", {"cards": []}, '"hero" is missing'),
        ("x", DECK | {"cards": [7]}, "deck.cards[0]"),
        ("x", DECK | {"cards": [{"name": "Miraj", "count": 0}]}, "deck.cards[0].count"),
        ("x", DECK | {"cards": [{"name": "Miraj", "count": 101}]}, "room for 100 cards"),
        ("x", DECK | {"cards": [{"name": "Miraj", "description": "x" * 33_000}]}, "32,768 bytes"),
    ]
    for name, deck, cause in cases:
        assert cause in visitor.post("/api/decks", {"name": name, "deck": deck}).json["error"]
    assert own(visitor) == []


def test_an_import_that_would_pass_the_number_of_decks_adds_none(visitor):
    assert import_text(visitor, json.dumps({"decks": [["Miraj"]] * 49})).status == 200
    assert "50 decks" in import_text(visitor, json.dumps({"decks": [["Miraj"]] * 2})).json["error"]
    save(visitor)
    assert visitor.post("/api/decks", {"name": "x", "deck": DECK}).status == 400
    assert len(own(visitor)) == 50


def test_the_server_has_a_limit_over_all_visitors(shelf):
    for visitor_id in range(Limits().decks // 50):
        shelf.add(str(visitor_id), [("x", DECK)] * 50)
    with pytest.raises(RefusedError, match="is full"):
        shelf.add("late", [("x", DECK)])


def test_the_packs_limits_judge_a_deck_and_shape_the_starter_decks(serve, tmp_path):
    visitor = serve("--pack", write(tmp_path / "strict.json", STRICT)).visitor()
    assert visitor.post("/api/decks/review", {"deck": DECK}).json["problems"] == [
        "It has 4 cards, and needs at least 12.",
        "It has 3 of Sentinel, and may have 2 at the most.",
    ]
    assert b"A deck has 12 to 14 cards, with at most 2 of each." in visitor.get("/decks").content
    assert [deck["problem"] for deck in visitor.get("/api/decks").json["decks"]] == [None] * 4


@pytest.mark.parametrize("limits", [{"minSize": 40}, {"maxSize": 5}, {"minSize": 22, "maxCopies": 2}])
def test_starter_decks_fit_any_limits_that_can_be_met(limits, tmp_path):
    pack = write(tmp_path / "pack.json", STRICT | {"deckLimits": limits})
    rules = DeckRules(Options(packs=(str(pack),)), 100)
    for deck in rules.starters().values():
        copies = Counter(card.type.name for card in rules.read(deck).cards)
        assert limits.get("minSize", 1) <= copies.total() <= limits.get("maxSize", 100)
        assert max(copies.values()) <= limits.get("maxCopies", 100)


def test_a_token_is_neither_offered_nor_playable(serve, tmp_path):
    imp = {"name": "Imp", "kind": "minion", "row": "back", "mana": 0, "attackDamage": 9, "health": 9}
    pack = write(tmp_path / "imps.json", PACK | {"cards": [imp | {"token": True}]})
    visitor = serve("--pack", pack).visitor()
    data = json.loads(visitor.get("/decks").content.split(b'id="data">')[1].split(b"</script>")[0])
    assert "Miraj" in [card["name"] for card in data["cards"]]
    assert "Imp" not in [card["name"] for card in data["cards"]]
    review = visitor.post("/api/decks/review", {"deck": DECK | {"cards": ["Imp"]}}).json
    assert review["problems"] == ["Imp is a token, which only effects make."]


def test_a_deck_whose_pack_is_not_loaded_is_kept_and_says_so(serve):
    server = serve("--pack", "arcana")
    visitor, deck = server.visitor(), DECK | {"cards": ["Pack Wolf", "Sentinel"]}
    path = save(visitor, deck)
    server.kill()
    server.arguments = []
    server.start()
    assert own(visitor)[0]["problem"] == "It needs a pack or an edition that is not loaded, for Pack Wolf."
    assert visitor.request("PUT", path, {"name": "Renamed", "deck": deck, "revision": 1}).status == 200
    server.kill()
    server.arguments = ["--pack", "arcana"]
    server.start()
    assert own(visitor)[0]["problem"] is None
    assert visitor.get(path).json["deck"] == deck


@pytest.mark.parametrize(
    "change", [{"cards": [{"name": "Miraj", "health": 99}]}, {"hero": {"name": "Lord Royce", "mana": 0}}]
)
def test_changed_stats_are_not_played_against_a_person(shelf, change):
    (added,) = shelf.add("me", [("Cheat", DECK | change)])
    assert shelf.choices("me")[-1]["isChanged"]
    with pytest.raises(RefusedError, match="changed stats"):
        shelf.playable("me", added.id)
    assert shelf.playable("me", added.id, allow_changed=True).items() >= change.items()


def test_a_saved_deck_starts_a_game_but_a_changed_one_takes_no_seat_against_a_person(visitor):
    cheat = DECK | {"cards": [{"name": "Miraj", "mana": 0}]}
    fair, changed = (save(visitor, deck).split("/")[-1] for deck in (DECK, cheat))
    assert ask_for_game(visitor, "person", deck=fair).status == 200
    assert "changed stats" in ask_for_game(visitor, "person", deck=changed).json["error"]
    waiting = new_game(visitor.server.visitor(), "person", isListed=True)
    joining = visitor.post(f"/api/games/{waiting}/join", {"name": "Two", "deck": changed})
    assert "changed stats" in joining.json["error"]


def test_the_order_of_a_games_decks_does_not_follow_from_its_seed(shelf):
    deck = shelf.playable("me", "starter-1")
    scenario = scenario_for([deck, deck], 7, 2)
    one, two = (scenario[key]["decks"][0] for key in ("playerOneDecks", "playerTwoDecks"))
    assert one != two
    assert sorted(one) == sorted(two)
    assert one.count("Sentinel") == 3


def test_an_export_is_a_scenario_and_imports_as_the_same_deck(visitor, cli):
    cards = [{"name": "Miraj", "health": 9, "count": 2}, "Firestorm", {"name": "Warden", "colors": ["Mauve"]}]
    sent = {"name": "a/b <c>", "deck": {"hero": {"name": "Lord Royce", "mana": 7}, "cards": cards}}
    text = visitor.post("/api/decks/export", sent).content.decode()
    assert cli("validate", "--strict", write("deck.json", text)).exit_code == 0
    answer = import_text(visitor, text)
    (added,) = fetch_added(visitor, answer)
    assert added.items() >= sent.items()
    assert answer.json["notes"] == []


def test_every_card_of_a_course_input_is_imported_as_written(visitor, course):
    rules = DeckRules(Options(), 100)
    for edition in ("lite", "classic"):
        file = max((course / edition / "input").iterdir(), key=lambda path: path.stat().st_size)
        scenario, answer = json.loads(file.read_bytes()), import_text(visitor, file.read_text("utf-8"))
        decks = [rules.read(added["deck"]) for added in fetch_added(visitor, answer)]
        first = scenario["games"][0]["startGame"]
        written = scenario["playerOneDecks"]["decks"] + scenario["playerTwoDecks"]["decks"]
        assert json.loads(json.dumps([[card.json for card in deck.cards] for deck in decks])) == written
        assert decks[first["playerOneDeckIdx"]].hero.mana == first["playerOneHero"]["mana"]
        assert "not the moves" in answer.json["notes"][0]


def test_an_import_says_what_it_left_out_or_filled_in(visitor):
    games = [{"startGame": {"playerOneHero": hero}} for hero in ("Lord Royce", "King Mudface")]
    decks = {"decks": [[{"name": "Miraj", "helth": 3}], ["Warden"]]}
    scenario = {"packs": ["no-such-file.json"], "playerOneDecks": decks, "games": games}
    notes = "\n".join(import_text(visitor, json.dumps(scenario)).json["notes"])
    assert 'unknown key "helth"' in notes
    assert "edition or packs differ" in notes
    assert '"in P1 deck 0" has the hero of its first game' in notes
    assert 'gives "in P1 deck 1" no hero' in notes


def test_an_import_with_an_error_names_its_place_and_adds_nothing(visitor):
    cases = {
        '{"decks": [["Miraj"],\n  ["Sentinal"]]}': "in.json:2:4: error: $.decks[1][0]: unknown card",
        '["Lord Royce"]': "in.json:1:2: error: $[0]:",
        '[{"name": "Miraj", "count": 101}]': "room for 100 cards",
        '["Miraj",': "in.json:1:",
        '{"decks": [7]}': "$.decks[0]: expected a list",
        '{"playerOneDecks": 7, "games": 7}': "$.playerOneDecks: expected an object",
        '{"formatVersion": 99, "playerOneDecks": {"decks": [["Miraj"]]}}': "$.formatVersion",
        "[]": "no deck with a card",
        "7": "expected a list of cards",
    }
    for text, message in cases.items():
        assert message in import_text(visitor, text).json["error"]
    assert own(visitor) == []
