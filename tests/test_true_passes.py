"""A pass means that everything was checked, and exactly."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebatch.documents.exact_json import dumps, loads
from tests.packs import card, hit, on, pack
from tests.support import plain_scenario, position, read, write
from tests.test_advice import tosses

FACTORIAL_25 = 15511210043330985984000000
VALUES = st.recursive(
    st.integers(-(10**400), 10**400) | st.integers() | st.text('019e-.\\"') | st.floats(-1e300, 1e300),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
)
HERO = {"command": "getPlayerHero", "playerIdx": 1}
THOUSAND = {"name": "Goliath", "count": 1000}


@given(VALUES)
def test_json_goes_there_and_back_exactly(value):
    assert repr(loads(json.dumps(value).encode())) == repr(json.loads(dumps(value))) == repr(value)


@pytest.mark.parametrize("padding", [0, 2000, 200_000], ids=["whole", "in slices", "in parts"])
def test_integers_and_duplicate_keys_count_at_every_size(cli, padding):
    def output(last):
        return "[" + '{"command": "pad", "output": 1},' * padding + last + "]"

    write("a.json", output(f'{{"command": "big", "output": {FACTORIAL_25}}}'))
    write("b.json", output(f'{{"command": "big", "output": {FACTORIAL_25 + 123456}}}'))
    write("twice.json", output(f'{{"command": "big", "output": 1, "output": {FACTORIAL_25}}}'))
    assert f"expected {FACTORIAL_25}, got {FACTORIAL_25 + 123456}" in cli("diff", "a.json", "b.json").output
    assert cli("diff", "a.json", "a.json").exit_code == 0
    assert 'duplicate key "output"' in cli("diff", "a.json", "twice.json").stderr


def test_an_integer_past_the_limit_is_refused(cli):
    write("a.json", f"[{'9' * 4301}]")
    assert "far too large" in cli("diff", "a.json", "a.json").stderr


@pytest.mark.parametrize("games", [200, 1000])
@pytest.mark.parametrize("repeated", ['"playerIdx": 1', '"command": "getPlayerMana"', '"shuffleSeed": 1'])
def test_a_duplicate_key_in_a_large_scenario(cli, games, repeated):
    scenario = plain_scenario(*[{"command": "getPlayerMana", "playerIdx": 1}] * 130)
    text = json.dumps(scenario | {"games": scenario["games"] * games})
    at = text.index(repeated, len(text) // 3)
    write("a.json", f"{text[:at]}{repeated}, {text[at:]}")
    result = cli("run", "a.json", "-o", "out.json")
    assert (result.exit_code, result.stderr.count("duplicate key")) == (2, 1)


def test_a_suite_asks_for_version_1_once_and_check_says_when_it_should(cli):
    def save(**header):
        write("suite/input/a.json", read(tosses(range(20), **header)) | {"packs": ["../../coin.json"]})

    save(formatVersion=1)
    cli("check", "suite", "--update")
    save()
    assert "put scenarioVersion = 1 in the suite's gamebatch.toml" in cli("check", "suite").output
    write("suite/gamebatch.toml", "scenarioVersion = 1")
    assert cli("check", "suite").exit_code == 0


@pytest.mark.parametrize(
    "scenario",
    [{"games": []}, position(), position(HERO | {"expect": {"output": {}}}) | {"reference": False}],
)
def test_a_test_that_checks_nothing_is_an_error(cli, scenario):
    write("input/a.json", scenario)
    write("ref/ref_a.json", [])
    for flags in ([], ["--results", "ref"]):
        result = cli("check", *flags)
        assert (result.exit_code, "nothing" in result.output) == (2, True)


def test_a_file_that_is_left_out_is_named(cli):
    write("input/a.json", plain_scenario("getPlayerTurn"))
    write("input/b.json.txt", plain_scenario("getPlayerTurn"))
    assert "b.json.txt: note: left out" in cli("check", "--update").stderr


@pytest.fixture
def passed(cli):
    write("input/a.json", plain_scenario("getPlayerTurn"))
    write("input/b.json", plain_scenario("getPlayerTurn"))
    assert cli("check", "--update", "--junit", "r.xml", "--html", "pages").exit_code == 0


@pytest.mark.parametrize("mistake", [["--nope"], ["--jobs", "many"], ["--watch"], ["-k", "a", "-k", "b"]])
def test_a_usage_error_leaves_no_passing_report(cli, passed, mistake):
    before = Path("pages/index.html").read_bytes()
    assert cli("check", *mistake, "--junit", "r.xml", "--html", "pages").exit_code == 2
    assert ElementTree.parse("r.xml").find(".//error") is not None
    assert Path("pages/index.html").read_bytes() != before


@pytest.mark.parametrize("mistake", [["--pack", "nope.json"], ["--nope"]])
def test_a_failed_balance_leaves_no_report_of_that_name(cli, mistake):
    words = ("balance", write("a.json", plain_scenario()), "--games", 4, "--jobs", 1, "--out", "report")
    assert cli(*words).exit_code == 0
    assert cli(*words, *mistake).exit_code == 2
    assert {path.stem for path in Path("report").iterdir()} == {"balance.previous"}


def test_a_junit_test_case_has_only_what_the_schema_allows(passed):
    cases = ElementTree.parse("r.xml").findall(".//testcase")
    assert {key for case in cases for key in case.attrib} == {"name", "classname", "time"}
    assert {child.tag for case in cases for child in case} <= {"error", "failure", "system-out", "system-err"}


def test_a_wrong_flag_is_one_error(cli, passed):
    result = cli("check", "--pack", "nope.json", "--html", "pages")
    assert (result.exit_code, result.output.count("error:")) == (2, 1)
    assert "cannot be read" not in Path("pages/index.html").read_text("utf-8")


def test_an_annotation_cannot_start_a_log_command(cli, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    write("input/##[error]a.json", plain_scenario("getPlayerTurn"))
    output = cli("check").output
    assert "::error" in output
    assert "##[" not in output


def test_of_two_equal_commands_the_report_says_that_it_cannot_tell(cli):
    place = {"command": "placeCard", "handIdx": 0}
    write("input/a.json", position(place, place, hands=[["Goliath"], []]))
    cli("check", "--update")
    write("result/out_a.json", read("ref/ref_a.json")[1:])
    assert "cannot tell which" in cli("check", "--results", "result").output
    cli("view", "input/a.json", "--actual", "result/out_a.json", "-o", "page.html")
    assert "cannot tell which" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("decks", "packs", "cause"),
    [
        ([[THOUSAND] * 5000], [], "room for 10,000 cards here, not 5,000,000"),
        ([[THOUSAND]] * 5000, [], '"count" adds over 200,000 cards'),
        ([[THOUSAND, "Goliath"]], ["arcana"], "room for 1,000 cards here, not 1,001"),
    ],
    ids=["one deck", "many decks", "with auras"],
)
def test_too_many_cards_are_refused(cli, decks, packs, cause):
    scenario = plain_scenario("getPlayerTurn") | {"playerOneDecks": {"decks": decks}, "packs": packs}
    assert cause in cli("run", write("a.json", scenario)).stderr


def test_too_many_triggers_are_refused(cli):
    for count, code in ((100, 0), (101, 2)):
        write("pack.json", pack(card("Imp", *[on("placed", hit("enemyHero"))] * count)))
        assert cli("validate", "pack.json").exit_code == code
