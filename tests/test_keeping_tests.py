"""The forms of an expectation, known failures, and updating a suite."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from gamebatch.documents.editing import with_values
from gamebatch.replay.patterns import Matcher
from tests.support import position, read, write

HAND = [{"name": "Goliath", "mana": 3}, {"name": "Warden", "mana": 2}, {"name": "Warden", "mana": 9}]
MANA = {"command": "getPlayerMana", "playerIdx": 1}
END = {"command": "endPlayerTurn"}


def expecting(command, **expect):
    return command | {"expect": expect}


@pytest.mark.parametrize(
    ("pattern", "holds", "fails"),
    [
        ({"$range": [1, 5]}, [1, 5, 2.5], [0, 6, True, "3", None]),
        ({"$range": [None, 0]}, [-9], [1]),
        ({"$length": 3}, [HAND], [[], "abc"]),
        ({"$length": {"$range": [1, None]}}, [HAND], [[]]),
        ({"$anyOrder": ["Warden", {"mana": 2}, "goliath"]}, [HAND], [HAND[:2], [*HAND[:2], HAND[0]]]),
        ({"$contains": [{"name": "Warden", "count": 2}]}, [HAND], [HAND[:2]]),
        ({"$contains": ["Goliath"], "$length": 3}, [HAND], [HAND[:2], HAND[1:]]),
        ({"$not": {"$contains": ["Goliath"]}}, [HAND[1:], []], [HAND, "No card"]),
        ({"mana": {"$not": 3}}, [HAND[1]], [HAND[0], {}]),
        # A slip of the pen must not make "$not" hold.
        ({"$not": {"manna": 3}}, [], HAND),
        ({"$not": {"$range": [5, 1]}}, [], [0]),
        ({"$not": {"$rnage": [1, 5]}}, [], [3]),
        ({"$not": {"$contains": [{"nmae": "Goliath"}]}}, [], [HAND]),
        ({"$not": {"$contains": ["Goliath"]}}, [], [[HAND, []]]),
        # An output's own key means what it always has.
        ({"$length": 3}, [{"$length": 3}], [{"$length": 4}]),
    ],
)
def test_forms(pattern, holds, fails):
    assert [Matcher().matches(pattern, each) for each in holds + fails] == [True] * len(holds) + [
        False
    ] * len(fails)


def test_events_and_what_each_player_sees(cli):
    def problems(**expect):
        scenario = position(END, expecting(END, **expect)) | {"playerOneDecks": {"decks": [["Miraj"]]}}
        result = cli("run", write("a.json", scenario))
        return result.exit_code, result.stderr

    drawn = {"$contains": [{"event": "drawn", "name": "Miraj"}]}
    sees = {"1": {"events": drawn}, "2": {"events": {"$not": drawn}, "view": {"round": 2}}}
    assert problems(events={"$contains": ["roundStart"]}, sees=sees) == (0, "")
    code, printed = problems(sees={"2": {"events": drawn}})
    assert code == 1
    assert "no item is left for" in printed
    assert problems(sees={"2": {"view": {"round": 1}}})[0] == 1
    assert problems(sees={"3": {"view": {}}})[0] == problems(sees={"1": {}})[0] == 2


def run_pytest(*flags):
    words = [sys.executable, "-m", "pytest", "--gamebatch", ".", "-p", "no:cacheprovider", "-rx", *flags]
    return subprocess.run(words, capture_output=True, text=True, check=False).stdout


def test_a_known_failure_fails_once_it_passes(cli):
    marked = {"reference": False, "knownFailure": "mana comes late"}
    write("input/a.json", marked | position(expecting(MANA, output=1)))
    result = cli("check", "--update", "--update-expect", "--junit", "report.xml")
    assert result.exit_code == 0
    assert result.output.startswith("KNOWN a\n  mana comes late\n")
    assert result.output.endswith("0 passed, 0 failed, 1 known failure\n")
    assert '<skipped message="known failure: mana comes late"' in Path("report.xml").read_text()
    assert "1 xfailed" in run_pytest()
    write("class/ana/main.py", "")
    os.renames("input", "suite/input")
    assert (
        "is a known failure"
        in cli("grade", "suite", "class", "--out", "out", "--engine", sys.executable).output
    )
    write("suite/input/a.json", marked | position(expecting(MANA, output=0)))
    result = cli("check", "suite")
    assert result.exit_code == 1
    assert "this passes now, so remove the mark" in result.output
    write("suite/input/a.json", {"knownFailure": "why"} | position(expecting(MANA, output=1)))
    assert cli("check", "suite", "--update").exit_code == 2
    assert not os.path.exists("suite/ref")


def test_a_success_that_is_refused_now_is_mended_to_that_very_refusal(cli):
    move = expecting({"command": "useHeroAbility", "affectedRow": 1}, ok=True)
    write("input/a.json", {"reference": False} | position(move))
    cli("check", "--update-expect")
    assert read("input/a.json")["games"][0]["actions"][0]["expect"] == {"ok": False, "rule": "5.5.1"}


@pytest.mark.parametrize(
    ("old", "found", "new"),
    [
        ({"mana": 1, "comment": "why"}, HAND[0], {"mana": 3, "comment": "why"}),
        (["goliath", "Miraj", {"mana": 1}], HAND, ["goliath", "Warden", {"mana": 9}]),
        (["goliath"], HAND, ["goliath", "Warden", "Warden"]),
        ([{"mana": 2}], HAND, [{"mana": 3}, {"mana": 2}, {"mana": 9}]),
        ([{"name": "Warden", "count": 3}], HAND, [{"name": "Goliath"}, {"name": "Warden", "count": 2}]),
        (
            {"name": "Miraj", "mana": {"$range": [5, 6]}},
            HAND[0],
            {"name": "Goliath", "mana": {"$range": [5, 6]}},
        ),
        ([{"$not": "Goliath"}, {"mana": {"$range": [5, 6]}}], HAND, None),
        ({"manna": 3}, HAND[0], None),
        ({"mana": 3}, "No card", "No card"),
    ],
)
def test_a_mended_expectation_is_as_narrow_as_it_was(old, found, new):
    assert Matcher().mended(old, found) == (old if new is None else new)


WRITTEN = """{"reference":false,\t"games" : [{"startGame": {"playerOneHero": "Lord Royce",
  "playerTwoHero": "King Mudface", "setup": {"mana": [3.0, 0]}},
 "actions": [ {"command": "getPlayerHero", "playerIdx": 1,
      "expect": {"output" : {"mana":3.0,   "health":  HEALTH , "comment": "\\u0218i așa"}}},
   {"command": "endPlayerTurn", "expect": {OUTCOME}} ]}]}

