"""Packs that change the game: settings, replaced cards and tokens."""

import json
import random
from itertools import permutations, product

import jsonschema
import pytest

import gamebatch
from gamebatch.games.gwentstone.actions import MOVES
from gamebatch.games.gwentstone.cards.house_rules import usual_order
from gamebatch.games.gwentstone.engine.rules import REFUSALS
from tests import naive_engine
from tests.rules.test_against_naive_model import random_file
from tests.support import ROOT, minion, position, read, write

pytestmark = pytest.mark.usefixtures("cli")
END = {"command": "endPlayerTurn"}
PLACE = {"command": "placeCard", "handIdx": 0}
WALL = {"name": "Sentinel", "kind": "minion", "row": "front", "mana": 0, "attackDamage": 1, "health": 9}
NEW_SENTINEL = WALL | {"replaces": True}
CHANGED = {
    "heroHealth": 9,
    "rowSize": 7,
    "maxRoundMana": 4,
    "maxMana": 6,
    "openingHand": 3,
    "cardsPerRound": 2,
    "handLimit": 4,
    "messages": {rule: f"No: {rule}" for rule in [*REFUSALS, "3.4.1", "3.4.2", "9.7", "6.7"]},
    "checkOrder": {"placeCard": ["5.1.3"], "cardUsesAttack": ["5.2.4", "5.2.3", "5.0.4"]},
    "commandsOff": ["useHeroAbility", "getPlayerDeck", "getPlayerMana"],
}


def pack(name="house", cards=None, **settings):
    parts = ({"cards": cards} if cards else {}) | ({"settings": settings} if settings else {})
    return str(write(f"{name}.json", {"formatVersion": 1, "name": name, **parts}))


def ask(command, player=1):
    return {"command": command, "playerIdx": player}


def said(scenario, *packs):
    entries = gamebatch.run(scenario, packs=packs)
    return [entry.get("output", entry.get("error", entry.get("gameEnded"))) for entry in entries]


def error_of(*packs, scenario=None):
    with pytest.raises(gamebatch.ScenarioError) as caught:
        gamebatch.run(scenario or position(), packs=packs)
    return str(caught.value)


def dealt(deck, *actions, seed=1):
    start = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface", "shuffleSeed": seed}
    decks = {"decks": [deck]}
    games = [{"startGame": start, "actions": list(actions)}]
    return {"playerOneDecks": decks, "playerTwoDecks": decks, "games": games}


def naive_model_with(changes):
    source = (ROOT / "tests" / "naive_engine.py").read_text("utf-8")
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    names = {"__name__": "changed"}
    exec(source, names)
    return names["play"]


@pytest.mark.parametrize("row_size", [2, 7])
@pytest.mark.parametrize("seed", range(4))
def test_a_changed_game_agrees_with_the_naive_model_changed_by_hand(seed, row_size):
    draw = "            if self.decks[player]:\n"
    mana_check = 'refuse(card["mana"] > self.mana[self.turn],'
    play = naive_model_with(
        {
            '"health": 30': '"health": 9',
            ">= 5": f">= {row_size}",
            "+= min(self.round, 10)": "= min(6, self.mana[player] + min(self.round, 4))",
            draw: "            for _ in range(min(5 if self.round == 1 else 2, len(self.decks[player]))):\n",
            "self.decks[player].pop(0))": "self.decks[player].pop(0)); del self.hands[player][4:]",
            mana_check: f'refuse(len(row) < {row_size} and card["mana"] > self.mana[self.turn],',
            naive_engine.MIRROR_FULL: "Full.",
            "The game is over.": "Over.",
        }
    )
    changes = {
        "rowSize": row_size,
        "messages": {"5.6.4": "Full.", "5.0.1": "Over."},
        "checkOrder": {"placeCard": ["5.1.1", "5.1.3"]},
        "commandsOff": [],
    }
    scenario = random_file(seed, classic=True)
    assert gamebatch.run(scenario, packs=[pack(**CHANGED | changes)]) == play(scenario)


