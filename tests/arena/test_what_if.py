import json
from random import Random

import pytest

from gamebatch.games.gwentstone.bots.changes import Change
from gamebatch.games.gwentstone.bots.deals import default_pool
from gamebatch.kit import Options
from gamebatch.tools.balance.what_if import WhatIf
from tests.support import invoke, write

DECKS = {
    "playerOneDecks": {"decks": [[{"name": "Goliath", "count": 10}]]},
    "playerTwoDecks": {"decks": [[{"name": "Goliath", "count": 10}]]},
    "games": [
        {
            "startGame": {
                "playerOneHero": "General Kocioraw",
                "playerTwoHero": "General Kocioraw",
                "shuffleSeed": 0,
            },
            "actions": [],
        }
    ],
}


def pair(luck, strength):
    seats = [1 if luck[0] < strength else 2, 2 if luck[1] < strength else 1]
    return [{"end": "win", "faults": [], "winningSeat": seat} for seat in seats]


@pytest.mark.parametrize("deals", [10, 100])
def test_intervals_hold_a_known_truth(deals):
    rng, hits = Random(deals), [0, 0]
    for _ in range(200):
        what_if = WhatIf([Change("A"), Change("A", "mana", 1)])
        for _ in range(deals):
            first = rng.random()
            luck = (first, first if rng.random() < 0.5 else rng.random())
            what_if.add([pair(luck, 0.45), pair(luck, 0.65)])
        row = what_if.report("bot")["whatIf"]["changes"][1]
        for index, (key, truth) in enumerate([("winRate", 0.65), ("difference", 0.2)]):
            hits[index] += row[key]["low"] <= truth <= row[key]["high"]
    assert min(hits) >= 184
    if deals == 100:
        # Unpaired, the interval would be about 0.23 wide.
        assert row["difference"]["high"] - row["difference"]["low"] < 0.19


def test_only_one_side_changes(cli):
    write("decks.json", DECKS)
    flags = ["--vary", "Goliath.cost=9999", "--swap", "Goliath=Goliath", "--games", 6, "-j", 1]
    result = invoke("balance", "decks.json", *flags, "--json", "--out", "out")
    unchanged, unplayable, same = json.loads(result.stdout)["whatIf"]["changes"]
    assert unplayable["winRate"]["value"] == 0
    assert same["winRate"] == unchanged["winRate"]
    assert same["difference"]["value"] == 0


@pytest.mark.parametrize(
    ("flag", "text", "cause"),
    [
        ("--vary", "Goliat.mana=1..2", "unknown card"),
        ("--vary", "Goliath.speed=1..2", "no stat"),
        ("--vary", "General Kocioraw.health=1..2", "no stat"),
        ("--vary", "Goliath.mana=3..1", "is empty"),
        ("--vary", "Goliath.mana=-1..x", "expected numbers"),
        ("--vary", "Goliath.mana=0..50", "at most 50"),
        ("--vary", "Goliath.health=0..1", "at least 1"),
        ("--vary", "Warden.mana=1", "no deck holds"),
        ("--swap", "Goliath", "expected a form"),
        ("--swap", "Goliath=General Kocioraw", "only with a hero"),
    ],
)
def test_bad_changes(cli, flag, text, cause):
    write("decks.json", DECKS)
    result = invoke("balance", "decks.json", flag, text)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_tokens_are_never_dealt(cli):
    imp = {"name": "Imp", "kind": "minion", "row": "back", "mana": 0, "attackDamage": 1, "health": 1}
    write(
        "pack.json",
        {"formatVersion": 1, "name": "p", "cards": [imp | {"token": True}, imp | {"name": "Elf"}]},
    )
    pool = default_pool(Options(packs=("pack.json", "arcana")))
    dealt = [card.type for deck in pool.decks.values() for card in deck]
    assert {"Imp", "Elf"} & {card.name for card in dealt} == {"Elf"}
    assert {"spell", "secret"} <= {card.kind for card in dealt}
    write("decks.json", DECKS | {"packs": ["pack.json"], "playerTwoDecks": {"decks": [["Imp"]]}})
    assert "is a token" in invoke("balance", "decks.json").stderr
