"""Which one fault an engine's failures are put down to."""

import json
import sys
from functools import cache, partial

import pytest

from gamebatch.documents.document import decode
from gamebatch.games.gwentstone.game import GAME
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled
from gamebatch.replay.loop import all_entries
from gamebatch.tools.conformance.engine import Answer
from gamebatch.tools.conformance.form import has_wrong_form
from gamebatch.tools.conformance.generator import Generator
from gamebatch.tools.conformance.judging import judge_answer
from gamebatch.tools.conformance.shrinker import Shrinker
from gamebatch.tools.golden.suite import Case
from tests.faulty_engines import FAULTS, SOURCE, source_with
from tests.support import write

FORM = "mismatch: the output's form (a key's name or a value's type)"
CARRIED = "startGame, rule 2.1, state carries over between games"


class Engine:
    """Each run starts afresh, as a process does."""

    def __init__(self, source):
        self.code = compile(source, "engine", "exec")

    def run(self, name, content, expected_bytes=0):
        namespace = {"__name__": "faulty"}
        exec(self.code, namespace)
        try:
            return Answer(namespace["play"](json.loads(content)))
        except (IndexError, AssertionError) as error:
            return Answer(None, "crash", (), type(error).__name__)


def changed(old, new):
    assert SOURCE.count(old) == 1
    return SOURCE.replace(old, new)


def settled(value):
    return read_settled(decode("a.json", json.dumps(value).encode()), Options())


def fault_of(source, scenario, can_rerun=True, expected=None):
    run = partial(Engine(source).run, "")
    answer = run(json.dumps(scenario.rules.tester().export(scenario)).encode())
    expected = expected or all_entries(scenario)
    fault = judge_answer(
        Case("a", "a", ""), scenario, expected, answer, None, run if can_rerun else None
    ).fault
    return fault and str(fault)


@cache
def suite():
    return [settled(file) for file in Generator(GAME.with_options(Options("lite")), 1).files(6, 2)]


def faults_of(source, can_rerun=True):
    return {fault_of(source, scenario, can_rerun) for scenario in suite()} - {None}


def duel(ones, twos, *games):
    """Free cards, drawn in this order. Player one has King Mudface and starts; player two has Lord Royce."""
    heroes = {"playerOneHero": "King Mudface", "playerTwoHero": "Lord Royce"}
    decks = [[{"name": name, "mana": 0, "health": 9, "attackDamage": 1} for name in n] for n in (ones, twos)]
    start = {key: {"name": name, "mana": 0} for key, name in heroes.items()}
    start |= {"shuffle": False, "startingPlayer": 1}
    games = [{"startGame": start, "actions": actions} for actions in games]
    return settled(
        {"playerOneDecks": {"decks": decks[:1]}, "playerTwoDecks": {"decks": decks[1:]}, "games": games}
    )


def aimed(command, source, target):
    return {
        "command": command,
        "cardAttacker": dict(zip("xy", source, strict=True)),
        "cardAttacked": dict(zip("xy", target, strict=True)),
    }


PLACE, END = {"command": "placeCard", "handIdx": 0}, {"command": "endPlayerTurn"}
TABLE, FROZEN = {"command": "getCardsOnTable"}, {"command": "getFrozenCardsOnTable"}
AT = {"command": "getCardAtPosition", "x": 3, "y": 0}
WEAKEN, ATTACK = aimed("cardUsesAbility", (1, 0), (3, 0)), aimed("cardUsesAttack", (1, 0), (3, 0))
BLESS, FREEZE = ({"command": "useHeroAbility", "affectedRow": 3},) * 2


@pytest.mark.parametrize("query", [TABLE, AT, FROZEN])
def test_wrong_attack_is_blamed_on_the_move_that_changed_attack(query):
    actions = [PLACE, END, PLACE, WEAKEN, FROZEN, END, BLESS, END, ATTACK, FREEZE, query]
    scenario = duel(["Sentinel"], ["The Ripper"], actions)
    assert fault_of(source_with("attack goes below 0"), scenario) == "cardUsesAbility, rule 4.3"


@pytest.mark.parametrize("query", [TABLE, AT, FROZEN])
def test_wrong_health_is_blamed_on_the_move_that_changed_health(query):
    scenario = duel(["Sentinel"], ["The Ripper"], [PLACE, BLESS, END, PLACE, WEAKEN, FREEZE, query])
    source = changed('minion["health"] += 1', 'minion["health"] += 2')
    assert fault_of(source, scenario) == "useHeroAbility, rule 4.9"


def test_a_card_is_told_from_its_twin():
    actions = [PLACE, BLESS, END, PLACE, END, PLACE, END, aimed("cardUsesAttack", (1, 0), (3, 1)), TABLE]
    source = changed('minion["health"] += 1', 'minion["health"] += 2')
    assert fault_of(source, duel(["Sentinel"] * 2, ["The Ripper"], actions)) == "useHeroAbility, rule 4.9"


def test_a_wrong_position_is_blamed_on_the_placing():
    scenario = duel(["Sentinel", "Berserker"], ["Miraj"], [PLACE, END, END, PLACE, BLESS, TABLE])
    source = changed(
        "row.append(self.hands[self.turn].pop(index))", "row.insert(0, self.hands[self.turn].pop(index))"
    )
    assert fault_of(source, scenario).startswith("placeCard")


