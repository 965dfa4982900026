"""Messages that point past the symptom: open rules, earlier refusals and unmixed seeds."""

import warnings

import pytest

import gamebatch
from tests.support import plain_scenario, position, read, write

FROM_NOWHERE = {"command": "useAttackHero", "cardAttacker": {"x": 0, "y": 2}}
COIN = {
    "name": "Coin",
    "kind": "minion",
    "row": "back",
    "mana": 0,
    "attackDamage": 0,
    "health": 1,
    "triggers": [
        {"on": "placed", "effect": {"do": "damage", "amount": 1, "target": {"from": "heroes", "random": 1}}}
    ],
}


def test_an_expectation_that_holds_through_an_open_rule_is_a_warning_even_when_strict(cli):
    write("s.json", position(FROM_NOWHERE | {"expect": {"ok": False}}))
    for command in ("run", "validate"):
        result = cli(command, "s.json", "--strict")
        assert result.exit_code == 0
        assert result.stderr.count("warning: $.games[0].actions[0]: open rule 5.0.3") == 1


def test_advice_is_never_raised_by_the_api():
    scenario = position(FROM_NOWHERE | {"expect": {"ok": False}})
    with pytest.warns(gamebatch.ScenarioWarning, match="open rule 5.0.3"):
        gamebatch.run(scenario)
    with warnings.catch_warnings(action="error"):
        assert len(gamebatch.run(scenario)) == 1


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        (FROM_NOWHERE, "5.0.3"),
        ({"command": "useHeroAbility", "affectedRow": 0}, "4.14"),
        ({"command": "getCardAtPosition", "x": 4, "y": 0}, "6.7"),
        ({"command": "getTotalGamesPlayed"}, "6.9"),
    ],
)
@pytest.mark.parametrize("tool", [["validate", "input"], ["export", "input/s.json"], ["check", "--update"]])
def test_tools_that_publish_a_step_warn_of_its_open_rule_unless_it_is_named(cli, command, rule, tool):
    write("input/s.json", plain_scenario(command))
    assert cli("run", "input/s.json").stderr == ""
    result = cli(*tool, "--strict")
    assert result.exit_code == 0
    assert f"open rule {rule} decides" in result.stderr
    write("input/s.json", plain_scenario("getPlayerTurn", command | {"expect": {"rule": rule}}))
    result = cli(*tool, "--strict")
    assert result.exit_code == 0
    assert "open rule" not in result.stderr


def test_naming_an_open_rule_that_does_not_decide_fails(cli):
    write(
        "s.json", plain_scenario({"command": "getCardAtPosition", "x": 0, "y": 0, "expect": {"rule": "6.7"}})
    )
    assert cli("run", "s.json").exit_code == 1


FREEZE = {"command": "useHeroAbility", "affectedRow": 1}
FROZEN = {"command": "getFrozenCardsOnTable", "expect": {"output": ["Warden"]}}


def test_a_failed_expectation_names_an_earlier_refusal(cli):
    result = cli("run", write("s.json", position(FREEZE, FROZEN, table=[[], ["Warden"], [], []])))
    assert "earlier, useHeroAbility (command 0, line " in result.stderr
    assert "was refused by rule 5.5.1: Not enough mana" in result.stderr


def test_a_name_that_matches_nothing_names_an_earlier_refusal(cli):
    place = {"command": "placeCard", "card": "Goliath"}
    attack = {"command": "useAttackHero", "cardAttacker": "Goliath"}
    result = cli("run", write("s.json", position(place, attack, hands=[["Goliath"], []])))
    assert "was refused by rule 5.1.2" in result.stderr


def test_a_refusal_that_was_expected_or_is_in_another_game_is_not_named(cli):
    scenario = position(FREEZE | {"expect": {"rule": "5.5.1"}}, FROZEN)
    scenario["games"].insert(0, position(FREEZE)["games"][0])
    result = cli("run", write("s.json", scenario))
    assert result.exit_code == 1
    assert "earlier" not in result.stderr


def tosses(seeds, **header):
    write("coin.json", {"formatVersion": 1, "name": "coin", "cards": [COIN]})
    place, look = {"command": "placeCard", "handIdx": 0}, {"command": "getPlayerHero", "playerIdx": 1}
    (game,) = position(place, look, hands=[["Coin"], []])["games"]
    games = [game | {"startGame": game["startGame"] | {"shuffleSeed": seed}} for seed in seeds]
    return write("s.json", {**header, "packs": ["coin.json"], "games": games})


def test_version_2_picks_fairly_from_small_seeds_and_version_1_keeps_its_picks(cli):
    def hits(**header):
        return [entry["output"]["health"] for entry in gamebatch.run(tosses(range(400), **header))].count(29)

    assert hits(formatVersion=1) in (0, 400)
    assert 170 <= hits() == hits(formatVersion=2) <= 230


def test_the_mixed_seed_is_splitmix64():
    from gamebatch.kit import Chance

    # The first output of the reference generator for each seed.
    assert Chance(0).bits() == 0xE220A8397B1DCDAF
    assert Chance(1234567).bits() == 6457827717110365317


def test_validate_notes_a_random_pick_in_version_1_only(cli):
    result = cli("validate", tosses([1], formatVersion=1), "--strict")
    assert result.exit_code == 0
    assert "note: $.games[0].actions[0]: this makes a random pick" in result.stderr
    assert cli("validate", tosses([1])).stderr == ""


def test_a_new_game_with_packs_is_saved_as_version_2(cli):
    cli("play", "--against", "random", "--pack", "expansion", "--seed", 1, stdin="save mine\n")
    assert read("input/mine.json")["formatVersion"] == 2
