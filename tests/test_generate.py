import json
import re
from functools import cache
from pathlib import Path

import pytest

import gamebatch
from gamebatch.documents.document import decode
from gamebatch.games.gwentstone.game import GAME
from gamebatch.games.gwentstone.testing.checks import checks_in, pairs
from gamebatch.games.gwentstone.testing.reachable import reachable
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled
from gamebatch.tools.conformance.generator import DEFAULT_FILES, DEFAULT_GAMES, Generator
from gamebatch.tools.conformance.judging import judge_answer
from gamebatch.tools.conformance.shrinker import Shrinker
from gamebatch.tools.golden.suite import Case
from tests import naive_engine
from tests.faulty_engines import FAULTS, InProcess, source_with
from tests.rules import refusals
from tests.support import ROOT, position, process, read, write

# The others need a combination that only the graded suite seeks.
PLAIN_FAULTS = {
    name: fault
    for name, fault in FAULTS.items()
    if name not in ("The Cursed One acts again after a kill", "Kocioraw skips Disciple")
}


@cache
def default_suite(edition, seed):
    """Each file's bytes, and the naive model's output for it."""
    generator = Generator(GAME.with_options(Options(edition)), seed)
    files = [json.dumps(file).encode() for file in generator.files(DEFAULT_FILES, DEFAULT_GAMES)]
    assert generator.missed() == []
    return [(content, naive_engine.play(json.loads(content))) for content in files]


def first_failure(name, seed):
    engine = InProcess(source_with(name))
    suite = default_suite(FAULTS[name].edition, seed)
    return next((pair for pair in suite if engine.run("", pair[0]).entries != pair[1]), None)


