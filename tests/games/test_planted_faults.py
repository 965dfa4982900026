"""The default suite of Harbour catches engines with one small fault each."""

import pytest

import gamebatch
from tests.games.examples import HARBOUR, edited
from tests.support import invoke, read, write

HOLDS = "        if self.card not in own.hand:"
PAYS = "        if own.coins < self.card.cost:"
DUMPS = "        if self.card not in port.traders[port.turn].hand:"
GUARDS = "elif port.traders[self.rival].dog:"
AIMS_AT_SELF = "or self.rival == port.turn:"
SWAP = "own.hand, rival.hand = rival.hand, own.hand"
DUMP_PAYS = "port.traders[port.turn].coins += 1"


def unless(check, case):
    return check, f"{check[:-1]} and not ({case}):"


def forgets(check, card):
    return unless(check, f"type(self.card) is {card}")


FAULTS = {
    **{f"{card} need not be held": forgets(HOLDS, card) for card in ("Dog", "Barter")},
    **{f"{card} needs no coins": forgets(PAYS, card) for card in ("Silk", "Spy", "Barter")},
    **{f"{card} passes a dog": forgets(GUARDS, card) for card in ("Thief", "Spy", "Barter")},
    "any Spy can be dumped": forgets(DUMPS, "Spy"),
    "a dog does not guard player 4": unless(GUARDS, "self.rival == 4"),
    "a Dog can be aimed": ("if self.rival is None else", "if not self.rival or type(self.card) is Dog else"),
    "a Spy can look at its own hand": forgets(AIMS_AT_SELF, "Spy"),
    "Silk needs one coin more": (PAYS, PAYS[:-1] + " + (type(self.card) is Silk):"),
    "Barter is free": ("-= self.card.cost", "-= self.card.cost * (type(self.card) is not Barter)"),
    "a Thief takes what is not there": ("min(2, rival.coins)", "2"),
    "a Thief takes nothing from the poor": ("min(2, rival.coins)", "2 * (rival.coins > 1)"),
    "a Thief's victim keeps the coins": ("        rival.coins -= taken\n", ""),
    "a Spy overlooks Silk": ("Tea | Silk", "Tea"),
    "a Spy counts two cards at most": ("Silk) for card in rival.hand", "Silk) for card in rival.hand[:2]"),
    "a Spy costs its victim a coin": ("        hand = ", "        rival.coins -= rival.coins > 0; hand = "),
    "Barter swaps coins too": (SWAP, SWAP + "; own.coins, rival.coins = rival.coins, own.coins"),
    "a dog never leaves player 3": ("[self.turn].dog = False", "[self.turn].dog &= self.turn == 3"),
    "dumping Silk pays double": (DUMP_PAYS, DUMP_PAYS + " + (type(self.card) is Silk)"),
    "a tie goes to the first": ("Outcome.shared(number", "Outcome(min(number", "== most)", "== most))"),
    "the last copy of a card is played": (
        "own.hand.remove(self.card)",
        "own.hand.reverse(); own.hand.remove(self.card); own.hand.reverse()",
    ),
}


@pytest.mark.parametrize("seed", range(5))
def test_the_default_suite_catches_every_fault(seed, tmp_path):
    said = invoke("generate", "--rules", HARBOUR, "--out", ".", "--seed", seed).stdout
    reached, _, goals = said.split()[-4:-1]
    assert reached == goals
    cases = [(path, read(tmp_path / "ref" / f"ref_{path.name}")) for path in (tmp_path / "input").iterdir()]

    def passes(rules):
        try:
            return all(gamebatch.run(scenario, rules=rules) == reference for scenario, reference in cases)
        except gamebatch.ScenarioError as error:
            # An engine that lets a wrong move through may then fail on it.
            if "the game failed" not in str(error):
                raise
            return False

    assert passes(HARBOUR)
    engines = {
        name: write(f"{at}.py", edited(HARBOUR, *change)) for at, (name, change) in enumerate(FAULTS.items())
    }
    assert [name for name, engine in engines.items() if passes(engine)] == []
