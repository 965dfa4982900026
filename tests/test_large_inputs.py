"""A file that is read in parts gives what it gives when it is read whole, with any number of jobs."""

import copy
import json
import os
import random
import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from benchmarks.workload import played_scenario
from gamebatch.documents import locate, splitting, syntax
from gamebatch.documents.errors import ScenarioError
from gamebatch.system import files, large_files
from tests.support import ROOT, read, write

COUNTING_PLUGIN = """
import itertools
from gamebatch import plugin

count = itertools.count()


@plugin.command("getCount")
class GetCount(plugin.Query):
    def answer(self, game):
        return next(count)
"""
WINS = [{"command": name} for name in ("getPlayerOneWins", "getPlayerTwoWins", "getTotalGamesPlayed")]


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    monkeypatch.setattr(splitting, "PART_BYTES", 3000)
    monkeypatch.setattr(locate, "_BLOCK_BYTES", 4097)


@contextmanager
def in_parts():
    """Every file counts as large, and a fault is explained from only the text near it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(large_files, "LARGE_FROM_BYTES", 1000)
        patch.setattr(syntax, "_CONTEXT_BYTES", 2000)
        yield patch


@cache
def _played():
    scenario = played_scenario(20, edition="lite")
    for game in scenario["games"]:
        game["actions"] += WINS
    return scenario


def scenario():
    return json.loads(json.dumps(_played()))


def text_of(value, indent=1):
    return json.dumps(value, indent=indent, ensure_ascii=False)


def same_every_way(cli, *arguments, jobs=(1, 3), stdin=None):
    def outcome(*flags):
        result = cli(*arguments, *flags, stdin=stdin)
        return result.exit_code, result.stderr, result.stdout

    whole = outcome()
    with in_parts():
        for count in jobs:
            assert outcome("--jobs", count) == whole
    return whole


def decks_last(value):
    value |= {key: value.pop(key) for key in ("playerOneDecks", "playerTwoDecks")}


def actions_first(value):
    value["games"] = [{"comment": "ș", **dict(reversed(game.items()))} for game in value["games"]]


def command_last(value):
    actions = value["games"][7]["actions"]
    actions[5:] = [dict(reversed(action.items())) for action in actions[5:]]


def no_output_at_first(value):
    for game in value["games"][:9]:
        game["actions"] = [{"command": "endPlayerTurn"}] * 100


def expecting_the_wins(value):
    # Every game is played to a win, so this follows from the rule.
    for number, game in enumerate(value["games"], 1):
        game["actions"][-1] = {"command": "getTotalGamesPlayed", "expect": {"output": number}}


def warned_of_after_the_games(value):
    decks_last(value)
    value["playerTwoDecks"]["nrDecks"] += 1


@pytest.mark.parametrize(
    "change",
    [
        len,
        decks_last,
        actions_first,
        command_last,
        no_output_at_first,
        expecting_the_wins,
        warned_of_after_the_games,
    ],
)
def test_a_sound_file_gives_the_same_output(cli, change):
    value = scenario()
    change(value)
    code, _, output = same_every_way(cli, "run", write("a.json", text_of(value)))
    assert code == 0
    assert json.loads(output)[-1]["output"] == (11 if change is no_output_at_first else 20)
    with in_parts():
        assert cli("run", "a.json", "-o", "out.json", "--jobs", 2).exit_code == 0
    assert Path("out.json").read_text("utf-8") == output
    assert sorted(os.listdir()) == ["a.json", "out.json"]


def classic_in_the_middle(value):
    value["games"][11]["actions"].append({"command": "getEnvironmentCardsInHand", "playerIdx": 1})


def classic_at_first(value):
    value["games"][0]["actions"].append({"command": "getEnvironmentCardsInHand", "playerIdx": 1})


def names_that_match_nothing(value):
    for game in value["games"][4::5]:
        game["actions"].insert(1, {"command": "placeCard", "card": "Goliath"})
        game["actions"].insert(1, {"command": "useAttackHero", "cardAttacker": "Miraj"})
    many_warnings(value)


def many_warnings(value):
    for game in value["games"][5:]:
        game["actions"][0]["colour"] = game["actions"][1]["colour"] = "ș"


def a_failed_expectation(value):
    expecting_the_wins(value)
    value["games"][12]["actions"][-1]["expect"]["output"] = 1


def errors_of_each_kind(value):
    decks_last(value)
    value["games"][3]["actions"].insert(0, {"command": "placeCard", "card": "Goliath"})
    value["games"][3]["actions"].insert(
        0, {"command": "cardUsesAttack", "cardAttacker": "Miraj", "cardAttacked": "Miraj"}
    )
    value["games"][8]["actions"][4] = {"command": "placeCrad"}
    value["games"][14]["startGame"]["playerOneDeckIdx"] = 99
    value["games"][19]["actions"] = 5


def too_many_errors(value):
    for game in value["games"]:
        game["actions"][:4] = [{"command": "placeCard"}] * 4


def nested_too_deep(value):
    value["games"][7]["actions"][2]["comment"] = json.loads("[" * 300 + "]" * 300)


def comments_that_look_like_games(value):
    value["comment"] = {"games": [{"actions": []}, {"actions": []}]}
    value["games"][6]["actions"][0]["comment"] = copy.deepcopy(value["games"][:2])


@pytest.mark.parametrize(
    ("change", "code", "said"),
    [
        (classic_in_the_middle, 0, ""),
        (classic_at_first, 0, ""),
        (names_that_match_nothing, 2, "games[19]"),
        (many_warnings, 0, "and 10 more warnings"),
        (a_failed_expectation, 1, "games[12]"),
        (errors_of_each_kind, 2, "games[3]"),
        (too_many_errors, 2, "stopped after 50"),
        (nested_too_deep, 2, "nesting"),
        (comments_that_look_like_games, 0, ""),
    ],
)
def test_what_is_said_of_games_is_the_same(cli, change, code, said):
    value = scenario()
    change(value)
    write("a.json", text_of(value, indent=None if code == 1 else 1).replace("\n", "\r\n"))
    outcome = same_every_way(cli, "run", "a.json")
    assert outcome[0] == code
    assert said in outcome[1]
    assert bool(outcome[2]) == (code != 2)
    if code == 2:
        write("out.json", "kept")
        with in_parts():
            cli("run", "a.json", "-o", "out.json", "--jobs", 2)
            cli("run", "a.json", "-o", "new/out.json", "--jobs", 2)
        assert Path("out.json").read_text() == "kept"
        assert sorted(os.listdir()) == ["a.json", "out.json"]


@pytest.mark.parametrize("change", [decks_last, a_failed_expectation, errors_of_each_kind, many_warnings])
def test_validate_says_the_same(cli, change):
    value = scenario()
    change(value)
    value["games"][9]["startGame"]["shuffleSeed"] = "12"
    assert same_every_way(cli, "validate", write("a.json", text_of(value)), jobs=(2,))[1]


def test_an_output_that_cannot_be_replaced_is_reported_the_same(cli, monkeypatch):
    def refuse(source, target):
        raise PermissionError(0, "it is in use")

    monkeypatch.setattr(files, "_rename", refuse)
    value = scenario()
    warned_of_after_the_games(value)
    code, said, _ = same_every_way(cli, "run", write("a.json", text_of(value)), "-o", "out.json", jobs=(1,))
    assert (code, said.count("warning"), said.count("it is in use")) == (2, 1, 1)
    assert os.listdir() == ["a.json"]


def test_duplicate_keys_are_found_in_every_part(cli):
    value = scenario()
    decks_last(value)
    text = text_of(value).replace('"nrDecks"', '"nrDecks": 1, "nrDecks"')
    write("a.json", text.replace('"shuffleSeed"', '"shuffleSeed": 1, "shuffleSeed"'))
    assert same_every_way(cli, "validate", "a.json", jobs=(1,))[1].count("duplicate key") == 22
    write("a.json", text_of(value)[:-1] + ', "games": []}')
    assert 'duplicate key "games"' in same_every_way(cli, "run", "a.json", jobs=(2,))[1]


@pytest.mark.parametrize(
    ("value", "said"),
    [("1e999", "far too large"), ("9" * 4301, "far too large"), ("[" * 98 + "1" + "]" * 98, "nesting")],
    ids=["a float", "an integer", "nesting"],
)
@pytest.mark.parametrize("key", ['"nrDecks"', '"shuffleSeed"'])
def test_the_limits_are_the_same(cli, key, value, said):
    before, _, after = text_of(scenario()).rpartition(key)
    write("a.json", f'{before}"comment": [{value}], {key}{after}')
    assert said in same_every_way(cli, "run", "a.json", jobs=(2,))[1]


def test_a_file_that_changes_while_it_is_read_is_an_error():
    file = large_files.LargeFile("a.json", str(write("a.json", "[1, 2]")))
    write("a.json", "[1]")
    with pytest.raises(ScenarioError, match="changed while it was read"):
        file[:3]


def test_damaged_text_is_explained_the_same(cli):
    rng = random.Random(1)
    content = text_of(scenario()).encode()
    harms = [b"", b",", b"]", b"}", b'"', b"{", b"[", b"// no", b" NaN", b"\xe2", b"\\ud800", b"'"]
    refused = 0
    for harm in harms * 3:
        at = rng.randrange(len(content))
        write("a.json", content[:at] + harm + content[at + 1 :] if harm else content[:at])
        refused += same_every_way(cli, "run", "a.json", jobs=(1,))[0] == 2
    assert refused > 25


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_and_standard_input(cli, encoding):
    value = scenario()
    warned_of_after_the_games(value)
    actions_first(value)
    content = text_of(value, indent=None).encode(encoding)
    assert same_every_way(cli, "run", write("a.json", content), jobs=(2,))[0] == 0
    assert "<stdin>:" in same_every_way(cli, "run", "-", jobs=(2,), stdin=content)[1]
    assert same_every_way(cli, "run", write("a.json", content[:-1]), jobs=(2,))[0] == 2


def test_other_games_and_plugged_in_code(cli):
    boats = read(ROOT / "input" / "boats" / "broadside.json")
    boats["games"] *= 30
    assert same_every_way(cli, "run", write("a.json", text_of(boats)))[0] == 0
    write("plugin.py", COUNTING_PLUGIN)
    value = scenario()
    for game in value["games"]:
        game["actions"].append({"command": "getCount"})
    write("b.json", text_of(value))
    with in_parts():
        counts = cli("run", "b.json", "--plugin", "plugin.py", "--jobs", 2).stdout
    assert [entry["output"] for entry in json.loads(counts) if entry.get("command") == "getCount"] == list(
        range(20)
    )


def test_check_compares_in_parts(cli):
    write("input/a.json", text_of(scenario()))
    assert cli("check", "--update", "--jobs", 2).exit_code == 0
    (reference,) = Path("ref").iterdir()
    right = reference.read_bytes()
    entries = json.loads(right)
    wrong = [*entries[:-40], {"command": "getPlayerTurn", "output": 7}, *entries[-39:]]
    cases = [
        (right, 0),
        (right.replace(b"\n", b"\r\n") + b"\r\n", 0),
        (json.dumps(entries, sort_keys=True).encode("utf-16"), 0),
        (json.dumps(wrong, indent=2).encode(), 1),
        (json.dumps([*entries, entries[0]], indent=2).encode(), 1),
        (right + b"]", 2),
        (right[: len(right) // 2], 2),
    ]

    def report(*flags):
        result = cli("check", "--json", *flags)
        (case,) = json.loads(result.stdout)["cases"]
        return result.exit_code, case | {"seconds": 0}

    for content, code in cases:
        reference.write_bytes(content)
        whole = report()
        with in_parts():
            assert report("--jobs", 2) == whole
        assert whole[0] == code


def test_the_page_of_a_failure_holds_neither_file_whole(cli, monkeypatch):
    write("input/a.json", text_of(scenario()))
    assert cli("check", "--update").exit_code == 0
    entries = read("ref/ref_a.json")
    entries[-40] = {"command": "getPlayerTurn", "output": 7}
    write("ref/ref_a.json", entries)

    def page():
        assert cli("check", "--html", "report").exit_code == 1
        return re.sub(
            r"<time.*?</time>|nonce[-=\"]+\w{64}", "", Path("report/cases/a.html").read_text("utf-8")
        )

    whole = page()
    monkeypatch.setattr(large_files, "LARGE_FROM_BYTES", 1000)
    monkeypatch.setattr(
        large_files, "read_within", lambda _, name, limit: pytest.fail(f"{name} was read whole")
    )
    assert page() == whole


def test_a_stated_limit_holds_for_files_and_pipes(cli):
    content = text_of(scenario()).encode()
    for arguments, stdin in (([write("a.json", content)], None), (["-"], content)):
        with in_parts():
            result = cli("run", *arguments, "--jobs", 2, "--max-size", len(content) - 1, stdin=stdin)
        assert result.exit_code == 2
        assert "over the limit" in result.stderr