def is_plain(file):
    sides = [file[key] for key in ("playerOneDecks", "playerTwoDecks")]
    return (
        len(file) == 3
        and all(side["nrDecks"] == len(side["decks"]) for side in sides)
        and all(len(deck) == side["nrCardsInDeck"] for side in sides for deck in side["decks"])
        and all(
            len(game["startGame"]) == 6 and abs(game["startGame"]["shuffleSeed"]) <= 2**31
            for game in file["games"]
        )
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_default_suite_catches_every_faulty_engine(seed):
    assert [name for name in PLAIN_FAULTS if first_failure(name, seed) is None] == []


def test_every_fault_shrinks(cli):
    for name, fault in PLAIN_FAULTS.items():
        content, expected = first_failure(name, 1)
        scenario, engine = read_settled(decode("a.json", content), Options()), InProcess(source_with(name))
        found = judge_answer(Case("a", "a.json", ""), scenario, expected, engine.run("", content)).fault
        shrinker = Shrinker(engine, "small.json", Options())
        shrinker.shrink(scenario)
        small = json.loads(shrinker.best.candidate.content)
        assert sum(len(game["actions"]) for game in small["games"]) <= 25, name
        assert shrinker.runs < 100, name
        assert shrinker.best.result.fault == found, name
        assert engine.run("", shrinker.best.candidate.content).entries != naive_engine.play(small), name
        assert (is_plain(small), naive_engine.is_classic(small)) == (True, fault.edition == "classic"), name
        assert (
            json.loads(cli("coverage", write("small.json", small), "--json").stdout)["openRulesTouched"] == []
        )


@pytest.mark.parametrize("edition", ["lite", "classic"])
def test_files_are_plain_in_their_edition_and_agree_with_the_naive_model(edition):
    for content, expected in default_suite(edition, 1):
        file = json.loads(content)
        assert (is_plain(file), naive_engine.is_classic(file)) == (True, edition == "classic")
        assert gamebatch.run(file) == expected
        assert not {entry.get("error") for entry in expected} & {
            refusals.message(f"5.0.{n}") for n in range(1, 6)
        }


def test_the_pairs_sought_are_those_that_the_rule_tests_can_stage():
    staged = {
        (first, second)
        for kind, rules in refusals.CHECKS.items()
        for index, first in enumerate(rules)
        for second in rules[index + 1 :]
        if not first.startswith("5.0") and refusals.can_fail_together(kind, first, second)
    }
    checks = checks_in(reachable(GAME.ruleset))
    found = {pair for command in checks for pair in pairs(command, checks[command])}
    assert {pair for pair in found if not pair[0].startswith("5.0")} == staged


def test_the_same_seed_gives_the_same_bytes_and_nothing_is_overwritten(cli):
    def contents(folder):
        return {path.name: path.read_bytes() for path in Path(folder).rglob("*.json")}

    for folder in ("a", "b"):
        assert process("generate", "--out", folder, "--seed", -4, "--files", 2, "--games", 1).returncode == 0
    assert (contents("a"), len(contents("a"))) == (contents("b"), 4)
    mine = write("a/ref/ref_lite_-4_001.json", "mine")
    again = ("generate", "--out", "a", "--seed", -4, "--files", 2, "--games", 1)
    assert (cli(*again).exit_code, mine.read_text()) == (2, "mine")
    assert (cli(*again, "--force").exit_code, contents("a")) == (0, contents("b"))


def test_open_rules_and_packs_are_exercised_on_request(cli):
    cli(
        "generate", "--out", "s", "--edition", "classic", "--pack", "expansion", "--open-rules", "--files", 12
    )
    assert not any("packs" in read(path) for path in Path("s/input").iterdir())
    assert cli("check", "s", "--strict").exit_code == 0
    report = json.loads(cli("coverage", "s", "--open-rules", "--json").stdout)
    assert {"3.4", "4.14", "5.0.1", "5.0.2", "5.0.3", "5.0.4", "5.0.5", "5.0.6", "6.7", "6.9"} == set(
        report["openRulesTouched"]
    )
    assert "Night Piper triggers" in report["groups"]["card effects"]["reached"]


def test_coverage_names_what_is_reached_and_missed(cli):
    attack = {"command": "cardUsesAttack", "cardAttacker": "Berserker", "cardAttacked": "Sentinel"}
    write(
        "input/a.json",
        position(attack, table=[["Sentinel"], ["Goliath"], [], [{"name": "Berserker", "spent": True}]]),
    )
    groups = json.loads(cli("coverage", "--json").stdout)["groups"]
    assert groups["refusals"]["reached"] == ["5.2.2"]
    assert groups["pairs of checks"]["reached"] == ["cardUsesAttack 5.2.2 with 5.2.4"]
    assert "missed: 5.2.4" in cli("coverage").stdout


@pytest.mark.parametrize(("edition", "column"), [("lite", 0), ("classic", 2)])
def test_the_documented_figures_are_current(cli, course, edition, column):
    for index, (content, _) in enumerate(default_suite(edition, 1)):
        write(f"input/{index}.json", content)
    page = (ROOT / "docs" / "other-engines.md").read_text("utf-8")
    for offset, folder in enumerate((course / edition, ".")):
        report = json.loads(cli("coverage", folder, "--json").stdout)
        assert report["openRulesTouched"] == []
        for name, group in report["groups"].items():
            cell = re.search(rf"^\| {name} \|(.*)", page, re.MULTILINE)[1].split("|")[column + offset]
            assert cell.strip() == f"{len(group['reached'])} of {len(group['reached'] + group['missed'])}"


@pytest.mark.parametrize(
    ("files", "games", "limit"), [(10**9, 1, "10000"), (1, 1001, "1000"), (1001, 100, "100,000")]
)
def test_a_suite_over_a_limit_is_refused_before_anything_is_written(cli, files, games, limit):
    result = cli("generate", "--out", "s", "--files", files, "--games", games)
    assert result.exit_code == 2
    assert re.search(rf"\b{limit}\b", result.stderr)
    assert not Path("s").exists()


def test_a_suite_with_random_picks_is_written_as_it_was_played(cli):
    blow = {"do": "damage", "amount": 9, "target": {"from": "enemyMinions", "random": 1}}
    card = {"kind": "minion", "row": "back", "mana": 0, "attackDamage": 1, "health": 1}
    cards = [card | {"name": name, "triggers": [{"on": "placed", "effect": blow}]} for name in "ABCD"]
    write("gamblers.json", {"formatVersion": 1, "name": "gamblers", "cards": cards})
    cli("generate", "--out", ".", "--pack", "gamblers.json", "--files", 6)
    assert not any("formatVersion" in read(path) for path in Path("input").iterdir())
    # Moves scripted for other picks would point at cards that are not there.
    assert json.loads(cli("coverage", "--json").stdout)["openRulesTouched"] == []
