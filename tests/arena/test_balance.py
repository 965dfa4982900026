import json
from pathlib import Path

from tests.packs import card, pack
from tests.support import position, write

DECK = [{"name": name, "count": 4} for name in ("Sentinel", "Berserker", "Warden", "Miraj")]


def report(cli, one, two, *flags):
    start = {"playerOneHero": "King Mudface", "playerTwoHero": "General Kocioraw", "shuffle": False}
    decks = {"playerOneDecks": {"decks": [one]}, "playerTwoDecks": {"decks": [two]}}
    source = write("decks.json", decks | {"games": [{"startGame": start, "actions": []}]})
    return json.loads(cli("balance", source, "--json", *flags).stdout)


def test_an_overpowered_card_tops_the_list(cli):
    name = "<i>Titan</i>"
    write("pack.json", pack(card(name, attackDamage=30, health=99)))
    found = report(
        cli, [*DECK, name], [*DECK, "Goliath"], "--pack", "pack.json", "--games", 120, "--out", "out"
    )
    best = found["cards"][0]
    assert (best["name"], best["difference"]["low"] > 0, best["earlyDifference"]["low"] > 0) == (
        name,
        True,
        True,
    )
    assert (found["decks"][0]["name"], found["decks"][0]["winRate"]["low"] > 0.5) == (
        "playerOneDecks[0]",
        True,
    )
    page = Path("out/balance.html").read_text("utf-8")
    assert ("&lt;i&gt;Titan" in page, name in page, "<circle" in page) == (True, False, True)


def test_identical_decks_come_out_level(cli):
    found = report(cli, DECK, DECK, "--bot", "random", "--games", 1000)
    for deck in found["decks"]:
        assert 0.42 < deck["winRate"]["low"] < 0.5 < deck["winRate"]["high"] < 0.58
    assert round(sum(seat["winRate"]["value"] for seat in found["seats"]), 3) == 1


def test_a_scenario_with_no_decks_is_refused(cli):
    assert "no decks to play with" in cli("balance", write("a.json", position())).stderr
