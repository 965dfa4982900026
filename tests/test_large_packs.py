"""Work grows in step with a pack. Calls are counted, since time is too noisy to test."""

import cProfile
import pstats

import pytest

from tests.support import plain_scenario, write


def write_pack(size, summoned="M0"):
    def card(number):
        effect = [
            {"do": "summon", "card": summoned},
            {"do": "counter", "target": "self", "type": f"c{number}", "amount": f"self.counters.c{number}"},
        ]
        stats = {"mana": 1, "attackDamage": 1, "health": 1, "row": "back", "counters": {f"c{number}": 1}}
        return {
            "name": f"M{number}",
            "kind": "minion",
            **stats,
            "triggers": [{"on": "died", "effect": effect}],
        }

    counters = {f"c{number}": {} for number in range(size)}
    pack = {"formatVersion": 1, "name": "big", "counters": counters, "cards": list(map(card, range(size)))}
    return write(f"pack-{size}.json", pack)


@pytest.mark.parametrize("command", ["run game.json", "validate game.json", "cards", "schema"])
def test_each_further_card_costs_the_same(cli, command):
    def calls(size):
        pack = write_pack(size)
        write("game.json", plain_scenario(deck=[{"name": f"M{number}"} for number in range(size)]))
        with cProfile.Profile() as profile:
            assert cli(*command.split(), "--pack", pack).exit_code == 0
        return pstats.Stats(profile).total_calls

    calls(1)  # Imports happen here.
    first, second, third = calls(50), calls(150), calls(250)
    assert third - second < 1.1 * (second - first)


def test_a_misspelt_name_on_every_card_gives_a_bounded_report(cli):
    result = cli("cards", "--pack", write_pack(300, summoned="Sentinal"))
    assert result.exit_code == 2
    assert 'did you mean "Sentinel"?' in result.stderr
    assert "stopped after" in result.stderr


def test_a_card_of_another_kind_cannot_be_summoned(cli):
    result = cli("cards", "--pack", write_pack(1, summoned="Lord Royce"))
    assert result.exit_code == 2
    assert 'unknown minion "Lord Royce"' in result.stderr
