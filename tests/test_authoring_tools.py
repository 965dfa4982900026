import json
import subprocess
import sys
from pathlib import Path

from tests.packs import pack
from tests.support import GAMEBATCH, plain_scenario, position, write

MISTAKES = """{"games": [{
  "startGame": {"playerOneHero": "Lord Royse", "playerTwoHero": "King Mudface", "setup": {"tabel": []}},
  "actions": [
    {"command": "getPlayerMana", "playerIdx": 3},
    {"command": "endTurn"}
  ]}]}"""


def test_validate_run_and_check_report_all_problems_alike(cli):
    source = write("input/a.json", MISTAKES)
    reported = cli("validate", source)
    assert reported.exit_code == 2
    headlines = reported.stderr.splitlines()[::3]
    assert [line.split(": ")[0].partition(".json:")[2] for line in headlines] == [
        "2:34",
        "2:91",
        "4:47",
        "5:17",
    ]
    assert all(
        f'did you mean "{word}"' in reported.stderr for word in ("Lord Royce", "table", "endPlayerTurn")
    )
    assert '{"command": "endTurn"}\n' + " " * 16 + "^" in reported.stderr
    assert cli("run", source).stderr == reported.stderr
    assert all(line in cli("check").stdout for line in headlines)


def test_a_missing_named_card_is_found_in_the_same_pass(cli):
    scenario = position({"command": "placeCard", "card": "Miraj"}, {"command": "nonsense"})
    assert cli("validate", write("a.json", scenario)).stdout == "1 file: 2 errors, 0 warnings\n"


def test_problems_are_capped(cli):
    printed = cli("validate", write("a.json", plain_scenario(*["nonsense"] * 500))).stderr
    assert (printed.count(": error:"), "stopped after 50" in printed) == (50, True)


def test_validate_warns_only_when_an_inferred_edition_matters(cli):
    def warned(row, **keys):
        scenario = position(
            {"command": "useHeroAbility", "affectedRow": 0}, table=[row, [], [], []], mana=[3, 0]
        )
        return "only inferred" in cli("validate", write("a.json", scenario | keys)).stderr

    assert warned(["Sentinel"] * 2)
    assert not warned(["Sentinel"])
    assert not warned(["Sentinel"] * 2, edition="lite")


def test_validate_notes_what_an_editor_would_mark(cli):
    result = cli("validate", write("a.json", position({"command": "getPlayerMana", "playerIdx": "1"})))
    assert (result.exit_code, "playerIdx: accepted, but an editor" in result.stderr) == (0, True)


def test_explain_narrows_to_a_game_and_a_step(cli):
    scenario = position(
        {"command": "placeCard", "handIdx": 0}, {"command": "endPlayerTurn"}, hands=[["Miraj"], []]
    )
    source = write("a.json", scenario | {"games": scenario["games"] * 2})
    assert cli("explain", source).stdout.count("refused by rule 5.1.2: Not enough mana") == 2
    narrowed = cli("explain", source, "--game", 1, "--step", 1).stdout
    assert all(text in narrowed for text in ("game 1", "endPlayerTurn", "[0] Miraj", "x=3 back", "y=0"))
    assert not any(text in narrowed for text in ("game 0", "refused"))
    assert [cli("explain", source, flag, 2).exit_code for flag in ("--game", "--step")] == [2, 2]


def test_init_makes_a_passing_suite_and_overwrites_nothing(cli):
    mine = write("suite/.github/workflows/gamebatch.yml", "mine")
    assert "kept" in cli("init", "suite").stdout
    assert mine.read_text() == "mine"
    assert cli("check", "suite", "--strict").stdout == "2 passed, 0 failed\n"
    assert cli("validate", "suite/input").stderr == ""
    assert Path("suite/input", json.loads(Path("suite/input/tank.json").read_text())["$schema"]).exists()


def test_watch_reruns_only_what_changed(cli):
    cli("init")
    command = [*GAMEBATCH, "check", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:

        def next_report():
            lines = []
            while not lines or "watching" not in lines[-1]:
                lines.append(next(child.stdout))
            return "".join(lines)

        try:
            assert "2 passed, 0 failed\nchecked 2 files" in next_report()
            write("edited", "[]").replace("ref/ref_opening.json")
            assert "1 passed, 1 failed\nchecked 1 file;" in next_report()
            write("edited", plain_scenario("endPlayerTurn") | {"packs": ["../late.json"]}).replace(
                "input/opening.json"
            )
            assert "no pack is named" in next_report()
            write("edited", pack()).replace("late.json")
            assert "2 passed, 0 failed\nchecked 1 file;" in next_report()
        finally:
            child.kill()


def test_the_pytest_plugin_acts_only_when_configured(cli):
    def pytest_says(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    cli("init", "suite")
    write("suite/ref/ref_opening.json", "[]")
    write("pytest.ini", "[pytest]\n")
    assert "no tests ran" in pytest_says()
    assert "1 failed, 1 passed" in pytest_says("--gamebatch", "suite")
    write("tests/test_mine.py", "def test_mine(): pass")
    write("pytest.ini", "[pytest]\ntestpaths = tests\ngamebatch_suites = suite\n")
    report = pytest_says()
    assert "1 failed, 2 passed" in report
    assert "entry 0 is extra" in report


def test_an_earlier_failure_is_shown_with_the_name_that_it_left_unmatched(cli):
    place = {"command": "placeCard", "card": "Warden", "expect": {"ok": True}}
    source = write(
        "a.json",
        position(place, {"command": "useAttackHero", "cardAttacker": "Warden"}, hands=[["Warden"], []]),
    )
    assert cli("run", source).stderr.index("rule 5.1.2") < cli("run", source).stderr.index(
        'no "Warden" is on'
    )
    told = cli("explain", source)
    assert (told.exit_code, "refused by rule 5.1.2" in told.stdout) == (2, True)


def test_a_suite_stands_for_its_inputs_and_a_report_never_replaces_its_files(cli):
    cli("init", "suite")
    assert cli("validate", "suite").stdout == "2 files: 0 errors, 0 warnings\n"
    assert cli("check", "suite", "-k", "opening", "--junit", "suite/input/tank.json").exit_code == 2
    assert cli("check", "suite").exit_code == 0
