"""Suites with no game, --decimals, gamebatch.toml, and reports of a check that stops."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from gamebatch.documents.leeway import Leeway
from gamebatch.replay.rules import find_game
from gamebatch.tools.golden.compare import compare
from tests.support import plain_scenario, read, write

NONE = ("--rules", "none", "--results", "out")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (2.675, 2.68),
        (-2.675, -2.68),
        (1.0, 1.004),
        (-0.001, 0.0),
        ("1.005 RON", "1.01 RON"),
        ("269 EUR", "269.0 EUR"),
    ],
)
def test_these_round_alike(one, other):
    assert compare(one, other, Leeway(2)) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (2.675, 2.67),
        (1, True),
        (100, 100.0),
        ("Paid 269.00 EUR", "Paid 269.0 EUR"),
        ("Python 3.10", "Python 3.1"),
        ([1], 1),
    ],
)
def test_these_differ(one, other):
    assert compare(one, other, Leeway(2))


def test_a_rounded_zero_is_shown_as_a_fraction():
    assert "expected 0.0, got 1.0" in "".join(compare({"a": 0.0}, {"a": 1.0}, Leeway(3)).describe())


def test_faults_are_grouped_by_command_and_field(cli):
    for name in "ab":
        commands = [{"command": "pay", "timestamp": time} for time in (1, 2)]
        write(f"input/{name}.json", {"commands": commands})
        write(f"ref/ref_{name}.json", {"log": [commands[1] | {"output": {"sum": 1}}]})
        write(f"out/out_{name}.json", {"log": [commands[1] | {"output": {"sum": "<b>"}}]})
    report = json.loads(cli("check", *NONE, "--json", "--html", "pages").stdout)
    [fault] = report["faults"]
    assert (fault["command"], fault["signature"]) == ("pay", "field output.sum")
    assert report["cases"][0]["line"] == 7
    assert "&lt;b&gt;" in Path("pages/cases/a.html").read_text("utf-8")


def test_update_takes_only_sound_outputs(cli):
    write("gamebatch.toml", 'rules = "none"\ninput = "{name}_in.json"\nref = "{name}_out.json"')
    for name, output in (("a", "null"), ("b", "[1,")):
        write(f"input/{name}_in.json", {})
        write(f"out/{name}_out.json", output)
    report = json.loads(cli("check", "--results", "out", "--update", "--json").stdout)
    assert report["updatedFrom"] == "the outputs in out"
    assert read("ref/a_out.json") is None
    assert not Path("ref/b_out.json").exists()
    assert "gamebatch.toml:1:9: error: rules: this needs a game" in cli("run", "input/a_in.json").stderr


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("# decimal = 1\n decimal = 2", "2:2"),
        ('rules = "game.py"', "1:9"),
        ('edition = "old"', "1:11"),
        ('packs = ["expansion",\n"no.json"]', "2:1"),
        ("\nrules = none", "2:9"),
        ("[pionts]\na = 1", "1:2"),
    ],
)
def test_bad_settings_are_located(cli, text, place):
    write("input/a.json", plain_scenario())
    write("gamebatch.toml", text)
    assert f"gamebatch.toml:{place}: error" in cli("run", "input/a.json").stderr


def test_a_flag_and_a_key_come_before_the_settings(cli):
    scenario = plain_scenario({"command": "getEnvironmentCardsInHand", "playerIdx": 1})
    write("gamebatch.toml", 'edition = "lite"')
    write("input/a.json", scenario)
    write("input/b.json", scenario | {"edition": "classic"})
    assert cli("run", "input/a.json").exit_code == 2
    assert cli("run", "input/a.json", "--edition", "classic").exit_code == 0
    assert cli("run", "input/b.json").exit_code == 0


def test_a_stopped_check_says_so_in_every_report(cli):
    cli("init")
    assert cli("check", "--junit", "r.xml").exit_code == 0
    report = json.loads(cli("check", "--engine", "./absent", "--junit", "r.xml", "--json").stdout)
    assert "cannot start" in report["problem"]
    assert "cannot start" in Path("r.xml").read_text("utf-8")
    assert cli("check", "--junit", "ref/report.json").exit_code == 2
    assert not Path("ref/report.json").exists()
    assert cli("check", "--junit", "pages/index.html", "--html", "pages").exit_code == 2


def test_half_a_suite_below_another_is_a_note(cli):
    cli("init")
    write("docs/ref/api.json", {})
    write("src/input/keys.json", {})
    assert cli("check").exit_code == 0
    write("src/ref/ref_keys.json", [])
    assert cli("check").exit_code == 2
    write("gamebatch.toml", 'exclude = ["src"]')
    assert cli("check").exit_code == 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
@pytest.mark.parametrize("chosen", ["build/suite", "build/suite/input/a.json"])
def test_pytest_follows_links(cli, chosen):
    write("build/suite/input/a.json", plain_scenario("getPlayerTurn"))
    write("build/suite/ref/ref_a.json", [{"command": "getPlayerTurn", "output": 1}])
    Path("lnk").symlink_to("build/suite")
    write("pytest.ini", "[pytest]\ngamebatch_suites = lnk")
    done = subprocess.run([sys.executable, "-m", "pytest", chosen], capture_output=True, check=False)
    assert b"1 passed" in done.stdout


def test_a_hint_keeps_the_flags(cli):
    write("input/a.json", plain_scenario("getPlayerTurn"))
    write("ref/ref_a.json", [])
    flags = "--rules gwentstone --edition lite --pack expansion --max-size 99999"
    assert flags in cli("check", *flags.split()).stdout


@pytest.mark.parametrize("reformatted", [False, True])
def test_a_passing_scripted_file_is_played_once(cli, monkeypatch, reformatted):
    write("input/a.json", plain_scenario({"command": "getPlayerTurn", "expect": {"output": 1}}))
    cli("check", "--update")
    if reformatted:
        write("ref/ref_a.json", json.dumps(read("ref/ref_a.json")))
    game = type(find_game(None))
    begin, begun = game.begin, []
    monkeypatch.setattr(game, "begin", lambda self, state: begun.append(begin(self, state)))
    assert cli("check").exit_code == 0
    assert len(begun) == 1


def test_pytest_takes_a_game(cli):
    cli("init", "mine", "--new-game")
    flags = ["--gamebatch", "mine", "--gamebatch-rules", "mine/game.py"]
    done = subprocess.run([sys.executable, "-m", "pytest", *flags], capture_output=True, check=False)
    assert done.returncode == 0
