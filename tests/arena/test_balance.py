import json
from pathlib import Path

from tests.packs import card, pack
from tests.support import position, write

DECK = [{"name": name, "count": 4} for name in ("Sentinel", "Berserker", "Warden", "Miraj")]


def scenario(one, two):
    start = {"playerOneHero": "King Mudface", "playerTwoHero": "General Kocioraw", "shuffle": False}
    decks = {"playerOneDecks": {"decks": [one]}, "playerTwoDecks": {"decks": [two]}}
    return write("decks.json", decks | {"games": [{"startGame": start, "actions": []}]})


def copies(**counts):
    return [{"name": name, "count": count} for name, count in counts.items()]


def report(cli, one, two, *flags):
    return json.loads(cli("balance", scenario(one, two), "--json", *flags).stdout)


def kinds(found):
    return [warning["kind"] for warning in found["warnings"]]


def test_an_overpowered_card_tops_the_list(cli):
    name = "<i>Titan</i>"
    write("pack.json", pack(card(name, attackDamage=30, health=99)))
    found = report(
        cli, [*DECK, name], [*DECK, "Goliath"], "--pack", "pack.json", "--games", 120, "--out", "out"
    )
    best = found["cards"][0]
    assert best["name"] == name
    assert best["difference"]["low"] > 0
    assert best["earlyDifference"]["low"] > 0
    assert found["decks"][0]["name"] == "playerOneDecks[0]"
    assert found["decks"][0]["winRate"]["low"] > 0.5
    page = Path("out/balance.html").read_text("utf-8")
    assert "&lt;i&gt;Titan" in page
    assert name not in page
    assert "<circle" in page


def test_identical_decks_come_out_level(cli):
    found = report(cli, DECK, DECK, "--bot", "random", "--games", 1000)
    for deck in found["decks"]:
        assert 0.42 < deck["winRate"]["low"] < 0.5 < deck["winRate"]["high"] < 0.58
    assert round(sum(seat["winRate"]["value"] for seat in found["seats"]), 3) == 1
    assert found["warnings"] == []


def test_a_scenario_with_no_decks_is_refused(cli):
    assert "no decks to play with" in cli("balance", write("a.json", position())).stderr


def test_an_unplayable_card_in_the_better_deck_is_below_zero(cli):
    write("pack.json", pack(card("Titan", attackDamage=15, health=30), card("Brick", mana=500)))
    better, worse = copies(Warden=7, Miraj=6, Brick=6, Titan=1), copies(Sentinel=18, Brick=1, Titan=1)
    found = report(cli, better, worse, "--pack", "pack.json", "--games", 300)
    assert found["cards"][0]["name"] == "Titan"
    brick = next(row for row in found["cards"] if row["name"] == "Brick")
    assert brick["difference"]["high"] < 0
    assert brick["earlyDifference"]["value"] < 0
    assert [deck["copies"] for deck in brick["byDeck"]] == [6, 1]


# The first seat answers illegally once in each of the first two games, and crashes in the third.
FAULTY_BOT = """
from pathlib import Path
asked = 0
def choose(view, moves):
    global asked
    asked += 1
    if asked == 1:
        with open({log!r}, "a") as log:
            log.write("x")
        starts = len(Path({log!r}).read_text())
        if starts == 5:
            raise ValueError("<b>oops</b>")
        if starts in (1, 3):
            return "nonsense"
    return next(move for move in moves if move["command"] == "endPlayerTurn")
"""


def test_lost_turns_and_pairs_left_out_are_said_everywhere(cli, tmp_path):
    write("bot.py", FAULTY_BOT.format(log=str(tmp_path / "starts")))
    flags = ("--games", 6, "--rounds", 2, "--jobs", 1, "--move-time", 10_000, "--out", "out")
    result = cli("balance", scenario(DECK, DECK), "--bot", "bot.py", *flags)
    assert result.exit_code == 0
    found = json.loads(Path("out/balance.json").read_bytes())
    assert found["pairs"] == 2
    assert found["pairsLeftOut"] == 1
    assert found["lostTurns"] == 2
    assert found["faults"] == {"crash": 1, "illegal": 2}
    assert [(fault["cause"], fault["game"]) for fault in found["firstFaults"]] == [
        ("illegal", 0),
        ("crash", 2),
    ]
    assert kinds(found) == ["pairs-left-out", "lost-turns", "unfinished", "few-games"]
    page = Path("out/balance.html").read_text("utf-8")
    for text in (result.stderr, page):
        assert "1 of 3 pairs of games is left out" in text
        assert "lost 2 turns to illegal answers" in text
        assert "--bot-output" in text
    assert "First in game 2" in page
    assert "<b>oops" not in page


def test_a_bot_that_always_forfeits_is_an_error(cli):
    write("bot.py", "def choose(view, moves):\n    raise ValueError\n")
    result = cli("balance", scenario(DECK, DECK), "--bot", "bot.py", "--games", 2, "--jobs", 1)
    assert result.exit_code == 2
    assert "nothing to report" in result.stderr


def test_an_empty_deck_and_a_deck_of_one_card_are_reported(cli):
    found = report(cli, copies(Sentinel=3), [], "--games", 20, "--out", "out")
    assert found["cards"][0]["difference"]["value"] is None
    assert kinds(found) == ["lopsided", "few-games"]
    assert "No data for Sentinel" in Path("out/balance.html").read_text("utf-8")
