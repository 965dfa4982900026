"""The score of a check, and Gradescope's results.json."""

import json
import sys
from pathlib import Path

import pytest

from tests.support import read, write

ENGINE = f'"{sys.executable}" -S main.py {{input}}'
ECHO = "import sys\ntext = open(sys.argv[1]).read()\n"
# Fails every test, and prints all the inputs that it has seen so far.
TELLTALE = ECHO + "open('seen', 'a').write(sys.argv[1] + text)\nsys.exit(open('seen').read())\n"


@pytest.fixture
def check(cli):
    """The hidden test a is worth 4, b is worth 0.5, and c the default of 1. The engine fails b."""
    for name, word in (("a", "SECRET"), ("b", "bee"), ("c", "sea")):
        write(f"suite/input/{name}.json", [word])
        write(f"suite/ref/ref_{name}.json", [word])
    write("suite/gamebatch.toml", 'rules = "none"\nhidden = ["a"]\n[points]\n"a" = 4\n"b" = 0.5\n')
    write("main.py", ECHO + "print(text.replace('bee', 'wasp'))")
    return lambda *flags, engine=ENGINE: cli("check", "suite", "--engine", engine, *flags)


def test_the_score_is_the_last_line(check):
    assert check().stdout.endswith("\nscore: 5/5.5\n")
    assert check("-k", "c").stdout.endswith("\nscore: 1/1; -k left out 2 tests worth 4.5\n")
    assert "score" not in check("--update").output


def test_the_score_in_json(check):
    report = json.loads(check("--json").stdout)
    assert (report["formatVersion"], report["score"]) == (1, {"earned": 5, "max": 5.5, "leftOut": 0})
    points = [(case["score"], case["max"], case["hidden"]) for case in report["cases"]]
    assert points == [(4, 4, True), (0, 0.5, False), (1, 1, False)]


def test_no_points_no_score(check):
    write("suite/gamebatch.toml", 'rules = "none"')
    assert "score" not in check().output + check("--json").output
    check("--gradescope", "results.json")
    assert read("results.json")["score"] == 2


def test_a_misspelt_pattern_gets_a_note(check):
    write("suite/gamebatch.toml", 'rules = "none"\nhidden = ["z*"]')
    assert '"z*" matches no test, so it hides nothing' in check().stderr


def test_gradescope(check):
    assert check("--gradescope", "results.json").exit_code == 1
    report = read("results.json")
    assert (report["score"], report["stdout_visibility"]) == (5, "hidden")
    tests = {test["name"]: test for test in report["tests"]}
    assert {name: (test["score"], test["max_score"], test["visibility"]) for name, test in tests.items()} == {
        "a": (4, 4, "hidden"),
        "b": (0, 0.5, "visible"),
        "c": (1, 1, "visible"),
    }
    assert "wasp" in tests["b"]["output"]


@pytest.mark.parametrize("jobs", [1, 3])
def test_gradescope_shows_nothing_of_a_hidden_test(check, jobs):
    write("main.py", TELLTALE)
    check("--gradescope", "results.json", "--jobs", jobs, "--no-sandbox")
    seen, shown = Path("seen").read_text(), Path("results.json").read_text()
    assert "SECRET" in seen
    assert str(Path("suite/input")) not in seen
    assert "bee" in shown
    assert "SECRET" not in shown


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--engine", "./absent"], "cannot start"),
        (["--java", "absent"], "absent"),
    ],
)
@pytest.mark.parametrize("earlier", [False, True])
def test_a_check_that_stops_scores_zero(check, cli, flags, cause, earlier):
    if earlier:
        check("--gradescope", "results.json")
    assert cli("check", "suite", "--gradescope", "results.json", *flags).exit_code == 2
    report = read("results.json")
    assert (report["score"], report["tests"]) == (0, [])
    assert cause in report["output"]


def test_an_earlier_score_does_not_stand_while_the_check_runs(check):
    check("--gradescope", "results.json")
    write("main.py", "import shutil\nshutil.copy('results.json', 'meanwhile.json')")
    check("--gradescope", "results.json", "-k", "c", "--no-sandbox")
    assert read("meanwhile.json")["score"] == 0


def test_results_are_rewritten_after_each_test(check):
    write("main.py", ECHO + "import shutil\nshutil.copy('results.json', 'meanwhile.json')\nprint(text)")
    check("--gradescope", "results.json", "--no-sandbox")
    # The hidden test is the last.
    assert (read("meanwhile.json")["score"], read("results.json")["score"]) == (1.5, 5.5)
    assert "1 test still to run" in read("meanwhile.json")["output"]


def test_time_outs_in_a_row_end_the_check(check):
    write("main.py", "while True: pass")
    check("--gradescope", "results.json", "--timeout", 0.2, "--max-timeouts", 1)
    outputs = {test["name"]: test["output"] for test in read("results.json")["tests"]}
    assert "skipped after 1 time-out" in outputs["c"]


@pytest.mark.parametrize(
    ("file", "content", "flags", "cause"),
    [
        ("suite/ref/ref_a.json", '["SECRET"', [], "The test a is broken: its reference cannot be read"),
        ("suite/gamebatch.toml", 'rules = "none"\nhidden = ["z*"]', [], "z*"),
        ("unused", "", ["--update"], "only one"),
        ("unused", "", ["--no-such-flag"], "--no-such-flag"),
    ],
)
def test_the_teachers_fault_gives_no_score(check, file, content, flags, cause):
    check("--gradescope", "results.json")
    write(file, content)
    assert check("--gradescope", "results.json", *flags).exit_code != 0
    report = read("results.json")
    assert "score" not in report
    assert cause in report["output"]
    assert "SECRET" not in report["output"]


@pytest.mark.parametrize(
    "path", ["suite/input/a.json", "suite/ref/new.json", "suite/gamebatch.toml", "main.py"]
)
def test_gradescope_replaces_no_input(check, path):
    def files():
        return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}

    before = files()
    assert check("--gradescope", path).exit_code == 2
    assert files() == before


def test_gradescope_shares_no_path(check):
    assert "--junit writes here too" in check("--gradescope", "r", "--junit", "r").stderr