def every_move():
    places = [{"x": x, "y": y} for x in range(4) for y in range(8)]
    yield END
    for index in range(5):
        yield PLACE | {"handIdx": index}
    for attacker in places:
        yield {"command": "useAttackHero", "cardAttacker": attacker}
    for command, attacker, attacked in product(["cardUsesAttack", "cardUsesAbility"], places, places):
        yield {"command": command, "cardAttacker": attacker, "cardAttacked": attacked}


def test_legal_moves_are_those_accepted_in_long_rows():
    rows = [["Disciple"] * 7, ["Miraj"] * 6, ["The Ripper"] * 7, ["Berserker"] * 6]
    scenario = position(table=rows, hands=[["Berserker", "Miraj"], []], mana=[6, 6])
    state = gamebatch.create_game(scenario, packs=[pack(**CHANGED)])
    legal = [move.to_json() for move in gamebatch.legal_actions(state)]
    tried = list(every_move())
    tried += [move for move in legal if move not in tried]
    accepted = [move for move in tried if gamebatch.apply(state, move)]
    assert sorted(legal, key=json.dumps) == sorted(accepted, key=json.dumps)
    assert PLACE in legal
    assert PLACE | {"handIdx": 1} not in legal


@pytest.mark.parametrize("seed", range(4))
def test_random_games_keep_the_limits_and_can_be_saved(seed):
    rng = random.Random(seed)
    packs = ["expansion", "arcana", pack(cards=[NEW_SENTINEL], **CHANGED | {"handLimit": 3})]
    cards = [card for name in packs[:2] for card in read(ROOT / f"cards/{name}.json")["cards"]]
    deck = ["Sentinel"] * 4 + rng.sample([card["name"] for card in cards if card["kind"] != "hero"], 25)
    state = gamebatch.create_game(dealt(deck, seed=seed), packs=packs)
    for _ in range(60):
        saved = json.loads(json.dumps(state.to_json()))
        assert all(len(side["hand"]) <= 3 and side["mana"] <= 6 for side in saved["players"])
        assert gamebatch.GameState.from_json(saved).to_json() == state.to_json()
        if state.is_over:
            break
        moves = gamebatch.legal_actions(state)
        guess = gamebatch.sample_state(gamebatch.player_view(state, state.current_player), rng)
        assert gamebatch.legal_actions(guess) == moves
        state.step(rng.choice(moves))


@pytest.mark.parametrize(
    "effect",
    [
        {"do": "create", "card": "Warden", "to": "hand"},
        {"do": "move", "card": "friendlyMinions", "to": "hand"},
    ],
)
def test_a_card_sent_to_a_full_hand_is_lost(effect):
    hero = {"name": "Giver", "kind": "hero", "mana": 0, "ability": {"aim": "friendlyRow", "effect": effect}}
    scenario = position(
        {"command": "useHeroAbility", "affectedRow": 2},
        ask("getCardsInHand"),
        heroes=("Giver", "Giver"),
        table=[[], [], ["Warden"], []],
        hands=[["Miraj"], []],
    )
    for limit, names in ((1, ["Miraj"]), (2, ["Miraj", "Warden"])):
        (hand,) = said(scenario, pack(f"limit{limit}", [hero], handLimit=limit))
        assert [card["name"] for card in hand] == names


def test_messages_reach_endings_empty_places_and_expectations():
    strike = {"command": "useAttackHero", "cardAttacker": {"x": 3, "y": 0}}
    actions = [
        {"command": "getCardAtPosition", "x": 0, "y": 0},
        {"command": "choose", "option": 0},
        strike,
        END | {"expect": {"error": "No: 5.0.1"}},
    ]
    scenario = position(*actions, table=[[], [], [], [minion(attack=9)]])
    assert said(scenario, pack(**CHANGED)) == ["No: 6.7", "No: 5.7.1", "No: 3.4.1", "No: 5.0.1"]


@pytest.mark.parametrize("order", list(permutations(["5.0.4", "5.2.1", "5.2.2", "5.2.3"])))
def test_the_first_listed_check_that_fails_is_reported(order):
    attack = {"command": "cardUsesAttack", "cardAttacker": {"x": 0, "y": 0}, "cardAttacked": {"x": 3, "y": 0}}
    table = [[{"name": "Sentinel", "frozen": True, "spent": True}], [], [], ["Sentinel"]]
    house = pack(checkOrder={"cardUsesAttack": order})
    assert said(position(attack, table=table), house) == [REFUSALS[order[0]].message]


