import json

import pytest

import gamebatch
from tests import naive_engine
from tests.support import position, read, write

HAND, DECK = ({"command": command, "playerIdx": 1} for command in ("getCardsInHand", "getPlayerDeck"))
HEROES = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface"}


def dealt(deck, *actions, **start):
    decks = {"decks": [deck]}
    games = [{"startGame": HEROES | start, "actions": list(actions)}]
    return {"playerOneDecks": decks, "playerTwoDecks": decks, "games": games}


def outputs(scenario):
    return [entry.get("output", entry.get("error")) for entry in gamebatch.run(scenario)]


def names(cards):
    return [card["name"] for card in cards]


def test_defaults_are_the_commonest_stats_in_the_course(course):
    seen = {}
    for file in map(read, course.glob("*/input/*.json")):
        cards = [card for key in file if key != "games" for deck in file[key]["decks"] for card in deck]
        for card in cards + [game["startGame"][key] for game in file["games"] for key in HEROES]:
            seen.setdefault(card["name"], []).append(card)
    assert len(seen) == 15
    for name, cards in seen.items():
        is_hero = name.split()[0] in ("Lord", "Empress", "King", "General")
        hero = dealt([], {"command": "getPlayerHero", "playerIdx": 1}, shuffle=False, playerOneHero=name)
        ours = outputs(hero)[0] if is_hero else outputs(dealt([name], HAND, shuffle=False))[0][0]
        keys = [key for key in ("mana", "attackDamage", "health") if key in cards[0]]
        stats = [tuple(card[key] for key in keys) for card in cards]
        assert stats.count(tuple(ours[key] for key in keys)) == max(map(stats.count, stats))