""".replace("\n", "\r\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_update_expect_changes_only_the_values(cli, encoding):
    def content(health, outcome):
        mark = "\ufeff" * (encoding == "utf-16-be")
        return (mark + WRITTEN.replace("HEALTH", health).replace("OUTCOME", outcome)).encode(encoding)

    write("input/a.json", content("7", '"rule": "5.2.4"'))
    result = cli("check", "--update-expect")
    assert (result.exit_code, result.output.splitlines()[-1]) == (
        0,
        "1 passed, 0 failed, 2 expectations rewritten",
    )
    assert Path("input/a.json").read_bytes() == content("30", '"ok": true')


def test_review_offers_expectations_one_by_one(cli):
    outputs = [5, 6, {"$range": [1, 2]}]
    write(
        "input/a.json", {"reference": False} | position(*(expecting(MANA, output=each) for each in outputs))
    )
    result = cli("check", "--review", stdin="n\ny\n")
    assert (result.exit_code, result.output.count("Rewrite this expectation?")) == (1, 2)
    assert [each["expect"]["output"] for each in read("input/a.json")["games"][0]["actions"]] == [
        5,
        0,
        outputs[2],
    ]


JSON = st.recursive(
    st.none() | st.integers(0, 2) | st.text('a"\n', max_size=2),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["a", '"', "command"]), inner)
    ),
)


@given(JSON, JSON, st.sampled_from([None, 0, 3, "\t"]))
def test_an_edited_text_says_the_new_value(old, new, indent):
    text = f" {json.dumps(old, indent=indent)}\n".encode()
    assert with_values(text, {(): old}) == text
    assert json.loads(with_values(text, {(): new})) == new


def test_a_new_reference_is_shown_and_its_refusals_are_named(cli):
    illegal = {"command": "useHeroAbility", "affectedRow": 1}
    write("input/a.json", position(MANA, illegal, expecting(illegal, ok=False)))
    question = cli("check", "--review", stdin="n\n").output.partition("Write ")[0]
    assert '{"command": "getPlayerMana", "playerIdx": 1, "output": 0}' in question
    printed = cli("check", "--update").output
    assert 'refused with no "expect": useHeroAbility on line' in question
    assert printed.count("useHeroAbility on line") == 1


def test_a_rename_is_noticed_and_pruning_spares_its_reference(cli):
    for name, actions in (("old", [MANA]), ("gone", [MANA, MANA]), ("typo", [END, MANA, MANA, MANA])):
        write(f"input/{name}.json", position(*actions))
    cli("check", "--update")
    os.rename("input/old.json", "input/new.json")
    os.rename("input/typo.json", "input/typo.jsn")
    os.remove("input/gone.json")
    assert cli("check", "--prune", "-k", "new").exit_code == 2
    printed = cli("check", "--prune").output.replace("\\", "/")
    assert "ref/ref_old.json has no input, and fits it: rename that to ref/ref_new.json" in printed
    assert len(os.listdir("ref")) == 3
    os.rename("ref/ref_old.json", "ref/ref_new.json")
    assert "REMOVED ref/ref_gone.json" in cli("check", "--prune").output.replace("\\", "/")
    assert sorted(os.listdir("ref")) == ["ref_new.json", "ref_typo.json"]


def test_pytest_updates_and_says_what_it_ignores():
    write("input/a.json", position(expecting(MANA, output=5)))
    write("gamebatch.toml", 'ignore = ["$..playerIdx", "$..absent"]')
    printed = run_pytest("--gamebatch-update", "--gamebatch-update-expect")
    assert "1 passed" in printed
    assert "gamebatch: wrote " in printed
    assert read("ref/ref_a.json") == [MANA | {"output": 0}]
    printed = run_pytest()
    assert "gamebatch: $..playerIdx is ignored" in printed
    assert [line for line in printed.splitlines() if "matches" in line] == [
        "gamebatch: $..absent matches nothing in any output"
    ]


@pytest.mark.parametrize(("operand", "is_valid"), [([1, None], True), ([1], False), ("1-5", False)])
def test_the_schema_knows_the_forms_at_any_depth(cli, operand, is_valid):
    pattern = {"$not": {"$contains": [[{"health": {"$range": operand}}]]}}
    scenario = position(expecting({"command": "getCardsOnTable"}, output=pattern))
    assert Draft7Validator(json.loads(cli("schema").stdout)).is_valid(scenario) == is_valid