def rewriting(old, new):
    """An engine that replaces a pattern in the text of its output."""
    return changed(
        "    return output\n",
        f"    import re\n    return json.loads(re.sub({old!r}, {new!r}, json.dumps(output)))\n",
    )


WRONG_FORMS = {
    "renamed": rewriting('"attackDamage"', '"attack_damage"'),
    "another word": rewriting('"health"', '"hp"'),
    "no name": rewriting('"name"', '"title"'),
    "renamed command": rewriting('"command"', '"cmd"'),
    "renamed output": rewriting('"output"', '"result"'),
    "renamed error": rewriting('"error"', '"message"'),
    "renamed ending": rewriting('"gameEnded"', '"end"'),
    "missing": rewriting(r'"mana": \d+, ', ""),
    "missing echo": rewriting(r'"playerIdx": \d, ', ""),
    "extra": rewriting('"description"', '"frozen": false, "description"'),
    "strings": rewriting(r": (\d+)", r': "\1"'),
    "answers as strings": rewriting(r'"output": (\d+)', r'"output": "\1"'),
    "null for nothing": rewriting(r'"output": \[\]', '"output": null'),
}
START_ROUND = "        self.start_round()\n\n    def start_round"


def keeping(field):
    """An engine whose next game starts with this field as the last game left it."""
    kept = f"        self.{field} = getattr(Game, 'last', self).{field}\n        Game.last = self\n"
    return changed(START_ROUND, kept + START_ROUND)


LEFT_OVERS = {
    **{field: keeping(field) for field in ("turn", "round", "mana", "table", "hands", "decks", "heroes")},
    "shuffled decks": source_with("decks stay shuffled for the next game"),
    "a crash": changed(
        START_ROUND, "        assert not hasattr(Game, 'last')\n        Game.last = self\n" + START_ROUND
    ),
}


@pytest.mark.parametrize("name", WRONG_FORMS)
def test_a_wrong_form_is_one_fault(name):
    assert faults_of(WRONG_FORMS[name]) == {FORM}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"name": "A", "health": 1}, "No card."),
        ("No card.", {"name": "A", "health": 1}),
        ([{"name": "A", "health": 1}], [{"name": "B"}]),
        ({"name": "A", "counters": {"shield": 1}}, {"name": "A"}),
        ({"name": "A", "counters": {"shield": 1}}, {"name": "A", "counters": {"rust": 1}}),
        ({"a1": "x"}, {"b1": "x"}),
        ([None], [1]),
    ],
)
def test_another_answer_is_no_wrong_form(ours, theirs):
    assert not has_wrong_form({"command": "get", "output": ours}, {"command": "get", "output": theirs})


@pytest.mark.parametrize("name", LEFT_OVERS)
def test_state_that_carries_over_is_one_fault(name):
    assert faults_of(LEFT_OVERS[name]) == {CARRIED}


def test_outputs_alone_do_not_show_that_state_carries_over():
    found = faults_of(LEFT_OVERS["mana"], can_rerun=False)
    assert found
    assert CARRIED not in found


def test_a_broken_rule_is_neither():
    for name, fault in FAULTS.items():
        if fault.edition == "lite" and name != "decks stay shuffled for the next game":
            assert not faults_of(source_with(name)) & {FORM, CARRIED}, name


def test_a_wrong_count_of_games_keeps_its_rule():
    source = changed(
        "        self.hands, self.mana =",
        "        wins[1] += hasattr(Game, 'last')\n        Game.last = self\n        self.hands, self.mana =",
    )
    scenario = duel(["Sentinel"], ["Miraj"], [], [{"command": "getTotalGamesPlayed"}])
    assert fault_of(source, scenario) == "getTotalGamesPlayed, rule 6.9"


def test_a_wrong_reference_is_not_put_down_to_earlier_games():
    ask = {"command": "getPlayerTurn"}
    expected = [ask | {"output": 1}, ask | {"output": 1}, ask | {"output": 2}]
    assert fault_of(SOURCE, duel(["Sentinel"], ["Miraj"], [ask], [ask, ask]), expected=expected) != CARRIED


@pytest.mark.parametrize(
    ("source", "fault", "games"),
    [
        (WRONG_FORMS["renamed"], FORM, 1),
        (LEFT_OVERS["mana"], CARRIED, 2),
        (LEFT_OVERS["a crash"], CARRIED, 2),
    ],
    ids=["form", "mana", "crash"],
)
def test_shrinking_keeps_the_fault(source, fault, games):
    shrinker = Shrinker(Engine(source), "small.json", Options())
    shrinker.shrink(suite()[0])
    small = shrinker.best.candidate.scenario
    assert (fault_of(source, small), len(small.games)) == (fault, games)
    assert sum(len(game.actions) for game in small.games) <= 10


def test_check_and_shrink_name_the_fault(cli):
    cli("generate", "--out", ".", "--files", 2, "--edition", "lite")
    write("engine.py", LEFT_OVERS["mana"])
    engine = ("--engine", f'"{sys.executable}" -S engine.py {{input}} {{output}}')
    checked = cli("check", *engine)
    assert (checked.exit_code, f"FAULT {CARRIED}: 2 files" in checked.stdout) == (1, True)
    shrunk = cli("shrink", "input/lite_0_000.json", *engine, "-o", "small.json", "--max-runs", 4)
    assert "state carries over between games" in shrunk.stdout