def test_every_refusal_has_a_place_in_the_order_of_checks():
    assert {rule for command in MOVES for rule in usual_order(command)} == REFUSALS.keys()


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({"heroHealth": 0}, "settings.heroHealth: expected a whole number, 1 or more"),
        ({"rowSize": 21}, "settings.rowSize: expected a whole number from 1 to 20"),
        ({"rowsize": 3}, 'did you mean "rowSize"'),
        ({"openingHand": 5, "handLimit": 4}, 'settings.openingHand: 5 cards do not fit the "handLimit" of 4'),
        ({"messages": {"3.4": "Won."}}, '"3.4.1"'),
        ({"messages": {"5.1.1": " "}}, "expected a message of one line"),
        ({"checkOrder": {"placeCard": ["5.1.2", "5.0.2"]}}, "placeCard[0]: 5.1.2 cannot come before 5.0.2"),
        ({"checkOrder": {"cardUsesAbility": ["5.3.1", "5.0.5"]}}, "5.3.1 cannot come before 5.0.5"),
        ({"checkOrder": {"placeCard": ["5.2.1"]}}, 'placeCard has no check "5.2.1"'),
        ({"checkOrder": {"placeCard": ["5.1.2", "5.1.2"]}}, 'placeCard[1]: "5.1.2" is listed twice'),
        ({"checkOrder": {"getPlayerMana": ["5.1.2"]}}, "unknown command with checks"),
        ({"commandsOff": ["endPlayerTurn"]}, 'commandsOff[0]: "endPlayerTurn" cannot be turned off'),
        ({"commandsOff": ["fly"]}, 'unknown command "fly"'),
    ],
)
def test_a_bad_setting_is_an_error_with_place_and_cause(settings, wanted):
    assert wanted in error_of(pack(**settings))


@pytest.mark.parametrize(
    "setup", [{"table": [[], [], [], ["Sentinel"] * 8]}, {"mana": [7, 0]}, {"hands": [["Miraj"] * 5, []]}]
)
def test_a_setup_must_keep_the_limits(setup):
    assert f"setup.{next(iter(setup))}[" in error_of(pack(**CHANGED), scenario=position(**setup))


def test_a_command_that_is_off_is_an_error_that_names_the_pack():
    scenario = position({"command": "useHeroAbility", "affectedRow": 0})
    assert '"useHeroAbility" is turned off by the pack "house"' in error_of(
        pack(**CHANGED), scenario=scenario
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"rowSize": 5}, {"rowSize": 6}),
        ({"messages": {"5.1.1": "A"}}, {"messages": {"5.1.1": "B"}}),
        ({"checkOrder": {"placeCard": ["5.1.3"]}}, {"checkOrder": {"placeCard": ["5.1.2"]}}),
        ({"cards": [NEW_SENTINEL]}, {"cards": [NEW_SENTINEL | {"mana": 1}]}),
    ],
)
def test_packs_must_agree(one, other):
    error = error_of(pack("one", **one), pack("other", **other))
    assert 'the pack "one"' in error
    assert 'the pack "other"' in error
    assert said(position(), pack("one", **one), pack("same", **one)) == []


def test_the_order_of_packs_changes_nothing():
    packs = [
        pack("adds", [WALL | {"name": "Wall"}], messages={"5.0.2": "None."}),
        pack("changes", [NEW_SENTINEL | {"name": "Wall", "health": 3}], messages={"5.1.1": "No."}),
        pack("weak", heroHealth=4),
    ]
    scenario = position(ask("getCardsInHand"), ask("getPlayerHero"), PLACE, PLACE, hands=[["Wall"], []])
    for order in permutations(packs):
        hand, hero, refusal = said(scenario, *order)
        assert (hand[0]["health"], hero["health"], refusal) == (3, 4, "None.")
    assert said(position(ask("getPlayerHero")))[0]["health"] == 30


def test_written_stats_win_over_a_replacement_but_its_row_holds():
    scenario = position(
        PLACE, PLACE, {"command": "getCardsOnTable"}, hands=[["Sentinel", minion(health=2)], []], mana=[1, 0]
    )
    (table,) = said(scenario, pack(cards=[NEW_SENTINEL]))
    assert [card["health"] for card in table[2]] == [9, 2]


