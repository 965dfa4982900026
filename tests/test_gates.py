"""A pass means that everything was checked, and no command loses a file."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gamebatch.cli import check, run
from gamebatch.cli.words import expand_as_a_shell
from gamebatch.system.files import write_file
from tests.support import plain_scenario, position, posix_only, read, write

SCENARIO = plain_scenario("getPlayerTurn")
RIGHT = [{"command": "getPlayerTurn", "output": 1}]
WRONG = [{"command": "getPlayerTurn", "output": 2}]
PACK = {
    "formatVersion": 1,
    "name": "mine",
    "cards": [{"name": "Imp", "kind": "minion", "row": "back", "mana": 0, "attackDamage": 1, "health": 1}],
}


def suite(folder, reference=RIGHT, name="a", scenario=SCENARIO):
    write(f"{folder}/input/{name}.json", scenario)
    write(f"{folder}/ref/ref_{name}.json", reference)


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_suite_beside_a_top_level_input_is_seen_by_every_command(cli):
    suite(".")
    suite("more/deep", WRONG)
    assert cli("check").stdout.endswith("1 passed, 1 failed\n")
    assert cli("validate", ".").stdout.startswith("2 files")
    assert json.loads(cli("coverage", "--json").stdout)["files"] == 2
    cli("run", ".", "--out", "result")
    assert read("result/more/deep/out_a.json") == RIGHT


def test_two_cases_never_share_a_name(cli):
    write("input/sub/a.json", SCENARIO)
    suite("sub")
    names = [case["name"] for case in json.loads(cli("check", "--json").stdout)["cases"]]
    assert names == ["sub/a", "sub/input/a"]


@posix_only
def test_a_linked_suite_is_checked_once_and_loops_end(cli):
    suite("all/good")
    suite("elsewhere", WRONG)
    os.symlink("../elsewhere", "all/linked")
    os.symlink("good", "all/alias")
    os.symlink("..", "all/good/up")
    os.symlink(".", "all/good/input/again")
    os.symlink("itself", "all/itself")
    result = cli("check", "all", "--json")
    report = json.loads(result.stdout)
    assert {case["name"]: case["status"] for case in report["cases"]} == {
        "good/a": "passed",
        "linked/a": "failed",
    }
    assert "all/itself: note: this link leads nowhere" in result.stderr
    assert cli("validate", "all").stdout.startswith("2 files")


@posix_only
@pytest.mark.parametrize("link", ["all/bad/input", "all/good/input/more", "all/good/ref/more"])
def test_a_broken_link_in_a_suite_is_an_error(cli, link):
    suite("all/good")
    Path(link).parent.mkdir(exist_ok=True)
    os.symlink("nowhere", link)
    result = cli("check", "all")
    assert result.exit_code == 2
    assert f"{link}: error: this link leads nowhere" in result.stderr


@pytest.mark.parametrize("command", [["check"], ["validate"], ["coverage"], ["run", "--out", "result"]])
def test_an_unreadable_folder_is_an_error(cli, monkeypatch, command):
    suite("all/good")
    suite("all/locked", WRONG)
    scandir = os.scandir

    # Permissions do not bind root, so the refusal is made here.
    def refuse(path):
        if "locked" in str(path):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    result = cli(*command, "all")
    assert result.exit_code == 2
    assert "locked: error: cannot read the folder: Permission denied" in result.stderr


@pytest.mark.parametrize(
    "arguments", [["--gamebatch", "build/suite"], ["-o", "gamebatch_suites=build/suite", "."]]
)
def test_pytest_collects_a_suite_that_its_walk_skips(cli, arguments):
    suite("build/suite", WRONG)
    write("pytest.ini", "[pytest]")
    write("test_mine.py", "def test_mine(): pass")
    write("build/test_stale.py", "def test_stale(): assert False")
    assert "1 failed, 1 passed" in run_pytest(*arguments).stdout
    assert "1 passed, 1 deselected" in run_pytest(*arguments, "-k", "mine").stdout


def test_pytest_refuses_a_suite_with_no_scenario(cli):
    write("empty/input/notes.txt", "")
    write("test_mine.py", "def test_mine(): pass")
    result = run_pytest("--gamebatch", "empty")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "no scenario found" in result.stderr


def test_pytest_loads_packs_and_plug_ins(cli):
    write("project/mine.json", PACK)
    write(
        "project/extra.py",
        "from gamebatch import plugin\n@plugin.command('getSeven')\n"
        "class Seven(plugin.Query):\n    def answer(self, game): return 7\n",
    )
    scenario = position({"command": "getSeven"}, hands=[["Imp"], []])
    suite("project/suite", [{"command": "getSeven", "output": 7}], scenario=scenario)
    assert "1 failed" in run_pytest("--gamebatch=project/suite").stdout
    flags = ["--gamebatch-pack=project/mine.json", "--gamebatch-plugin=project/extra.py"]
    assert "1 passed" in run_pytest("--gamebatch=project/suite", *flags).stdout
    settings = "gamebatch_suites = suite\ngamebatch_packs = mine.json\ngamebatch_plugins = extra.py"
    write("project/pytest.ini", f"[pytest]\n{settings}")
    assert "1 passed" in run_pytest("project").stdout


@pytest.mark.parametrize("command", ["run", "export", "view"])
@pytest.mark.parametrize(
    "target", ["s.json/", "s.json/.", "missing/../s.json", "mine.json", "x/../mine.json"]
)
def test_no_spelling_of_an_input_is_written(cli, command, target):
    scenario = SCENARIO | {"packs": ["mine.json"]}
    write("s.json", scenario)
    write("mine.json", PACK)
    assert cli(command, "s.json", "-o", target).exit_code == 2
    assert read("s.json") == scenario
    assert read("mine.json") == PACK


def test_a_folder_is_no_output_file(cli):
    result = cli("run", write("s.json", SCENARIO), "-o", "results/")
    assert result.exit_code == 2
    assert "--out" in result.stderr
    assert not Path("results").exists()


@posix_only
@pytest.mark.parametrize("victim", ["input/b.json", "ref/ref_b.json", "mine.json", "notes.txt"])
@pytest.mark.parametrize("narrowing", [[], ["-k", "a"]])
def test_update_does_not_write_through_a_link_to_another_file(cli, victim, narrowing):
    write("input/a.json", plain_scenario("getPlayerTurn", "getPlayerTurn"))
    suite(".", name="b", scenario=SCENARIO | {"packs": ["../mine.json"]})
    write("mine.json", PACK)
    write("notes.txt", "mine")
    os.symlink(f"../{victim}", "ref/ref_a.json")
    before = Path(victim).read_bytes()
    assert cli("check", "--update", *narrowing).exit_code == 2
    assert Path(victim).read_bytes() == before


@posix_only
def test_update_follows_a_link_to_a_reference_kept_elsewhere(cli):
    write("input/a.json", SCENARIO)
    write("store/a.json", WRONG)
    os.mkdir("ref")
    os.symlink("../store/a.json", "ref/ref_a.json")
    assert cli("check", "--update").exit_code == 0
    assert read("store/a.json") == RIGHT


@pytest.mark.parametrize("option", ["--engine", "--results", "-k", "--junit"])
def test_an_option_given_twice_is_a_usage_error(cli, option):
    suite(".")
    result = cli("check", option, "one", option, "two")
    assert result.exit_code == 2
    assert f"{option} takes one value, but was given 2 times" in result.stderr


def test_a_setting_can_be_overridden_and_that_is_said(cli):
    suite(".")
    result = cli("check", "--max-size", "1", "--max-size", "1M", "--jobs", 2, "--jobs", 1)
    assert result.exit_code == 0
    assert result.stderr.count("the last one counts") == 2


def test_every_report_names_a_rewritten_reference(cli):
    suite(".", WRONG)
    suite(".", name="same")
    result = cli("check", "--update", "--json", "--junit", "r.xml", "--html", "pages")
    assert [case["updated"] for case in json.loads(result.stdout)["cases"]] == [True, False]
    (said,) = ElementTree.parse("r.xml").findall(".//testcase/system-out")
    assert "ref_a.json was rewritten" in said.text
    assert "ref_a.json" in Path("pages/index.html").read_text("utf-8")


def test_a_mismatch_ends_with_what_to_do(cli):
    suite(".", WRONG)
    advice = cli("check").stdout.replace("\\", "/").splitlines()[-2]
    assert "gamebatch view input/a.json --ref ref/ref_a.json" in advice
    assert "--update" in advice
    engine = write("engine.py", "print('[]')")
    assert "gamebatch shrink" in cli("check", "--engine", f'"{sys.executable}" {engine}').stdout


@pytest.mark.parametrize("line", ["::error::forged", "  ::stop-commands::x", "see ##[error]forged"])
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_what_an_engine_prints_is_no_command_to_a_ci_service(cli, monkeypatch, line, flags):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    suite(".")
    engine = write("engine.py", f"import sys; sys.exit({line!r})")
    printed = cli("check", "--engine", f'"{sys.executable}" {engine}', *flags).output
    commands = [line for line in printed.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == 1
    assert commands[0].startswith("::error file=")
    assert not any("##[" in line for line in printed.splitlines() if line not in commands)
    assert line.split("]")[-1].strip() in printed


def test_on_windows_files_expand_and_patterns_do_not(cli):
    write("data.json", "")
    write("tank.json", "")
    assert expand_as_a_shell(check.command, ["-k", "*ta*"]) == ["-k", "*ta*"]
    assert expand_as_a_shell(run.command, ["*ta*", "none*"]) == ["data.json", "tank.json", "none*"]


def test_a_replace_that_is_refused_for_a_moment_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "in use")] * 2, os.replace

    def held(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", held)
    write_file(str(tmp_path / "out.json"), b"new")
    assert (tmp_path / "out.json").read_bytes() == b"new"


def test_lack_of_memory_is_one_line(cli, monkeypatch):
    def exhausted(*arguments):
        raise MemoryError

    monkeypatch.setattr(run, "open_input", exhausted)
    result = cli("run", write("s.json", SCENARIO))
    assert result.exit_code == 2
    assert result.stderr.count("\n") == 1
    assert "out of memory" in result.stderr


@posix_only
def test_a_killed_worker_is_one_line(cli):
    write("killer.py", "import os, signal\nos.kill(os.getpid(), signal.SIGKILL)")
    for name in "ab":
        suite(".", name=name, scenario=SCENARIO | {"comment": "x" * 1_100_000})
    result = cli("check", "--jobs", 2, "--plugin", "killer.py")
    assert result.exit_code == 2
    assert result.stderr.count("\n") == 1
    assert "a worker process was killed" in result.stderr
