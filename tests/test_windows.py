"""The main commands, run through the installed gamebatch.exe. `make test-windows` runs these under Wine."""

import csv
import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from benchmarks.workload import played_scenario
from tests.support import ROOT, plain_scenario, read, write

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

TANKS = ROOT / "input" / "tanks.json"
TANKS_OUTPUT = ROOT / "ref" / "ref_tanks.json"
PYTHON = f'"{sys.executable}" -S'
ECHO = "import sys\nprint(open(sys.argv[1]).read())\n"
GRADE = ("grade", "suite", "class", "--out", "out", "--engine", f"{PYTHON} main.py {{input}}")


@pytest.fixture(autouse=True)
def _in_a_folder_with_an_awkward_name(tmp_path, monkeypatch):
    folder = tmp_path / "temă nouă"
    folder.mkdir()
    monkeypatch.chdir(folder)


def gamebatch(*arguments, code=0, stdin=b""):
    program = Path(sysconfig.get_path("scripts"), "gamebatch.exe")
    done = subprocess.run([program, *map(str, arguments)], input=stdin, capture_output=True, check=False)
    assert done.returncode == code, (done.stdout + done.stderr).decode(errors="replace")
    assert b"Traceback" not in done.stderr
    return done


def test_run_writes_the_same_bytes_as_on_linux():
    assert gamebatch("run", TANKS).stdout == TANKS_OUTPUT.read_bytes()
    gamebatch("run", "-", "-o", "ieșire.json", stdin=TANKS.read_bytes())
    assert Path("ieșire.json").read_bytes() == TANKS_OUTPUT.read_bytes()


def test_check():
    for folder in ("input", "ref", "packs"):
        shutil.copytree(ROOT / folder, folder)
    assert b" 0 failed" in gamebatch("check").stdout
    write("ref/ref_tanks.json", [])
    assert b" 1 failed" in gamebatch("check", "--jobs", 2, code=1).stdout
    gamebatch("check", "--update")
    assert Path("ref/ref_tanks.json").read_bytes() == TANKS_OUTPUT.read_bytes()


def test_diff():
    expected = write("expected.json", [{"command": "getPlayerTurn", "output": "Ștefan"}])
    actual = write("actual.json", [{"command": "getPlayerTurn", "output": 2}])
    gamebatch("diff", expected, expected)
    # A pipe's encoding lacks this letter.
    assert b"\\u0218tefan" in gamebatch("diff", expected, actual, code=1).stdout


def test_validate():
    gamebatch("validate", ROOT / "input" / "*.json")
    done = gamebatch("validate", write("bad.json", plain_scenario("placeCard")), code=2)
    assert b"handIdx" in done.stdout + done.stderr


def test_view():
    gamebatch("view", TANKS, "-o", "replay.html")
    assert "</html>" in Path("replay.html").read_text("utf-8")


def test_a_large_file_gives_the_same_on_one_core_and_on_two():
    scenario = played_scenario(20, edition="lite")
    scenario["games"] *= 1 + (12 << 20) // len(json.dumps(scenario["games"], indent=2))
    source = write("input/large.json", scenario)
    gamebatch("run", source, "--jobs", 1, "-o", "one.json")
    assert read("one.json")
    assert gamebatch("run", source, "--jobs", 2).stdout == Path("one.json").read_bytes()
    gamebatch("run", "-", "--jobs", 2, "-o", "two.json", stdin=source.read_bytes())
    gamebatch("diff", "one.json", "two.json")
    write("ref/ref_large.json", Path("two.json").read_bytes())
    gamebatch("check", "--jobs", 2)


@pytest.fixture
def _suite():
    write("suite/input/a.json", ["a"])
    write("suite/ref/ref_a.json", ["a"])
    write("suite/gamebatch.toml", 'rules = "none"\n')


def statuses():
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row["status"] for row in csv.DictReader(file)}


@pytest.mark.usefixtures("_suite")
def test_grade_refuses_to_run_without_a_sandbox():
    write("class/ana/main.py", f"open({str(Path('ran').resolve())!r}, 'w')")
    assert b"--no-sandbox" in gamebatch(*GRADE, code=2).stderr
    assert not Path("ran").exists()


@pytest.mark.usefixtures("_suite")
def test_grade():
    write("class/Ștefan/main.py", ECHO)
    write("class/crashes/main.py", "raise KeyError")
    write("class/hangs/main.py", "import time; time.sleep(600)")
    shutil.make_archive("class/zipped", "zip", "class/Ștefan")
    gamebatch(*GRADE, "--no-sandbox", "--jobs", 2, "--timeout", 10)
    assert statuses() == {"Ștefan": "ok", "zipped": "ok", "crashes": "crash", "hangs": "timeout"}


@pytest.mark.usefixtures("_suite")
@pytest.mark.parametrize("build", [".\\build.cmd", "./build.cmd"])
def test_grade_builds_with_a_batch_file(build):
    write("class/ana/source.txt", ECHO)
    write("class/ana/build.cmd", "@copy source.txt main.py\r\n")
    write("class/bob/source.txt", ECHO)
    write("class/bob/build.cmd", "@exit /b 1\r\n")
    gamebatch(*GRADE, "--no-sandbox", "--build", build)
    assert statuses() == {"ana": "ok", "bob": "build-failed"}


def test_a_tournament_plays_and_resumes():
    write("first.py", "def choose(view, moves):\n    return moves[0]\n")
    bots = ("first.py", "random", "greedy")
    limits = ("--games", 2, "--rounds", 6, "--move-time", 60_000, "--start-time", 120)
    command = ("tournament", *bots, *limits, "--seed", 0, "--jobs", 2, "--out", "out", "--no-sandbox")
    gamebatch(*command)
    results = Path("out/results.jsonl").read_bytes()
    assert [json.loads(line)["faults"] for line in results.splitlines()] == [[]] * 6
    gamebatch(*command)
    assert Path("out/results.jsonl").read_bytes() == results