def test_names_counts_and_the_written_order():
    deck = ["Warden", {"name": "Goliath", "health": 9, "count": 2}, "Sentinel"]
    hand, rest = outputs(dealt(deck, HAND, DECK, shuffle=False))
    assert names(hand + rest) == ["Warden", "Goliath", "Goliath", "Sentinel"]
    assert (rest[1]["mana"], rest[1]["attackDamage"], rest[1]["health"]) == (3, 1, 9)


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (dealt(["Warden"]), '"shuffleSeed" is missing; give it, or "shuffle": false, or a "setup"'),
        (dealt(["Warden"], shuffle=True), '"shuffleSeed" is missing'),
        ({"games": dealt([], shuffle=False)["games"]}, '"playerOneDecks" is missing at the top'),
        (position(table=[[], [], []]), "expected exactly 4 items"),
        (position(table=[[{"name": "Sentinel", "count": 6}], [], [], []]), "room for 5 cards"),
        (position(table=[["Firestorm"], [], [], []]), "cannot be on the table"),
        (position({"command": "placeCard", "card": "Miraj"}, hands=[["Warden"], []]), "it holds Warden"),
        (position({"command": "placeCard", "card": "Miraj", "handIdx": 0}), "not both"),
        (position({"command": "useAttackHero", "cardAttacker": "Miraj"}), 'no "Miraj" is on the table'),
        (
            position(
                {"command": "useAttackHero", "cardAttacker": "Miraj"}, table=[[], ["Miraj"], ["Miraj"], []]
            ),
            'cardAttacker: 2 minions are named "Miraj"; write {"x": 1, "y": 0} or {"x": 2, "y": 0}',
        ),
        (position(HAND | {"expect": {}}), "this expects nothing"),
        (position(HAND | {"expect": {"ouput": 1}}), 'did you mean "output"'),
        (position(HAND | {"expect": {"rule": "5.9.9"}}), "unknown refusal rule"),
        (position(HAND | {"expect": {"rule": "5.4"}}), "give one of 5.4.1, 5.4.2, 5.4.3"),
        (position(HAND | {"expct": {"ok": True}}), 'did you mean "expect"'),
        (position(HAND | {"output": []}), 'it belongs inside "expect"'),
        (position(HAND) | {"expect": {"winner": 1}}, '$.expect: unknown key "expect"; "expect" belongs on a'),
        ({"games": [position(HAND)["games"][0] | {"Expected": {"winner": 1}}]}, '"expect" belongs on a'),
        (position(HAND, expect={"ok": True}), '"expect" belongs on a'),
        (
            position({"command": "useAttackHero", "cardAttacker": {"x": 0, "y": 0, "expect": {"ok": True}}}),
            '"expect" belongs on a',
        ),
        (position({"command": "placeCard", "handIdx": "Miraj"}), 'a name goes under "card"'),
        (position(HAND) | {"reference": False}, "nothing would be checked"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_mistakes_are_located_before_any_output(cli, scenario, message):
    result = cli("run", write("a.json", scenario))
    assert (result.exit_code, result.stdout, result.stderr[:7]) == (2, "", "a.json:")
    assert message in result.stderr


def test_a_setup_is_exactly_as_written_until_the_next_round():
    mana, end = {"command": "getPlayerMana", "playerIdx": 1}, {"command": "endPlayerTurn"}
    setup = {"hands": [["Miraj"], []], "mana": [4, 0], "round": 6, "heroHealth": [30, 2]}
    hero = {"command": "getPlayerHero", "playerIdx": 2}
    found = outputs(dealt(["Warden"], mana, HAND, hero, end, mana, end, mana, HAND, setup=setup))
    assert (found[0], names(found[1]), found[2]["health"]) == (4, ["Miraj"], 2)
    assert (found[3], found[4], names(found[5])) == (4, 4 + 7, ["Miraj", "Warden"])


def test_frozen_and_spent_minions_and_named_cards_print_plainly():
    table = [[], [], [], [{"name": "Sentinel", "frozen": True}, {"name": "Berserker", "spent": True}]]
    attacks = [{"command": "useAttackHero", "cardAttacker": name} for name in ("Sentinel", "Berserker")]
    place = {"command": "placeCard", "card": "Miraj"}
    assert gamebatch.run(
        position(*attacks, place, table=table, hands=[["Warden", "Miraj", "Miraj"], []])
    ) == [
        attacks[0] | {"cardAttacker": {"x": 3, "y": 0}, "error": "Attacker card is frozen."},
        attacks[1]
        | {"cardAttacker": {"x": 3, "y": 1}, "error": "Attacker card has already attacked this turn."},
        {"command": "placeCard", "handIdx": 1, "error": "Not enough mana to place card on table."},
    ]


PLACE = {"command": "placeCard", "handIdx": 0}
LETHAL = {"command": "useAttackHero", "cardAttacker": "Berserker"}
EXPECTATIONS = [
    (PLACE, {"ok": False}, {"ok": True}),
    (LETHAL, {"ok": True}, {"ok": False}),
    (PLACE, {"rule": "5.1.2"}, {"rule": "5.1.3"}),
    (PLACE, {"error": "Not enough mana to place card on table."}, {"error": "Not enough mana"}),
    (LETHAL, {"winner": 1}, {"winner": 2}),
    (PLACE, {"winner": None}, {"winner": 1}),
    (LETHAL, {"ok": True, "winner": 1}, {"ok": True, "winner": None}),
    (HAND, {"output": [{"health": 6}]}, {"output": [{"health": 5}]}),
    (HAND, {"output": ["warden"]}, {"output": []}),
    (HAND, {"output": [{"name": "Warden", "count": 1}]}, {"output": [{"name": "Warden", "count": 2}]}),
    (HAND, {"output": [{"comment": "any card"}]}, {"output": [{"helth": 6}]}),
    ({"command": "getPlayerTurn"}, {"output": 1.0}, {"output": True}),
    (LETHAL, {"ok": True}, {"output": None}),
]


@pytest.mark.parametrize(("command", "right", "wrong"), EXPECTATIONS)
def test_expectations(cli, command, right, wrong):
    def scenario(expect):
        setup = {"table": [[], [], [], ["Berserker"]], "hands": [["Warden"], []], "heroHealth": [30, 2]}
        return position(command | {"expect": expect}, **setup) | {"reference": False}

    source = write("input/a.json", scenario(right))
    assert (cli("run", source).exit_code, cli("check").exit_code) == (0, 0)
    write(source, scenario(wrong))
    for result in (cli("run", source), cli("check"), cli("check", "--update")):
        assert result.exit_code == 1
        assert ": failed: $.games[0].actions[0].expect" in result.output
    with pytest.raises(gamebatch.ExpectationError, match=r"a\.json:\d+:\d+"):
        gamebatch.run(source)


def test_comments_are_allowed_on_every_object(cli):
    def commented(value):
        if isinstance(value, dict):
            return {key: commented(item) for key, item in value.items()} | {"comment": "why"}
        return list(map(commented, value)) if isinstance(value, list) else value

    attack = {"command": "useAttackHero", "cardAttacker": {"x": 3, "y": 0}, "expect": {"ok": True}}
    scenario = dealt([{"name": "Miraj"}], attack, setup={"table": [[], [], [], [{"name": "Sentinel"}]]})
    result = cli("validate", "--strict", write("a.json", commented(scenario) | {"$schema": "s.json"}))
    assert result.output == "1 file: 0 errors, 0 warnings\n"


@pytest.mark.parametrize("start", [{"shuffle": False}, {"shuffleSeed": 5}, {"shuffleSeed": -(2**60)}])
@pytest.mark.parametrize("edition", ["lite", "classic"])
def test_an_export_is_plain_and_gives_the_same_output(cli, start, edition):
    deck = [{"name": "Sentinel", "mana": 0, "health": health} for health in range(1, 8)]
    place, end = (
        {"command": "placeCard", "card": "Sentinel", "expect": {"ok": True}},
        {"command": "endPlayerTurn"},
    )
    freeze = [{"command": "useHeroAbility", "affectedRow": 0}, {"command": "getFrozenCardsOnTable"}]
    scenario = dealt(deck, DECK, end, place, end, end, place, end, *freeze, **start) | {"edition": edition}
    plain = json.loads(cli("export", write("a.json", scenario)).stdout)
    assert list(plain) == ["playerOneDecks", "playerTwoDecks", "games"]
    assert abs(plain["games"][0]["startGame"]["shuffleSeed"]) < 2**31
    assert naive_engine.play(plain) == gamebatch.run(plain) == gamebatch.run(scenario)
    assert len(outputs(plain)[-1]) == {"lite": 2, "classic": 1}[edition]


def test_export_leaves_a_course_file_as_it_is(cli, course):
    for path in course.glob("*/input/*.json"):
        assert json.loads(cli("export", path).stdout) == read(path)


def test_an_export_has_no_setup(cli):
    result = cli("export", write("a.json", position()))
    assert result.exit_code == 0
    assert "setup" not in json.loads(result.stdout)["games"][0]["startGame"]
