import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebatch.tools.golden.align import align_entries
from tests.support import minion, plain_scenario, read, write

MANA = {"command": "getPlayerMana", "playerIdx": 1}
SCENARIO = plain_scenario("getPlayerTurn", "endPlayerTurn", MANA)
OUTPUT = [{"command": "getPlayerTurn", "output": 1}, MANA | {"output": 1}]
WRONG = [OUTPUT[0], MANA | {"output": 5}]


def case(name, reference=OUTPUT, scenario=SCENARIO):
    write(f"input/{name}.json", scenario)
    folder, _, stem = name.rpartition("/")
    return reference is None or write(Path("ref", folder, f"ref_{stem}.json"), reference)


def test_spacing_key_order_and_subfolders(cli):
    case("a", json.dumps(OUTPUT, sort_keys=True, separators=(" ,", " : ")))
    case("deep/b")
    case("c", None)
    write("ref/c.json", OUTPUT)
    assert cli("check").output == "3 passed, 0 failed\n"


def test_a_failure_names_the_game_command_line_and_field(cli):
    case("a", WRONG)
    line = Path("input/a.json").read_text().split("\n").index('          "command": "getPlayerMana",')
    result = cli("check")
    assert result.exit_code == 1
    assert f"a.json:{line}: game 0, command 2:" in result.stdout
    assert "output: expected 5, got 1" in result.stdout
    assert read("ref/ref_a.json") == WRONG


@pytest.mark.parametrize("lookalike", [1.0, True, "1"])
def test_types_count(cli, lookalike):
    case("a", [OUTPUT[0], MANA | {"output": lookalike}])
    assert cli("check").exit_code == 1


def test_missing_reference_empty_suite_and_orphans(cli):
    assert "no scenario found" in cli("check").stdout
    assert cli("check").exit_code == 1
    case("a", None)
    assert (cli("check").exit_code, Path("ref").exists()) == (1, False)
    case("a")
    write("ref/ref_gone.json", [])
    whole, filtered = cli("check", "--junit", "r.xml"), cli("check", "-k", "a", "--json")
    assert (whole.exit_code, filtered.exit_code) == (1, 0)
    assert all("ref_gone" in text for text in (whole.stdout, filtered.stdout, Path("r.xml").read_text()))
    assert cli("check", "-k", "nothing").exit_code == 1


def test_bad_input_wins_over_a_mismatch(cli):
    case("a", WRONG)
    case("b", scenario="{")
    assert cli("check").exit_code == 2


def test_update_writes_only_new_and_changed_references(cli):
    same = case("same", json.dumps(OUTPUT))
    case("changed", WRONG)
    case("new", None)
    orphan = write("ref/ref_gone.json", [])
    listed = cli("check", "--update").stdout.replace("\\", "/")
    assert "CHANGED ref/ref_changed.json\nNEW ref/ref_new.json" in listed
    assert read("ref/ref_changed.json") == read("ref/ref_new.json") == OUTPUT
    assert (same.read_text(), orphan.exists()) == (json.dumps(OUTPUT), True)


def test_review_asks_for_each(cli):
    references = [case(name, WRONG) for name in "abc"]
    result = cli("check", "--review", stdin="n\ny\n")
    assert result.stdout.count("expected 5, got 1") == 3
    assert ([read(path) for path in references], result.exit_code) == ([WRONG, OUTPUT, WRONG], 1)


def test_the_other_edition_is_suggested(cli):
    place = {"command": "placeCard", "handIdx": 0}
    freeze = {"command": "useHeroAbility", "affectedRow": 0}
    turns = ["endPlayerTurn", place, "endPlayerTurn", "endPlayerTurn", place, "endPlayerTurn"]
    scenario = plain_scenario(*turns, freeze, "getFrozenCardsOnTable")
    case("a", [{"command": "getFrozenCardsOnTable", "output": [minion()]}], scenario)
    assert "passes under the classic edition" in cli("check").stdout
    assert cli("check", "--edition", "classic").exit_code == 0


def test_reports_keep_text_as_text(cli, monkeypatch):
    case("a&b", [OUTPUT[0], MANA | {"output": "<x>\x00\n::error::%"}])
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    result = cli("check", "--json", "--junit", "report.xml")
    (reported,) = json.loads(result.stdout)["cases"]
    assert (reported["name"], reported["cause"], reported["game"], reported["step"]) == (
        "a&b",
        "mismatch",
        0,
        2,
    )
    assert "<x>\\u0000" in ElementTree.parse("report.xml").find(".//testcase[@name='a&b']/failure").text
    (annotation,) = result.stderr.splitlines()
    assert annotation.startswith(f"::error file=input/a&b.json,line={reported['line']},")


def test_jobs_give_the_same_report(cli):
    for name in "abc":
        case(name, WRONG if name == "b" else OUTPUT, SCENARIO | {"comment": "x" * 800_000})
    assert cli("check", "--jobs", 2).stdout == cli("check").stdout


def test_one_missing_entry_is_one_difference(cli):
    entries = [MANA | {"output": number} for number in range(5000)]
    whole, short = write("whole.json", entries), write("short.json", entries[:3] + entries[4:])
    assert cli("diff", whole, short).stdout.splitlines() == [
        'entry 3 is missing: {"command":"getPlayerMana","playerIdx":1,"output":3}'
    ]
    assert cli("diff", short, whole).stdout.startswith("entry 3 is extra")
    assert (cli("diff", whole, short).exit_code, cli("diff", whole, whole).exit_code) == (1, 0)


def test_diffs_are_bounded_and_show_invisible_characters(cli):
    left, right = (
        write(f"{n}.json", [{"error": text * 500}] * 900) for n, text in enumerate(("a ", "a\u200b"))
    )
    printed = cli("diff", left, right).stdout
    assert "a\\u200b" in printed
    assert len(printed) < 2000


ENTRIES = st.lists(
    st.fixed_dictionaries({"command": st.sampled_from("ab"), "output": st.integers(0, 2)}), max_size=9
)


@given(ENTRIES, ENTRIES)
def test_edits_turn_the_expected_list_into_the_actual_one(expected, actual):
    edited = list(expected)
    for kind, at, source in reversed(align_entries(expected, actual)[0]):
        edited[at : at + (kind != "extra")] = [] if kind == "missing" else [actual[source]]
    assert edited == actual


def test_html_replaces_only_an_index_of_its_own(cli):
    cli("init")
    assert [cli("check", "--html", "pages").exit_code for _ in range(2)] == [0, 0]
    mine = write("site/index.html", "<title>Mine</title>")
    assert (cli("check", "--html", "site").exit_code, mine.read_text()) == (2, "<title>Mine</title>")