@pytest.mark.parametrize("edition", ["lite", "classic"])
def test_a_hero_and_a_classic_card_can_be_replaced_in_either_edition(edition):
    ability = {"aim": "enemyRow", "effect": {"do": "destroy", "target": "row"}}
    cards = [
        {"name": name, "kind": kind, "mana": 0, "ability": ability, "replaces": True}
        for name, kind in (("Lord Royce", "hero"), ("Firestorm", "environment"))
    ]
    actions = [{"command": "useHeroAbility", "affectedRow": 0}, {"command": "getCardsOnTable"}]
    scenario = position(*actions, table=[["Sentinel"] * 2, [], [], []]) | {"edition": edition}
    assert said(scenario, pack(cards=cards)) == [[[], [], [], []]]


@pytest.mark.parametrize(
    ("card", "wanted"),
    [
        (WALL, 'give it "replaces": true'),
        (NEW_SENTINEL | {"name": "Zzz"}, 'there is no card "Zzz" to replace; add the pack'),
        (NEW_SENTINEL | {"name": "sentinel"}, 'has it: "Sentinel"'),
        (NEW_SENTINEL | {"name": "Lord Royce"}, "only a hero can replace a hero"),
    ],
)
def test_a_bad_replacement_says_what_to_do(card, wanted):
    assert wanted in error_of(pack(cards=[card]))


def test_a_pack_of_settings_alone_is_valid(cli):
    assert cli("validate", "--strict", pack(**CHANGED)).exit_code == 0
    schema = json.loads(cli("schema", "pack").output)
    jsonschema.validate(read("house.json"), schema)
    assert not jsonschema.Draft7Validator(schema).is_valid(read(pack("bad", rowSize=0)))
    assert '"cards" is missing' in error_of(pack("empty"))


def test_cards_lists_each_card_once_as_it_now_stands(cli):
    listing = cli("cards", "--json", "--pack", pack(cards=[NEW_SENTINEL], heroHealth=9))
    cards = json.loads(listing.output)["cards"]
    assert [(card["pack"], card["health"]) for card in cards if card["name"] == "Sentinel"] == [("house", 9)]
    assert [card["health"] for card in cards if card["kind"] == "hero"] == [9] * 4


def test_a_tournament_plays_the_changed_game_and_its_games_replay(cli, tmp_path):
    ability = {"aim": "enemyRow", "effect": {"do": "destroy", "target": "row"}}
    heroes = [
        {"name": name, "kind": "hero", "mana": 0, "ability": ability, "replaces": name != "Newcomer"}
        for name in ("Lord Royce", "Newcomer")
    ]
    house = pack(
        cards=[NEW_SENTINEL, *heroes], **CHANGED | {"commandsOff": ["getCardsOnTable", "useHeroAbility"]}
    )
    played = cli("tournament", "greedy", "random", "--games", 12, "-j1", "--pack", house, "--out", "out")
    assert played.exit_code == 0
    assert len(list(tmp_path.glob("out/**/ref/*.json"))) == 12
    (suite,) = (folder.parent for folder in tmp_path.glob("out/**/ref"))
    assert cli("check", suite).exit_code == 0
    assert any("No: 3.4." in file.read_text() for file in suite.glob("ref/*.json"))


@pytest.mark.parametrize("cost", [0, 1, 4])
def test_the_cap_on_mana_does_not_give_away_what_a_secret_cost(cost):
    trigger = {"on": "died", "of": "friendlyMinion", "effect": {"do": "draw"}}
    secret = {"name": "Trap", "kind": "secret", "mana": cost, "triggers": [trigger]}
    scenario = position(hands=[["Trap", minion(mana=2)], []], mana=[5, 0], round=3)
    state = gamebatch.create_game(scenario, packs=[pack(cards=[secret], maxMana=5)])
    seen = []
    for move in ({"command": "castSpell", "handIdx": 0}, END, END, PLACE):
        state.step(move)
        seen.append(gamebatch.player_view(state, 2)["players"][0]["mana"])
    assert seen == [5, 5, 5, 3]
