"""The recorder's edits, over HTTP."""

import json
import random

import pytest

from tests.server.hosting import Server
from tests.server.recording import Tab
from tests.support import invoke, position


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("suite"))
    yield server
    server.kill()
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def start(server):
    def start(scenario=None, **place):
        return Tab(server.owner()).show(text=scenario and json.dumps(scenario), **place)

    return start


def attack(attacker, attacked, **more):
    return {"command": "cardUsesAttack", "cardAttacker": attacker, "cardAttacked": attacked, **more}


def test_a_default_is_never_written(start):
    tab = start().arrange("add", subject="Goliath", player=2)
    tab.arrange("card", subject="p2.table1.0", key="attackDamage", value=9)
    tab.arrange("player", player=2, key="heroSpent", value=True)
    assert tab.game["startGame"]["setup"]["table"] == [[], [{"name": "Goliath", "attackDamage": 9}], [], []]
    assert tab.game["startGame"]["setup"]["heroSpent"] == [False, True]
    tab.arrange("card", subject="p2.table1.0", key="attackDamage", value=1)
    tab.arrange("player", player=2, key="heroSpent", value=False)
    assert tab.game["startGame"]["setup"] == {"mana": [10, 10], "table": [[], ["Goliath"], [], []]}


def test_one_card_of_a_count_is_changed_alone(start):
    tab = start(position(hands=[["Miraj", {"name": "Warden", "count": 4}], []]))
    tab.arrange("card", subject="p1.hand2", key="mana", value=0)
    hand = ["Miraj", "Warden", {"name": "Warden", "mana": 0}, {"name": "Warden", "count": 2}]
    assert tab.game["startGame"]["setup"]["hands"][0] == hand


def test_a_card_is_named_only_where_the_name_is_certain(start):
    tab = start(
        position(table=[[], ["Warden"], ["Miraj"], []], hands=[["Warden", "Warden"], []], mana=[9, 0])
    )
    tab.move("placeCard", "hand:1:1").move("placeCard", "hand:1:0").move("attack", "card:2:0", "card:1:0")
    assert tab.game["actions"] == [
        {"command": "placeCard", "handIdx": 1},
        {"command": "placeCard", "card": "Warden"},
        attack("Miraj", {"x": 1, "y": 0}),
    ]


def test_a_twin_does_not_break_later_steps(start):
    tab = start(position(attack("Miraj", "Warden", comment="kept"), table=[[], ["Warden"], ["Miraj"], []]))
    tab.arrange("add", subject="Warden", player=1)
    assert tab.game["actions"] == [attack("Miraj", {"x": 1, "y": 0}, comment="kept")]
    assert tab.view["problems"] == [0]


def test_a_step_that_lost_its_card_is_kept_and_stops_saving(start, server):
    tab = start(position(attack("Miraj", "Warden"), table=[[], ["Warden", "Goliath"], ["Miraj"], []]))
    tab.arrange("remove", subject="p2.table1.0")
    assert tab.game["actions"] == [attack("Miraj", "Warden")]
    assert 'no "Warden" is on the table' in tab.view["steps"][0]["problems"][0]
    assert "step 0 of game 0" in tab.save("broken").json["error"]
    assert tab.ask(step=1, edit={"kind": "expect", "value": "getPlayerTurn"}).status == 400
    assert not (server.folder / "input/broken.json").exists()
    assert tab.show(step=1).edit("delete").view["problems"] == [0]


def test_a_failing_expectation_can_be_brought_up_to_date(start):
    tab = start(position(table=[[], ["Goliath"], ["Miraj"], []]))
    tab.edit("expect", "card:1:0:health").edit("expect", "card:1:0:mana").edit("expect", "card:1:0:mana")
    tab.show(step=0).move("attack", "card:2:0", "card:1:0")
    assert tab.view["steps"][1]["problems"] == ["expected 7, got 2"]
    assert tab.save("failing").status == 400
    tab.show(step=2).edit("expectOutcome")
    assert [each.get("expect") for each in tab.game["actions"]] == [
        None,
        {"output": {"name": "Goliath", "health": 7 - 5, "mana": 3}},
    ]
    assert tab.show(step=1).edit("deleteLater").game["actions"] == [attack("Miraj", "Goliath")]


