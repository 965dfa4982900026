import json

import pytest

from tests.support import hero, minion, plain_scenario, write

START = "$.games[0].startGame"
ACTION = "$.games[0].actions[0]"
CARD = "$.playerOneDecks.decks[0][0]"
ENVIRONMENT = {"name": "Firestorm", "mana": 1}


def action(command, **arguments):
    return plain_scenario({"command": command, **arguments})


def two_starting_players():
    scenario = plain_scenario()
    scenario["games"][0]["startingPlayer"] = 2
    return scenario


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (action("plaecCard"), f'{ACTION}.command: unknown command "plaecCard"; did you mean "placeCard"?'),
        (action("placeCard"), f'{ACTION}: "handIdx" is missing'),
        (action("placeCard", handIdx=-1), f"{ACTION}.handIdx: expected a whole number, 0 or more"),
        (action("placeCard", handIdx=True), f"{ACTION}.handIdx: expected a whole number"),
        (action("placeCard", handIdx=1.5), f"{ACTION}.handIdx: expected a whole number"),
        (action("placeCard", handIdx=2**31), "from 0 to 2147483647"),
        (action("getPlayerMana", playerIdx=0), f"{ACTION}.playerIdx: expected 1 or 2"),
        (
            action("useHeroAbility", affectedRow=4),
            f"{ACTION}.affectedRow: expected a whole number from 0 to 3",
        ),
        (action("useAttackHero", cardAttacker={"x": 0, "y": -1}), f"{ACTION}.cardAttacker.y: expected"),
        (
            plain_scenario(deck=[minion("Golaith")]),
            f'{CARD}.name: unknown card "Golaith"; did you mean "Goliath"',
        ),
        (plain_scenario(deck=[hero()]), "is a hero, and cannot be in a deck"),
        (plain_scenario(deck=[minion(health=0)]), f"{CARD}.health: expected a whole number, 1 or more"),
        (plain_scenario(deck=[minion(mana=-1)]), f"{CARD}.mana: expected"),
        (plain_scenario(deck=[minion(attack=-1)]), f"{CARD}.attackDamage: expected"),
        (plain_scenario(playerOneHero=minion()), "is a minion, and cannot be a player's hero"),
        (plain_scenario(playerTwoDeckIdx=1), f"{START}.playerTwoDeckIdx: there is no deck 1"),
        (plain_scenario(shuffleSeed=2**63), f"{START}.shuffleSeed: expected"),
        (plain_scenario(shuffleSeed=-(2**63) - 1), f"{START}.shuffleSeed: expected"),
        (two_starting_players(), "says 2, but startGame.startingPlayer says 1"),
        (plain_scenario(deck=[ENVIRONMENT]) | {"edition": "lite"}, "exists only in the classic edition"),
        (
            action("getEnvironmentCardsInHand", playerIdx=1) | {"edition": "lite"},
            "only in the classic edition",
        ),
        (plain_scenario() | {"formatVersion": 3}, "format version 3 is newer"),
        ('{"games": [], "games": []}', 'duplicate key "games", first given on line 1'),
        ('{"comment": ' + "[" * 150 + "]" * 150 + "}", "deeper than the limit of 100"),
        ("[" * 5000, "nesting is deeper"),
        ('{"games": [', "the file ends too early"),
        ("7", "expected a scenario"),
    ],
    ids=lambda value: value[:50] if isinstance(value, str) else "",
)
def test_bad_input_is_named_before_any_output(cli, scenario, message):
    result = cli("run", write("bad.json", scenario))
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("bad.json:")
    assert message in result.stderr


def miscounted(key):
    scenario = plain_scenario()
    scenario["playerOneDecks"][key] = 9
    return scenario


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (plain_scenario(seed=1), 'unknown key "seed"; did you mean "shuffleSeed"?'),
        (miscounted("nrDecks"), "says 9, but the list has 1 deck"),
        (miscounted("nrCardsInDeck"), "says 9, but deck 0 has 3 cards"),
        (action("endPlayerTurn", handIdx=2), '"handIdx" does not apply here'),
        (plain_scenario(playerOneHero=hero() | {"health": 5}), '"health" does not apply here'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_warnings_are_errors_under_strict(cli, scenario, message):
    lenient, strict = (cli("run", write("odd.json", scenario), *flags) for flags in ((), ("--strict",)))
    assert (lenient.exit_code, lenient.stdout, strict.exit_code, strict.stdout) == (0, "[]", 2, "")
    assert message in lenient.stderr
    assert message in strict.stderr


def test_format_version_1_is_accepted(cli):
    assert cli("run", write("a.json", plain_scenario() | {"formatVersion": 1})).output == "[]"


def test_a_remembered_command_does_not_excuse_its_lookalike(cli):
    lookalikes = [{"command": "placeCard", "handIdx": index} for index in (1, True)]
    assert "actions[1].handIdx" in cli("run", write("a.json", plain_scenario(*lookalikes))).stderr


def test_messages_cannot_drive_the_terminal(cli):
    result = cli("run", write("a.json", json.dumps(action("\x1b[2J\u202e"), ensure_ascii=False)))
    assert "\\u001b[2J\\u202e" in result.stderr
    assert not {"\x1b", "\u202e"} & set(result.stderr)
