"""From an engine's failures to its faults. `python -m benchmarks diagnosis` tries every engine and seed."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from gamebatch.documents.document import decode
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled
from gamebatch.tools.conformance.diagnosis import Diagnosis
from gamebatch.tools.conformance.engine import Answer
from gamebatch.tools.conformance.form import has_wrong_form
from gamebatch.tools.conformance.judging import check_engine
from gamebatch.tools.conformance.shrinker import Shrinker
from gamebatch.tools.golden.scores import given_back
from gamebatch.tools.golden.suite import find_suite
from tests import naive_engine
from tests.diagnosing import ALL_FAULTS, diagnosed, faults_in, graded_files, graded_folder
from tests.faulty_engines import (
    BRITTLE,
    SOURCE,
    START_ROUND,
    InProcess,
    before,
    edited,
    fault,
    keeping,
    rewriting,
)
from tests.support import ROOT, read, write

CARRIED = "State is kept from one game to the next (rule 2.1)"
WARDEN = "Warden does not act as a tank (rule 4.2)"
ENGINE = ("--engine", f'"{sys.executable}" -S engine.py {{input}} {{output}}')
# Each heading follows from the engine's edit, and is True if a hypothesis can say it.
HEADINGS = {
    "Warden is no tank": (WARDEN, True),
    "Miraj stands behind": ("Miraj is placed in the back row (rule 4.4)", True),
    "Mudface gives 2": ("King Mudface uses the amount 2, where its rule has 1 (rule 4.9)", True),
    "rows of six": ("A row has room for 6 minions (rule 5.1.3)", True),
    "frozen minions attack": (
        'cardUsesAttack is never refused with "Attacker card is frozen." (rule 5.2.3)',
        True,
    ),
    "order of mana and spent for heroes": (
        'useHeroAbility checks for "Hero has already attacked this turn." before '
        '"Not enough mana to use hero\'s ability." (rule 5.5.1)',
        True,
    ),
    "the winner is written as a digit": ("The endings of games are worded wrongly (rule 3.4)", True),
    "one generator shuffles both decks": ("One generator shuffles both decks (rule 2.2)", True),
    "mana is kept for the next game": (CARRIED, True),
    "a full row still takes mana": (
        "A refused placeCard changes the mana, and must change nothing (rule 5.1.3)",
        False,
    ),
    "a tank's refusal uses up the attacker": (
        "A refused cardUsesAttack uses up the minion's turn (rule 5.2.4)",
        False,
    ),
    "a full row closes up from its end": ("A row closes up wrongly after a kill (rule 1.2)", False),
    "The Cursed One acts again after a kill": (
        "A minion can act again after a kill by The Cursed One's ability (rule 3.3)",
        False,
    ),
    "the wrong side thaws": ("The wrong minions thaw at the end of a turn (rule 3.2)", False),
    "a shuffle stops early": ("The shuffle is wrong (rule 2.2)", False),
    "player two takes player one's deck index": ("A player gets the wrong deck (rule 2.1)", False),
    "Thorina destroys every minion of the highest health": (
        "Empress Thorina has the wrong effect (rule 4.8)",
        False,
    ),
    "frozen minions are listed by column": ("getFrozenCardsOnTable gives the wrong answer (rule 6.6)", False),
    "a hero's answer changes with later moves": (
        "A query's answer is changed by later commands (rule 6.3)",
        False,
    ),
    "wins are forgotten": ("Games are counted wrongly (rule 6.8)", False),
    "a crash on an empty deck": (
        "The engine crashed in endPlayerTurn: IndexError in start_round (rule 3.2)",
        False,
    ),
}


def engine_with(*faults):
    """It crashes on a move that names no card, so that most faults also cause crashes."""
    return InProcess(
        edited(BRITTLE, *(ALL_FAULTS.get(each, each) if type(each) is str else each for each in faults))
    )


def headings(results):
    return sorted(map(str, faults_in(results)))


@pytest.mark.parametrize("name", HEADINGS)
def test_one_fault_is_one_heading_with_an_example_that_shows_it(name):
    engine, (heading, is_explained) = engine_with(name), HEADINGS[name]
    results = diagnosed(engine)
    assert headings(results) == [heading]
    assert engine.runs <= 0.75 * len(results)
    assert any(result.is_excused for result in results) == is_explained
    lesson = faults_in(results)[0].lesson
    assert json.loads(lesson.example_output) == naive_engine.play(json.loads(lesson.example))
    assert engine.run("", lesson.example.encode()).entries != json.loads(lesson.example_output)
    assert lesson.expected != lesson.got


@pytest.mark.parametrize(
    "names",
    [
        ("Warden is no tank", "order of mana and spent for heroes"),
        ("Miraj stands behind", "The Cursed One acts again after a kill"),
        ("mana is kept for the next game", "Mudface gives 2"),
        ("the wrong side thaws", "a full row closes up from its end"),
    ],
)
def test_a_fault_does_not_hide_another(names):
    assert headings(diagnosed(engine_with(*names))) == sorted(HEADINGS[name][0] for name in names)


def test_a_fault_behind_a_key_that_every_test_gets_wrong():
    results = diagnosed(engine_with("a key is renamed", "Warden is no tank"))
    assert headings(results) == [
        'The output has the key "attack_damage" where "attackDamage" belongs',
        WARDEN,
    ]
    assert {len(result.faults) for result in results} == {1, 2}


def test_two_changes_to_one_card_are_one_fault():
    behind = fault('FRONT_ROW = ("Goliath", "Warden",', 'FRONT_ROW = ("Goliath",', "4.2")
    both = "Warden is placed in the back row. Warden does not act as a tank (rule 4.2)"
    assert headings(diagnosed(engine_with("Warden is no tank", behind))) == [both]


def test_a_lesson_shows_the_refused_move_and_not_the_one_that_paid():
    [found] = faults_in(diagnosed(engine_with(before("5.5.2", 'self.mana[self.turn] -= hero["spent"]', ""))))
    pieces = [piece for row in found.lesson.picture.values() for piece in row]
    assert ["has acted" in details for _, details, role in pieces if role == "acts"] == [True]
    assert int(found.lesson.expected) - int(found.lesson.got) == 1


def test_two_faults_in_the_mana():
    results = diagnosed(engine_with("mana grows past 10 a round", "a full row still takes mana"))
    assert sorted(each.rule for each in faults_in(results)) == ["3.1", "5.1.3"]


def test_a_hypothesis_that_a_passing_test_speaks_against_does_not_count():
    """With only the failing tests, this engine looks like one that lacks the check."""
    engine = engine_with("an ability on a tank does not spend")
    [found] = faults_in(results := diagnosed(engine))
    assert (found.rule, any(result.is_excused for result in results)) == ("3.3", False)


def few_tests(*topics):
    cases = find_suite(graded_folder("lite", 1).name).cases
    return [case for case in cases if case.name.split("_")[1] in topics]


def diagnosed_on(cases, engine, can_run=True):
    results = list(check_engine(cases, Options(), engine, 1))
    return Diagnosis(engine if can_run else None, Options()).explain(results)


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


@pytest.mark.parametrize("name", WRONG_FORMS)
def test_a_wrong_form_is_one_fault_and_a_missing_key_earns_nothing(name):
    results = diagnosed_on(few_tests("start", "tanks", "winning"), engine_with(WRONG_FORMS[name]))
    [found] = faults_in(results)
    assert (found.text.startswith("The output "), found.rule) == (True, None)
    if name.startswith("missing"):
        assert not any(result.is_excused for result in results)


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


LEFT_OVERS = {
    **{field: keeping(field) for field in ("turn", "round", "table", "hands", "decks", "heroes")},
    "a crash": fault(
        START_ROUND, f"        assert not hasattr(Game, 'last')\n        Game.last = self\n{START_ROUND}", ""
    ),
}


@pytest.mark.parametrize("name", LEFT_OVERS)
def test_state_that_is_kept_between_games_is_one_fault(name):
    assert headings(
        diagnosed_on(few_tests("several-games", "long-games"), engine_with(LEFT_OVERS[name]))
    ) == [CARRIED]


def test_without_an_engine_to_ask_it_is_a_guess():
    engine = InProcess(edited(ALL_FAULTS["Warden is no tank"]))
    results = diagnosed_on(few_tests("tanks", "refusals-attacking"), engine, can_run=False)
    assert headings(results) == [f"A guess: {WARDEN}"]


@pytest.mark.parametrize(
    "answer",
    [[], [{}], [{"command": "getPlayerTurn", "output": 1}], next(iter(graded_files("lite", 1).values()))[1]],
    ids=["nothing", "an empty entry", "one entry", "the first test's"],
)
def test_one_fixed_answer_gains_nothing(answer):
    engine = InProcess(SOURCE)
    engine.run = lambda *_, **__: Answer(answer, content=json.dumps(answer).encode())
    assert not any(result.is_excused for result in diagnosed(engine))


@pytest.mark.parametrize(
    ("lost", "back"),
    [
        ([], 0),
        ([(4, "a"), (6, "a")], 0),
        ([(12, "a"), (8, "a")], 10),
        ([(20, "a"), (3, "b")], 10),
        # The last test needs b too, which is not worth 10.
        ([(20, "a"), (3, "b"), (4, "ab")], 10),
        ([(20, "a"), (3, "b"), (9, "ab")], 12),
        ([(15, "ab")], 0),
    ],
)
def test_a_fault_costs_at_most_the_cap(lost, back):
    assert (given_back(lost, 10), given_back(lost, None)) == (back, 0)


def test_probing_works_for_any_game(cli):
    game = ROOT / "tests" / "games" / "tic_tac_toe.py"
    assert cli("generate", "--out", ".", "--rules", game, "--files", 4, "--games", 1).exit_code == 0
    source = game.read_text("utf-8")
    assert source.count("yield TAKEN") == 1
    write("theirs.py", source.replace("yield TAKEN", "grid.squares[8] = grid.turn; yield TAKEN"))
    engine = f'"{sys.executable}" -m gamebatch run {{input}} -o {{output}} --rules theirs.py'
    [found] = json.loads(cli("check", "--rules", game, "--engine", engine, "--json").stdout)["faults"]
    assert (found["text"].startswith("A refused mark changes the game"), found["guess"]) == (True, False)


def test_shrinking_keeps_a_fault_between_games():
    content, _ = graded_files("lite", 1)["20_several-games_1"]
    shrinker = Shrinker(engine_with("mana is kept for the next game"), "small.json", Options())
    shrinker.shrink(read_settled(decode("a.json", content), Options()))
    games = shrinker.best.candidate.scenario.games
    assert len(games) == 2
    assert sum(len(game.actions) for game in games) <= 10


@pytest.fixture
def capped_suite():
    """Each test is worth 3 points, and a fault costs at most 2. Those of one topic are hidden."""
    for case in few_tests("start", "tanks", "refusals-attacking"):
        write(f"suite/input/{case.name}.json", Path(case.input).read_bytes())
        write(f"suite/ref/ref_{case.name}.json", Path(case.reference).read_bytes())
    write("suite/gamebatch.toml", 'hidden = ["*attacking*"]\nmaxFaultCost = 2\n[points]\n"*" = 3\n')
    write("class/ana/engine.py", edited(BRITTLE, ALL_FAULTS["Warden is no tank"]))
    return 3 * len(list(Path("suite/input").iterdir()))


def test_every_report_has_the_same_words_and_score(cli, capped_suite):
    graded = cli("grade", "suite", "class", "--out", "out", *ENGINE, "--no-sandbox")
    assert graded.exit_code == 0, graded.output
    [row] = read("out/grades.json")["submissions"]
    failed = [test for test in row["tests"] if test["status"] != "passed"]
    assert {test["hidden"] for test in failed} == {False, True}
    assert (row["score"], row["parts"]["before cap"]) == (capped_suite - 2, capped_suite - 3 * len(failed))
    header, figures = Path("out/grades.csv").read_text("utf-8-sig").splitlines()
    assert header.startswith("submission,score,max,status,before cap,")
    assert figures.startswith(f"ana,{row['score']},{capped_suite},")

    shutil.copy("class/ana/engine.py", ".")
    printed = cli("check", "suite", *ENGINE, "--html", "suite/pages").stdout
    assert f"score: {row['score']}/{capped_suite} ({row['parts']['before cap']} as earned" in printed
    cli("check", "suite", *ENGINE, "--gradescope", "results.json", "--no-sandbox")
    assert read("results.json")["score"] == row["score"]
    public = f"{WARDEN}. This explains {sum(not test['hidden'] for test in failed)} failing test"
    assert public in read("results.json")["output"]
    assert public in Path("out/feedback/ana/index.html").read_text("utf-8")
    for text in (
        printed,
        *(Path(page).read_text("utf-8") for page in ("suite/pages/index.html", "out/index.html")),
    ):
        assert WARDEN in text
    # The examples among the pages are no tests of the suite.
    assert f"{capped_suite // 3} passed, 0 failed" in cli("check", "suite").stdout

    write("suite/gamebatch.toml", 'hidden = ["*attacking*"]\n[points]\n"*" = 3\n')
    assert "0 graded" in cli("grade", "suite", "class", "--out", "out", *ENGINE, "--no-sandbox").stdout
    [plain] = read("out/grades.json")["submissions"]
    assert (plain["score"], "parts" in plain) == (row["parts"]["before cap"], False)


def test_a_students_page_teaches(cli, capped_suite, browser):
    engine = ("--engine", "python3 engine.py {input} {output}")
    cli("grade", "suite", "class", "--out", "out", *engine, "--no-sandbox")
    page = browser.new_page()
    page.goto(Path("out/feedback/ana/index.html").resolve().as_uri())
    assert "Is a tank" in page.inner_text("blockquote")
    assert "Warden" in page.inner_text(".picture")
    assert sorted(page.locator(".piece.marked em").all_inner_texts()) == ["acts", "target"]
    colours = [
        page.eval_on_selector(f".{side} pre", "e => getComputedStyle(e).color")
        for side in ("expected", "got")
    ]
    assert colours[0] != colours[1]
    command = shlex.split(page.locator(".lesson > pre").last.inner_text())
    page.close()
    shutil.copytree("out/feedback/ana/examples", "examples")
    shutil.copy("class/ana/engine.py", ".")
    assert cli(*command[1:]).exit_code == 1
    write("engine.py", SOURCE)
    assert cli(*command[1:]).exit_code == 0


def test_only_a_new_graded_suite_gets_a_cap(cli):
    write("old/gamebatch.toml", '[points]\n"mine" = 5\n')
    for folder in ("old", "new"):
        cli("generate", "--out", folder, "--graded", "--only", "start")
    assert ["maxFaultCost" in Path(each, "gamebatch.toml").read_text() for each in ("old", "new")] == [
        False,
        True,
    ]