def test_a_frozen_card_is_expected_to_be_frozen(start):
    tab = start(position(table=[[], [{"name": "Warden", "frozen": True}], [], []])).edit("expect", "card:1:0")
    assert tab.game["actions"][1] == {"command": "getFrozenCardsOnTable", "expect": {"output": ["Warden"]}}


def test_a_later_game_knows_the_wins_before_it(start):
    tab = start(position(table=[[], [], ["Miraj"], []], heroHealth=[30, 5]))
    tab.move("attack", "card:2:0", "hero:2").edit("expectWinner")
    assert tab.game["actions"] == [
        {"command": "useAttackHero", "cardAttacker": "Miraj", "expect": {"winner": 1}}
    ]
    tab.edit("addGame").edit("expect", "getPlayerOneWins")
    assert tab.game["actions"] == [{"command": "getPlayerOneWins", "expect": {"output": 1}}]
    assert len(tab.edit("deleteGame").scenario["games"]) == 1


@pytest.mark.parametrize(
    ("kind", "value", "cause"),
    [
        ("arrange", {"do": "add", "subject": "Warden"}, "player 1's front row is full, with 5 cards"),
        ("arrange", {"do": "add", "subject": "Nobody"}, 'no card is "Nobody"'),
        ("arrange", {"do": "add", "subject": "Lord Royce"}, "is a hero"),
        ("arrange", {"do": "remove", "subject": "p1.table2.5"}, "not part of the written position"),
        ("arrange", {"do": "card", "subject": "p1.table2.0", "key": "count", "value": 2}, "cannot be set"),
        ("arrange", {"do": "player", "key": "table", "value": 2}, "cannot be set"),
        ("arrange", {"do": "player", "key": "mana", "value": -1}, "-1"),
        ("arrange", {"do": "pack", "subject": "a.json", "value": True}, "unknown pack"),
        ("arrange", None, "expected an object"),
        ("move", {"action": "attack", "from": "card:0:0", "to": ""}, "No command"),
        ("expect", "getPlayerSecrets:1", "no query"),
        ("expectOutcome", None, "Make a move first"),
        ("delete", None, "cannot be deleted"),
        ("deleteGame", None, "no game"),
        ("explode", None, "unknown edit"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(start, kind, value, cause):
    tab = start(position(table=[[], [], [{"name": "Warden", "count": 5}], []]))
    answer = tab.ask(edit={"kind": kind, "value": value})
    assert answer.status == 400
    assert cause in answer.json["error"]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_recorded_passes_check(start, server, seed):
    rng = random.Random(seed)
    tab = start()
    for pack in ("expansion", "arcana")[:seed]:
        tab.arrange("pack", subject=pack, value=True)
    for index, card in enumerate(rng.sample(tab.kit["palette"]["cards"], 10)):
        tab.arrange("add", subject=card["name"], player=1 + index % 2, inHand=index > 3)
    subjects = [subject for group in tab.view["subjects"] for subject in group]
    for _ in range(20):
        offers = tab.view["frame"]["offers"]
        aims = rng.choice(["legal", "legal", "aims"])
        offer = rng.choice([offer for offer in offers if offer[aims]])
        tab.move(offer["action"], offer["from"], rng.choice(offer[aims])).edit("expectOutcome")
        tab.edit("expect", rng.choice([*subjects, "hero:1", "card:1:0", "card:2:0", "card:3:0"]))

    assert tab.save(f"random-{seed}").json["saved"] == [
        f"input/random-{seed}.json",
        f"ref/ref_random-{seed}.json",
    ]
    result = invoke("check", server.folder)
    assert result.exit_code == 0, result.output
